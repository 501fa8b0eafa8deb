package dev.pqskip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A condition on rows, in SQL's three-valued logic: a row matches where it is true.
 *
 * <p>It is an immutable tree on the Java heap, so there is nothing to close. {@link Pruner#of} checks it against the
 * limits. Text is compared as UTF-8, and the forms that take bytes accept any.
 */
public final class Predicate implements Serializable {
    private static final long serialVersionUID = 1;

    // Not transient, for frameworks that copy fields, such as Kryo.
    private final Operator operator;
    @SuppressWarnings("serial")
    private final List<Predicate> children;

    private Predicate(Operator operator, List<Predicate> children) {
        this.operator = operator;
        this.children = children;
    }

    /** {@code column = value}. */
    public static Predicate eq(Column column, Scalar value) {
        return ofValues(Native.OP_EQ, column, value);
    }

    /** {@code column <> value}. */
    public static Predicate notEq(Column column, Scalar value) {
        return ofValues(Native.OP_NOT_EQ, column, value);
    }

    /** {@code column < value}. */
    public static Predicate lt(Column column, Scalar value) {
        return ofValues(Native.OP_LT, column, value);
    }

    /** {@code column <= value}. */
    public static Predicate ltEq(Column column, Scalar value) {
        return ofValues(Native.OP_LT_EQ, column, value);
    }

    /** {@code column > value}. */
    public static Predicate gt(Column column, Scalar value) {
        return ofValues(Native.OP_GT, column, value);
    }

    /** {@code column >= value}. */
    public static Predicate gtEq(Column column, Scalar value) {
        return ofValues(Native.OP_GT_EQ, column, value);
    }

    /** {@code column BETWEEN low AND high}, both ends included. */
    public static Predicate between(Column column, Scalar low, Scalar high) {
        return ofValues(Native.OP_BETWEEN, column, low, high);
    }

    /** {@code column IN (values)}. The list may be a join's million keys. */
    public static Predicate in(Column column, Collection<Scalar> values) {
        return leaf(Operator.OfList.of(Native.OP_IN, column, List.copyOf(values)));
    }

    /** The same for exact integers, with no object for each. */
    public static Predicate in(Column column, long... values) {
        return leaf(new Operator.InLongs(Objects.requireNonNull(column), values.clone()));
    }

    /** {@code column NOT IN (values)}. As in SQL, it is never true if the list holds a NULL. */
    public static Predicate notIn(Column column, Collection<Scalar> values) {
        return not(in(column, values));
    }

    /** {@code column IS NULL}. The column may be a struct or a list. */
    public static Predicate isNull(Column column) {
        return ofValues(Native.OP_IS_NULL, column);
    }

    /** {@code column IS NOT NULL}. */
    public static Predicate isNotNull(Column column) {
        return not(isNull(column));
    }

    /** The list {@code column} has an element equal to {@code value}. */
    public static Predicate listContains(Column column, Scalar value) {
        return ofValues(Native.OP_LIST_CONTAINS, column, value);
    }

    /** The list {@code column} has an element equal to one of {@code values}. */
    public static Predicate listOverlaps(Column column, Collection<Scalar> values) {
        return leaf(Operator.OfList.of(Native.OP_LIST_OVERLAPS, column, List.copyOf(values)));
    }

    /** The map {@code column} has this key. To test its value, use {@link Column#mapValue}. */
    public static Predicate mapHasKey(Column column, Scalar key) {
        return ofValues(Native.OP_MAP_HAS_KEY, column, key);
    }

    /** The column starts with this text. */
    public static Predicate startsWith(Column column, String prefix) {
        return startsWith(column, prefix.getBytes(UTF_8));
    }

    /** The column starts with these bytes. */
    public static Predicate startsWith(Column column, byte[] prefix) {
        return ofText(Native.OP_STARTS_WITH, column, prefix.clone(), 0);
    }

    /** The column ends with this text. */
    public static Predicate endsWith(Column column, String suffix) {
        return endsWith(column, suffix.getBytes(UTF_8));
    }

    /** The column ends with these bytes. */
    public static Predicate endsWith(Column column, byte[] suffix) {
        return ofText(Native.OP_ENDS_WITH, column, suffix.clone(), 0);
    }

    /** The column holds this text. */
    public static Predicate contains(Column column, String needle) {
        return contains(column, needle.getBytes(UTF_8));
    }

    /** The column holds these bytes. */
    public static Predicate contains(Column column, byte[] needle) {
        return ofText(Native.OP_CONTAINS, column, needle.clone(), 0);
    }

    /** The column holds each token of {@code word} as a whole token, ignoring ASCII case. */
    public static Predicate hasToken(Column column, String word) {
        return ofText(Native.OP_HAS_TOKEN, column, word.getBytes(UTF_8), 0);
    }

    /** {@code column LIKE pattern}, in an engine with no escape character. */
    public static Predicate like(Column column, String pattern) {
        return ofText(Native.OP_LIKE, column, pattern.getBytes(UTF_8), Native.NO_ESCAPE);
    }

    /** {@code column LIKE pattern ESCAPE escape}. A pattern that engines read in different ways keeps everything. */
    public static Predicate like(Column column, String pattern, char escape) {
        return ofText(Native.OP_LIKE, column, pattern.getBytes(UTF_8), escape);
    }

    /** {@code column ILIKE pattern}, under any of Unicode's case mappings, with no escape character. */
    public static Predicate ilike(Column column, String pattern) {
        return ofText(Native.OP_ILIKE, column, pattern.getBytes(UTF_8), Native.NO_ESCAPE);
    }

    /** {@code column ILIKE pattern ESCAPE escape}. */
    public static Predicate ilike(Column column, String pattern, char escape) {
        return ofText(Native.OP_ILIKE, column, pattern.getBytes(UTF_8), escape);
    }

    /**
     * The regular expression matches somewhere in the column or, if {@code whole}, matches all of it. It prunes by the
     * literals that every match holds. Its negation keeps every row, and so does a pattern that does not parse.
     */
    public static Predicate regex(Column column, String pattern, boolean whole, boolean ignoreCase) {
        int option = (whole ? Native.WHOLE : 0) | (ignoreCase ? Native.IGNORE_CASE : 0);
        return ofText(Native.OP_REGEX, column, pattern.getBytes(UTF_8), option);
    }

    /**
     * Some condition, such as a function of your own, that is true only where the column holds {@code literal}. Its
     * negation keeps every row group.
     */
    public static Predicate requiresLiteral(Column column, String literal, Pins pins, boolean ignoreCase) {
        int option = (pins.left ? Native.LEFT_PINNED : 0)
                | (pins.right ? Native.RIGHT_PINNED : 0)
                | (ignoreCase ? Native.IGNORE_CASE : 0);
        return ofText(Native.OP_REQUIRES_LITERAL, column, literal.getBytes(UTF_8), option);
    }

    /** Whatever you cannot translate. It may be true, and so may its negation. */
    public static Predicate unknown() {
        return ofChildren(Native.OP_UNKNOWN, List.of());
    }

    /** All of the children are true. With none, it is TRUE. */
    public static Predicate and(Predicate... children) {
        return and(List.of(children));
    }

    /** All of the children are true. With none, it is TRUE. */
    public static Predicate and(Collection<Predicate> children) {
        return ofChildren(Native.OP_AND, List.copyOf(children));
    }

    /** One of the children is true. With none, it is FALSE. */
    public static Predicate or(Predicate... children) {
        return or(List.of(children));
    }

    /** One of the children is true. With none, it is FALSE. */
    public static Predicate or(Collection<Predicate> children) {
        return ofChildren(Native.OP_OR, List.copyOf(children));
    }

    /** One of the readings, where which one depends on the engine. A row is kept if any may match, under a NOT too. */
    public static Predicate anyReading(Collection<Predicate> readings) {
        return ofChildren(Native.OP_ANY_READING, List.copyOf(readings));
    }

    /** {@code NOT child}: true where the child is false, and not where it is NULL. */
    public static Predicate not(Predicate child) {
        return ofChildren(Native.OP_NOT, List.of(child));
    }

    /** Makes the native predicate, which the caller frees. */
    long toNative() {
        List<Step> steps = steps();
        long[] made = new long[steps.size()];
        int count = 0;
        try {
            for (Step step : steps) {
                made[count] = step.operator.toNative(Arrays.stream(step.children).mapToLong(i -> made[i]).toArray());
                count++;
            }
            return made[--count];
        } finally {
            Arrays.stream(made, 0, count).forEach(Native::predicateFree);
        }
    }

    /** A node, with its children's places among the steps before it. */
    private record Step(Operator operator, int[] children) implements Serializable {}

    /** Each distinct node once, and the root last. A chain may be a million deep, so this does not recurse. */
    private List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        Map<Predicate, Integer> places = new IdentityHashMap<>();
        Deque<Predicate> pending = new ArrayDeque<>(List.of(this));
        while (!pending.isEmpty()) {
            Predicate node = pending.peek();
            int waiting = pending.size();
            if (!places.containsKey(node)) {
                node.children.stream().filter(child -> !places.containsKey(child)).forEach(pending::push);
            }
            if (pending.size() == waiting && places.putIfAbsent(pending.pop(), steps.size()) == null) {
                steps.add(new Step(node.operator, node.children.stream().mapToInt(places::get).toArray()));
            }
        }
        return steps;
    }

    /** What is serialized, since a stream would recurse into a tree. */
    private record Flat(Step[] steps) implements Serializable {
        private Object readResolve() {
            List<Predicate> nodes = new ArrayList<>();
            for (Step step : steps) {
                nodes.add(new Predicate(step.operator, Arrays.stream(step.children).mapToObj(nodes::get).toList()));
            }
            return nodes.get(nodes.size() - 1);
        }
    }

    private Object writeReplace() {
        return new Flat(steps().toArray(Step[]::new));
    }

    private static Predicate leaf(Operator operator) {
        return new Predicate(operator, List.of());
    }

    private static Predicate ofChildren(int op, List<Predicate> children) {
        return new Predicate(new Operator.Logic(op), children);
    }

    private static Predicate ofValues(int op, Column column, Scalar... values) {
        return leaf(new Operator.OfValues(op, Objects.requireNonNull(column), Scalar.pack(List.of(values))));
    }

    private static Predicate ofText(int op, Column column, byte[] text, int option) {
        return leaf(new Operator.OfText(op, Objects.requireNonNull(column), text, option));
    }
}
