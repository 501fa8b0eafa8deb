package dev.pqskip;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A column that an index builds for each new file.
 *
 * @param column how a predicate names it; a map stands for its keys and its values
 * @param kind what it serves
 * @param fpp its false-positive rate; 0 in a change stands for the rate that it has, or its kind's default
 */
public record WantedColumn(Column column, IndexKind kind, double fpp) implements Serializable {
    /** Refuses nulls, and a rate that is not from 0 to below 1. */
    public WantedColumn {
        Objects.requireNonNull(column);
        Objects.requireNonNull(kind);
        if (!(fpp >= 0 && fpp < 1)) {
            throw new IllegalArgumentException("a rate lies between 0 and 1, and " + fpp + " does not");
        }
    }

    /** Copies native columns, and frees them. */
    static List<WantedColumn> drain(long address) {
        return Convert.using(address, Native::wantedFree, all -> IntStream.range(0, Native.wantedCount(all))
                .mapToObj(i -> new WantedColumn(
                        Column.of(Convert.strings(Native.wantedPath(all, i))),
                        IndexKind.values()[Native.wantedKind(all, i)],
                        Native.wantedFpp(all, i)))
                .toList());
    }
}
