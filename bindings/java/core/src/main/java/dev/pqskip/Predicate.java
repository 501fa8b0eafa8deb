package dev.pqskip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/**
 * A condition on rows, in SQL's three-valued logic: a row matches where it is true.
 *
 * <p>It is an immutable tree on the Java heap, so there is nothing to close. {@link Pruner#of} checks it against the
 * limits. Text is compared as UTF-8, and the forms that take bytes accept any.
 */
public final class Predicate {
    /** How many values of an IN list cross to native code in one call. */
    private static final int LIST_PIECE = 4096;

    private final List<Predicate> children;
    /** Makes the native node from those of the children. */
    private final ToLongFunction<long[]> lower;

    private Predicate(List<Predicate> children, ToLongFunction<long[]> lower) {
        this.children = children;
        this.lower = lower;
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
        return ofList(column, List.copyOf(values));
    }

    /** The same for exact integers, with no object for each. */
    public static Predicate in(Column column, long... values) {
        long[] copy = values.clone();
        return ofList(column, new AbstractList<Scalar>() {
            @Override
            public Scalar get(int index) {
                return Scalar.of(copy[index]);
            }

            @Override
            public int size() {
                return copy.length;
            }
        });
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
     * Some condition, such as a regular expression, that is true only where the column holds {@code literal}. Its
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

    /** {@code NOT child}: true where the child is false, and not where it is NULL. */
    public static Predicate not(Predicate child) {
        return ofChildren(Native.OP_NOT, List.of(child));
    }

    /** Makes the native predicate, which the caller frees. A chain may be a million deep, so this does not recurse. */
    long toNative() {
        Map<Predicate, Long> made = new IdentityHashMap<>();
        Deque<Predicate> pending = new ArrayDeque<>(List.of(this));
        try {
            while (!pending.isEmpty()) {
                Predicate node = pending.peek();
                int waiting = pending.size();
                if (!made.containsKey(node)) {
                    node.children.stream().filter(child -> !made.containsKey(child)).forEach(pending::push);
                }
                if (pending.size() == waiting) {
                    made.computeIfAbsent(pending.pop(), ready ->
                            ready.lower.applyAsLong(ready.children.stream().mapToLong(made::get).toArray()));
                }
            }
            return made.remove(this);
        } finally {
            made.values().forEach(Native::predicateFree);
        }
    }

    private static Predicate ofChildren(int op, List<Predicate> children) {
        return new Predicate(children, nodes -> Native.predicateOfChildren(op, nodes));
    }

    private static Predicate ofColumn(Column column, LongFunction<Long> lower) {
        Objects.requireNonNull(column);
        return new Predicate(List.of(), none -> column.use(lower));
    }

    private static Predicate ofValues(int op, Column column, Scalar... values) {
        Scalar.Packed packed = Scalar.pack(List.of(values));
        return ofColumn(column, address -> Native.predicateOfValues(op, address, packed.cells(), packed.data()));
    }

    private static Predicate ofText(int op, Column column, byte[] text, int option) {
        return ofColumn(column, address -> Native.predicateOfText(op, address, text, option));
    }

    private static Predicate ofList(Column column, List<Scalar> values) {
        return ofColumn(column, address -> Convert.using(Native.listNew(), Native::listFree, list -> {
            for (int from = 0; from < values.size(); from += LIST_PIECE) {
                Scalar.Packed piece = Scalar.pack(values.subList(from, Math.min(values.size(), from + LIST_PIECE)));
                Native.listAdd(list, piece.cells(), piece.data());
            }
            return Native.predicateIn(address, list);
        }));
    }
}
