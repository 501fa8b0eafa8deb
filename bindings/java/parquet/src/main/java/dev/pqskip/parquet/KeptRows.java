package dev.pqskip.parquet;

import dev.pqskip.ChunkPages;
import dev.pqskip.Decoder;
import dev.pqskip.Footer;
import dev.pqskip.IndexedFile;
import dev.pqskip.Page;
import dev.pqskip.ReadOptions;
import dev.pqskip.RowSet;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;

/** The rows that a prune kept, and the pages that hold them, in parquet-java's terms. */
public final class KeptRows {
    /** For a file that was not pruned. */
    public static final KeptRows ALL = new KeptRows(RowSet.ALL);

    private final RowSet rows;
    /** By the first row of each row group that is kept in part. */
    private final Map<Long, Map<ColumnPath, OffsetIndex>> pages = new HashMap<>();

    private KeptRows(RowSet rows) {
        this.rows = rows;
    }

    /**
     * Finds the pages of {@code leaves} in the row groups that are kept in part. parquet-java believes any offset index,
     * so it is given only those that pqskip has checked, or that its index has recorded.
     */
    public static KeptRows locate(
            Footer footer,
            RowSet rows,
            int[] leaves,
            Optional<IndexedFile> indexed,
            ReadOptions options,
            Decoder.Sources sources)
            throws IOException {
        RowSet keptInPart = RowSet.of(IntStream.range(0, footer.rowGroupCount())
                .mapToObj(footer::rowGroup)
                .filter(group -> isPart(rows.within(group.firstRow(), group.firstRow() + group.rowCount()), group.rowCount()))
                .flatMapToLong(group -> LongStream.of(group.firstRow(), group.firstRow() + group.rowCount()))
                .toArray());
        KeptRows kept = new KeptRows(rows);
        for (ChunkPages chunk : footer.pageDecoder(keptInPart, leaves, indexed, options).runWith(sources)) {
            if (chunk.isLocated()) {
                long firstRow = footer.rowGroup(chunk.rowGroup()).firstRow();
                ColumnPath column = ColumnPath.get(footer.leaf(chunk.leaf()).path().toArray(String[]::new));
                kept.pages.computeIfAbsent(firstRow, group -> new HashMap<>()).put(column, new Offsets(chunk.pages(), firstRow));
            }
        }
        return kept;
    }

    /** The rows, counted from the file's first. */
    public RowSet rows() {
        return rows;
    }

    /** Whether the row group has a row to read. */
    public boolean touches(BlockMetaData block) {
        return !of(block).isEmpty();
    }

    /** The pages of a row group that is kept in part, if they are known of each of these columns that it has. */
    public Optional<ColumnIndexStore> pagesOf(BlockMetaData block, Set<ColumnPath> columns) {
        var stored = block.getColumns().stream().map(ColumnChunkMetaData::getPath).filter(columns::contains);
        return Optional.ofNullable(pages.get(block.getRowIndexOffset()))
                .filter(known -> stored.allMatch(known::containsKey))
                .map(OffsetsOnly::new);
    }

    /** Narrows the rows that a reader's own page filter left of a row group. Read them by its {@link #pagesOf}. */
    public RowRanges narrow(RowRanges own, BlockMetaData block) {
        RowRanges both = RowRanges.intersection(own, rangesOf(of(block), Math.max(block.getRowIndexOffset(), 0)));
        RowRanges.Range last = both.rowCount() == 0 ? null : both.getRanges().get(both.getRanges().size() - 1);
        // parquet-java turns no page for a last range of one row, and gives another row's values for it.
        boolean endsWithOneRow = last != null && last.from == last.to && last.from > 0;
        return endsWithOneRow ? RowRanges.union(both, rangesOf(RowSet.of(last.from - 1, last.from), 0)) : both;
    }

    private static boolean isPart(RowSet kept, long rowCount) {
        return !kept.isEmpty() && kept.rowCount() < rowCount;
    }

    /** parquet-java makes ranges only from pages, so each of ours poses as one. */
    private static RowRanges rangesOf(RowSet rows, long firstRow) {
        List<Page> poses = IntStream.range(0, rows.rangeCount())
                .mapToObj(range -> new Page(0, 0, rows.start(range), rows.end(range) - rows.start(range), false))
                .toList();
        return RowRanges.create(rows.rowCount(), IntStream.range(0, poses.size()).iterator(), new Offsets(poses, firstRow));
    }

    /** Options may leave row groups out, so only its first row identifies one. Without that, all of it is kept. */
    private RowSet of(BlockMetaData block) {
        long first = block.getRowIndexOffset();
        return first < 0 ? RowSet.of(0, block.getRowCount()) : rows.within(first, first + block.getRowCount());
    }

    private record OffsetsOnly(Map<ColumnPath, OffsetIndex> byColumn) implements ColumnIndexStore {
        @Override
        public ColumnIndex getColumnIndex(ColumnPath column) {
            return null;
        }

        @Override
        public OffsetIndex getOffsetIndex(ColumnPath column) {
            return byColumn.get(column);
        }
    }

    private record Offsets(List<Page> pages, long firstRow) implements OffsetIndex {
        @Override
        public int getPageCount() {
            return pages.size();
        }

        @Override
        public long getOffset(int page) {
            return pages.get(page).offset();
        }

        @Override
        public int getCompressedPageSize(int page) {
            return Math.toIntExact(pages.get(page).length());
        }

        @Override
        public long getFirstRowIndex(int page) {
            return pages.get(page).firstRow() - firstRow;
        }

        @Override
        public long getLastRowIndex(int page, long rowCount) {
            return getFirstRowIndex(page) + pages.get(page).rowCount() - 1;
        }
    }
}
