package dev.pqskip.parquet;

import dev.pqskip.RowSet;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;

/**
 * The rows that a prune kept, in parquet-java's terms.
 *
 * @param rows counted from the file's first row
 */
public record KeptRows(RowSet rows) {
    /** Whether the row group has a row to read. */
    public boolean touches(BlockMetaData block) {
        return !of(block).isEmpty();
    }

    /** Whether each row of the row group is to be read. */
    public boolean covers(BlockMetaData block) {
        return of(block).rowCount() == block.getRowCount();
    }

    /**
     * Narrows the rows that a reader's own page filter left of a row group. Reading the result takes an offset index of
     * each column.
     */
    public RowRanges narrow(RowRanges own, BlockMetaData block) {
        RowRanges both = RowRanges.intersection(own, rangesOf(of(block), Math.max(block.getRowIndexOffset(), 0)));
        RowRanges.Range last = both.rowCount() == 0 ? null : both.getRanges().get(both.getRanges().size() - 1);
        // parquet-java turns no page for a last range of one row, and gives another row's values for it.
        boolean endsWithOneRow = last != null && last.from == last.to && last.from > 0;
        return endsWithOneRow ? RowRanges.union(both, rangesOf(RowSet.of(last.from - 1, last.from), 0)) : both;
    }

    private static RowRanges rangesOf(RowSet rows, long firstRow) {
        var everyRange = IntStream.range(0, rows.rangeCount()).iterator();
        return RowRanges.create(rows.rowCount(), everyRange, new AsPages(rows, firstRow));
    }

    /** Options may leave row groups out, so only its first row identifies one. Without that, all of it is kept. */
    private RowSet of(BlockMetaData block) {
        long first = block.getRowIndexOffset();
        return first < 0 ? RowSet.of(0, block.getRowCount()) : rows.within(first, first + block.getRowCount());
    }

    /** parquet-java makes ranges only from pages, so each of ours poses as one. */
    private record AsPages(RowSet rows, long firstRow) implements OffsetIndex {
        @Override
        public int getPageCount() {
            return rows.rangeCount();
        }

        @Override
        public long getFirstRowIndex(int page) {
            return rows.start(page) - firstRow;
        }

        @Override
        public long getLastRowIndex(int page, long rowCount) {
            return rows.end(page) - firstRow - 1;
        }

        @Override
        public long getOffset(int page) {
            throw new UnsupportedOperationException("a range of rows has no offset");
        }

        @Override
        public int getCompressedPageSize(int page) {
            throw new UnsupportedOperationException("a range of rows has no size");
        }
    }
}
