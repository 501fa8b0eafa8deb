package dev.pqskip;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;

/** The columns that have one value in all of a file. It is immutable; let the files of a folder share one. */
public final class Constants implements Serializable {
    private static final long serialVersionUID = 1;

    /** No column is known to be constant. */
    public static final Constants NONE = ofPath("");

    private record Value(Column column, Scalar value, boolean onlyIfMissing) implements Serializable {}

    private final String path;
    private final Value[] values;

    private Constants(String path, Value[] values) {
        this.path = Objects.requireNonNull(path);
        this.values = values;
    }

    /**
     * The values that the folders of a path give, as in {@code logs/day=2026-01-03/part-0.parquet}. They have no type,
     * so a prune keeps for each that they could have. Where a file stores the column too, it keeps for either value.
     */
    public static Constants ofPath(String path) {
        return new Constants(path, new Value[0]);
    }

    /** Says that {@code column} is {@code value} in every row, whatever the file stores. */
    public Constants with(Column column, Scalar value) {
        return plus(column, value, false);
    }

    /** The same if the file lacks the column. With {@link Scalar#NULL}, files older than a column are skipped. */
    public Constants withIfMissing(Column column, Scalar value) {
        return plus(column, value, true);
    }

    /** Runs a call with the native form of these constants. */
    <T> T use(LongFunction<T> call) {
        return Convert.using(Native.constantsOfPath(Convert.utf8(path)), Native::constantsFree, constants -> {
            for (Value each : values) {
                Scalar.Packed value = Scalar.pack(List.of(each.value));
                each.column.use(Convert.returningNothing(column ->
                        Native.constantsSet(constants, column, each.onlyIfMissing, value.cells(), value.data())));
            }
            return call.apply(constants);
        });
    }

    private Constants plus(Column column, Scalar value, boolean onlyIfMissing) {
        Value[] more = Arrays.copyOf(values, values.length + 1);
        more[values.length] = new Value(Objects.requireNonNull(column), Objects.requireNonNull(value), onlyIfMissing);
        return new Constants(path, more);
    }
}
