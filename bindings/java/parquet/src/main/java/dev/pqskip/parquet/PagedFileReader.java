package dev.pqskip.parquet;

import static org.apache.parquet.CorruptDeltaByteArrays.requiresSequentialReads;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A reader that has only the kept row groups, and whose filtered reads give only the kept rows' pages. */
final class PagedFileReader extends ParquetFileReader {
    private final ParquetReadOptions options;
    private final KeptRows kept;
    private final RowRanges[] ranges;
    private Set<ColumnPath> columns;
    /** Follows the superclass's own position, which it does not tell. */
    private int next;

    PagedFileReader(
            InputFile file, ParquetMetadata footer, ParquetReadOptions options, SeekableInputStream stream, KeptRows kept)
            throws IOException {
        super(file, narrow(footer, kept), options, stream);
        this.options = options;
        this.kept = kept;
        this.ranges = new RowRanges[getRowGroups().size()];
        this.columns = pathsOf(footer.getFileMetaData().getSchema().getColumns());
    }

    @Override
    public void setRequestedSchema(List<ColumnDescriptor> requested) {
        super.setRequestedSchema(requested);
        columns = pathsOf(requested);
        Arrays.fill(ranges, null);
    }

    @Override
    public long getFilteredRecordCount() {
        return IntStream.range(0, ranges.length).mapToLong(block -> rangesOf(block).rowCount()).sum();
    }

    @Override
    public PageReadStore readFilteredRowGroup(int block) throws IOException {
        return block < 0 || block >= ranges.length ? null : readFilteredRowGroup(block, rangesOf(block));
    }

    @Override
    public PageReadStore readNextFilteredRowGroup() throws IOException {
        PageReadStore pages = null;
        while (pages == null && next < ranges.length) {
            pages = readFilteredRowGroup(next);
            skipNextRowGroup();
        }
        return pages;
    }

    @Override
    public PageReadStore readNextRowGroup() throws IOException {
        PageReadStore pages = super.readNextRowGroup();
        next++;
        return pages;
    }

    @Override
    public boolean skipNextRowGroup() {
        next++;
        return super.skipNextRowGroup();
    }

    /** The pages are those that pqskip found, so a file needs no offset index if its index has them. */
    @Override
    public ColumnIndexStore getColumnIndexStore(int block) {
        ColumnIndexStore own = super.getColumnIndexStore(block);
        ColumnIndexStore pages = kept.pagesOf(getRowGroups().get(block), columns).orElse(own);
        return new ColumnIndexStore() {
            @Override
            public ColumnIndex getColumnIndex(ColumnPath column) {
                return own.getColumnIndex(column);
            }

            @Override
            public OffsetIndex getOffsetIndex(ColumnPath column) {
                return pages.getOffsetIndex(column);
            }
        };
    }

    private RowRanges rangesOf(int index) {
        if (ranges[index] == null) {
            BlockMetaData block = getRowGroups().get(index);
            RowRanges own = options.useColumnIndexFilter() && FilterCompat.isFilteringRequired(options.getRecordFilter())
                    ? ColumnIndexFilter.calculateRowRanges(
                            options.getRecordFilter(), getColumnIndexStore(index), columns, block.getRowCount())
                    : RowRanges.createSingle(block.getRowCount());
            boolean skipsPages = kept.pagesOf(block, columns).isPresent() && !needsEveryPage(block);
            ranges[index] = skipsPages ? kept.narrow(own, block) : own;
        }
        return ranges[index];
    }

    /** Before 1.8, parquet-java carried a DELTA_BYTE_ARRAY prefix over from one page to the next. */
    private boolean needsEveryPage(BlockMetaData block) {
        return block.getColumns().stream()
                .filter(chunk -> columns.contains(chunk.getPath()))
                .flatMap(chunk -> chunk.getEncodings().stream())
                .anyMatch(encoding -> requiresSequentialReads(getFileMetaData().getCreatedBy(), encoding));
    }

    private static ParquetMetadata narrow(ParquetMetadata footer, KeptRows kept) {
        return new ParquetMetadata(footer.getFileMetaData(), footer.getBlocks().stream().filter(kept::touches).toList());
    }

    private static Set<ColumnPath> pathsOf(List<ColumnDescriptor> columns) {
        return columns.stream().map(column -> ColumnPath.get(column.getPath())).collect(Collectors.toSet());
    }
}
