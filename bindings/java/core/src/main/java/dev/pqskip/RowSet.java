package dev.pqskip;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rows of one file, as sorted half-open ranges that are counted from its first row. It is immutable. */
public final class RowSet implements Serializable {
    private static final long serialVersionUID = 1;

    /** Every row of any file. */
    public static final RowSet ALL = of(0, Long.MAX_VALUE);

    /** Each range's start and end, strictly ascending. */
    private final long[] bounds;

    private RowSet(long[] bounds) {
        this.bounds = bounds;
    }

    /** The rows of ranges given as {@code start, end, start, end}, in order. Ranges may be empty, and may touch. */
    public static RowSet of(long... bounds) {
        if (bounds.length % 2 != 0) {
            throw new IllegalArgumentException("the last range has no end");
        }
        long[] distinct = new long[bounds.length];
        int count = 0;
        for (int i = 0; i < bounds.length; i++) {
            if (bounds[i] < (i == 0 ? 0 : bounds[i - 1])) {
                throw new IllegalArgumentException("row " + bounds[i] + " is negative or out of order");
            }
            if (count > 0 && distinct[count - 1] == bounds[i]) {
                count--;
            } else {
                distinct[count++] = bounds[i];
            }
        }
        return new RowSet(Arrays.copyOf(distinct, count));
    }

    /** How many ranges there are. None is empty, and no two touch. */
    public int rangeCount() {
        return bounds.length / 2;
    }

    /** The first row of a range. */
    public long start(int range) {
        return bounds[2 * Objects.checkIndex(range, rangeCount())];
    }

    /** The row after the last of a range. */
    public long end(int range) {
        return bounds[2 * Objects.checkIndex(range, rangeCount()) + 1];
    }

    /** Whether there is no row. */
    public boolean isEmpty() {
        return bounds.length == 0;
    }

    /** How many rows there are. */
    public long rowCount() {
        return IntStream.range(0, rangeCount()).mapToLong(range -> end(range) - start(range)).sum();
    }

    /** Those of the rows that lie from {@code start} to just before {@code end}. */
    public RowSet within(long start, long end) {
        if (start >= end) {
            return of();
        }
        long[] part = Arrays.copyOfRange(bounds, boundsUpTo(start) & ~1, (boundsUpTo(end - 1) + 1) & ~1);
        if (part.length > 0) {
            part[0] = Math.max(part[0], start);
            part[part.length - 1] = Math.min(part[part.length - 1], end);
        }
        return new RowSet(part);
    }

    /** For native code, which does not change it. */
    long[] bounds() {
        return bounds;
    }

    private int boundsUpTo(long row) {
        int found = Arrays.binarySearch(bounds, row);
        return found < 0 ? -found - 1 : found + 1;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RowSet rows && Arrays.equals(bounds, rows.bounds);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bounds);
    }

    @Override
    public String toString() {
        return IntStream.range(0, rangeCount())
                .mapToObj(range -> "[" + start(range) + ", " + end(range) + ")")
                .collect(Collectors.joining(" "));
    }
}
