package dev.pqskip;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A column, by the parts of its path: {@code of("s", "a")} is the field a of the struct s, and {@code of("s.a")} is a
 * column with a dot in its name. A list is named by its own path, not by that of its element, so
 * {@code of("items", "sku")} is the field sku of the structs in the list items. It is immutable.
 */
@SuppressWarnings("serial") // Its lists are serializable.
public final class Column implements Serializable {
    private static final long serialVersionUID = 1;

    private final List<String> path;
    private final boolean ignoreCase;
    /** Null if the path names the column. */
    private final Integer fieldId;
    /** The way on from there: a {@link Scalar} for a map's key, and a string for a struct's field. */
    private final List<Serializable> steps;

    /**
     * Refuses an empty path.
     *
     * @param path the names, from the top-level field down
     * @param ignoreCase whether a part may match a name that differs in letter case
     */
    public Column(List<String> path, boolean ignoreCase) {
        this(List.copyOf(path), ignoreCase, null, List.of());
        if (path.isEmpty()) {
            throw new IllegalArgumentException("a column's path has no parts");
        }
    }

    private Column(List<String> path, boolean ignoreCase, Integer fieldId, List<Serializable> steps) {
        this.path = path;
        this.ignoreCase = ignoreCase;
        this.fieldId = fieldId;
        this.steps = steps;
    }

    /** The column with exactly this path. */
    public static Column of(String... path) {
        return of(List.of(path));
    }

    /** The column with exactly this path. */
    public static Column of(List<String> path) {
        return new Column(path, false);
    }

    /** A column by its field id, as Iceberg names them. A file that has no ids is kept. */
    public static Column byFieldId(int id) {
        return new Column(List.of(), false, id, List.of());
    }

    /** Lets each part match a name that differs in letter case. A file where two names match is kept. */
    public Column ignoringCase() {
        return new Column(path, true, fieldId, steps);
    }

    /** The value that this map has for {@code key}, which any test takes. It is null where the map lacks the key. */
    public Column mapValue(Scalar key) {
        return new Column(path, ignoreCase, fieldId, plus(steps, key));
    }

    /** A field of this struct, which may be a map's value. */
    public Column field(String name) {
        return fieldId == null && steps.isEmpty()
                ? new Column(plus(path, name), ignoreCase)
                : new Column(path, ignoreCase, fieldId, plus(steps, name));
    }

    /** The names from the top-level field down, as far as the first map. A column by field id has none. */
    public List<String> path() {
        return path;
    }

    /** Whether a part may match a name that differs in letter case. */
    public boolean ignoreCase() {
        return ignoreCase;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Column column
                && path.equals(column.path)
                && ignoreCase == column.ignoreCase
                && Objects.equals(fieldId, column.fieldId)
                && steps.equals(column.steps);
    }

    @Override
    public int hashCode() {
        return Objects.hash(path, ignoreCase, fieldId, steps);
    }

    @Override
    public String toString() {
        return (fieldId == null ? String.join(".", path) : "#" + fieldId)
                + steps.stream().map(step -> step instanceof Scalar ? "[key]" : "." + step).collect(Collectors.joining());
    }

    /** Runs a call with the native form of this column. */
    <T> T use(LongFunction<T> call) {
        long start = fieldId == null ? Native.columnNew(Convert.utf8(path), ignoreCase) : Native.columnOfFieldId(fieldId);
        return follow(start, 0, call);
    }

    private <T> T follow(long address, int step, LongFunction<T> call) {
        return Convert.using(address, Native::columnFree, column -> {
            if (step == steps.size()) {
                return call.apply(column);
            }
            Scalar.Packed key = steps.get(step) instanceof Scalar scalar ? Scalar.pack(List.of(scalar)) : null;
            long next = key == null
                    ? Native.columnField(column, Convert.utf8((String) steps.get(step)))
                    : Native.columnMapValue(column, key.cells(), key.data());
            return follow(next, step + 1, call);
        });
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(Objects.requireNonNull(last))).toList();
    }
}
