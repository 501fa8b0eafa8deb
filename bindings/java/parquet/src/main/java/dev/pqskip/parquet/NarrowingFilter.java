package dev.pqskip.parquet;

import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.compat.RowGroupFilter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;

/**
 * The filter of one {@code ParquetReader}, which has no other hook. The reader asks it for its row groups, then for the
 * rows of each in turn, and then to test records. It narrows the first two answers.
 */
final class NarrowingFilter implements FilterCompat.Filter {
    private final FilterCompat.Filter own;
    private final Supplier<KeptRows> kept;
    private Iterator<BlockMetaData> awaitingRanges;

    /** {@code kept} is asked only once the reader has opened its file. */
    NarrowingFilter(FilterCompat.Filter own, Supplier<KeptRows> kept) {
        this.own = own;
        this.kept = kept;
    }

    @Override
    @SuppressWarnings("unchecked") // Each answer has the type of the one that it narrows.
    public <R> R accept(FilterCompat.Visitor<R> visitor) {
        if (visitor instanceof RowGroupFilter rowGroups) {
            return (R) chooseRowGroups(rowGroups);
        }
        R answer = own.accept(visitor);
        if (answer instanceof RowRanges ranges) {
            return (R) narrow(ranges, (RowRanges) FilterCompat.NOOP.accept(visitor));
        }
        return answer;
    }

    private List<BlockMetaData> chooseRowGroups(RowGroupFilter visitor) {
        // This is the list that the visitor works on, so it reads no dictionary or filter of what is ruled out.
        FilterCompat.NOOP.accept(visitor).removeIf(block -> !kept.get().touches(block));
        List<BlockMetaData> blocks = own.accept(visitor);
        awaitingRanges = List.copyOf(blocks).iterator();
        return blocks;
    }

    private RowRanges narrow(RowRanges ranges, RowRanges all) {
        BlockMetaData block = awaitingRanges.hasNext() ? awaitingRanges.next() : null;
        if (block == null || block.getRowCount() != all.rowCount()) {
            throw new IllegalStateException("this release of parquet-java does not filter each row group once, in order");
        }
        Set<ColumnPath> columns = block.getColumns().stream().map(ColumnChunkMetaData::getPath).collect(Collectors.toSet());
        // This reader can only be given rows, and finds their pages by the file's own offset indexes.
        boolean skipsPages = kept.get().pagesOf(block, columns).isPresent()
                && block.getColumns().stream().allMatch(chunk -> chunk.getOffsetIndexReference() != null);
        return skipsPages ? kept.get().narrow(ranges, block) : ranges;
    }
}
