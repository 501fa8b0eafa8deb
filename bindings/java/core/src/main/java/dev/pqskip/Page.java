package dev.pqskip;

import java.util.stream.LongStream;

/**
 * One data page of a column chunk.
 *
 * @param offset where its header starts in the file
 * @param length its stored size, with the header
 * @param firstRow its first row, counted from the file's first
 * @param rowCount how many rows it has
 * @param needsDictionary false only if it is known to decode without its chunk's dictionary
 */
public record Page(long offset, long length, long firstRow, long rowCount, boolean needsDictionary) {
    static Page of(long[] cells, int at) {
        return new Page(cells[at], cells[at + 1], cells[at + 2], cells[at + 3], cells[at + 4] == 1);
    }

    /** Whether it holds one of these rows. */
    public boolean hasAnyOf(RowSet rows) {
        return !rows.within(firstRow, firstRow + rowCount).isEmpty();
    }

    /** The {@link Native#PAGE_CELLS} longs as which it crosses. */
    LongStream cells() {
        return LongStream.of(offset, length, firstRow, rowCount, needsDictionary ? 1 : 0);
    }
}
