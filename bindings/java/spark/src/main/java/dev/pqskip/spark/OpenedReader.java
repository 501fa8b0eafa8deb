package dev.pqskip.spark;

import dev.pqskip.parquet.KeptRows;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetRecordReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.spark.sql.execution.datasources.RecordReaderIterator;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;

/**
 * The {@link ParquetFileReader} behind an iterator that Spark has opened and not yet read.
 *
 * <p>Spark's readers already skip the rows that parquet-java's page filter rules out, and number the rest rightly. They
 * have no way to be given other rows, so this narrows that filter's answers, by reflection. Where a release lacks one of
 * the fields, nothing is changed.
 */
final class OpenedReader {
    /** The reader skips pages only if it has a filter. It never asks this one, since it has all the answers. */
    private static final FilterCompat.Filter ANSWERED = FilterCompat.NOOP::accept;

    /** After it skips values in a DELTA encoding, the vectorized reader of Spark 4.0 gives wrong ones, or fails. */
    private static final Set<String> SAFE_TO_SKIP = Set.of("PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED");

    private final ParquetFileReader reader;
    private final Slot rowCount;
    private final Slot filter;
    private final Slot usesPageFilter;
    private final List<RowRanges> ranges;
    private final List<ColumnIndexStore> stores;
    private final Map<ColumnPath, ?> columns;

    OpenedReader(scala.collection.Iterator<?> rows) throws ReflectiveOperationException {
        Object records = Slot.of(rows instanceof RecordReaderIterator ? rows : Slot.of(rows, "$outer").get(), "rowReader").get();
        if (records instanceof VectorizedParquetRecordReader) {
            reader = Slot.of(Slot.of(records, "reader").get(), "reader").get();
            rowCount = Slot.of(records, "totalRowCount");
        } else {
            Object plain = records instanceof ParquetRecordReader ? records : Slot.of(records, "parent").get();
            Object internal = Slot.of(plain, "internalReader").get();
            reader = Slot.of(internal, "reader").get();
            rowCount = Slot.of(internal, "total");
        }
        Object options = Slot.of(reader, "options").get();
        filter = Slot.of(options, "recordFilter");
        usesPageFilter = Slot.of(options, "useColumnIndexFilter");
        ranges = Slot.of(reader, "blockRowRanges").get();
        stores = Slot.of(reader, "blockIndexStores").get();
        columns = Slot.of(reader, "paths").get();
    }

    /**
     * Leaves only the kept rows, or their whole row groups where the pages are not known or cannot be skipped.
     *
     * @return how many rows of the kept row groups that spares
     */
    long narrow(KeptRows kept) throws ReflectiveOperationException {
        List<BlockMetaData> blocks = reader.getRowGroups();
        List<RowRanges> narrowed = new ArrayList<>(Collections.nCopies(blocks.size(), RowRanges.EMPTY));
        List<ColumnIndexStore> located = new ArrayList<>(stores);
        long spared = 0;
        for (int i = 0; i < blocks.size(); i++) {
            BlockMetaData block = blocks.get(i);
            if (kept.touches(block)) {
                RowRanges own = Objects.requireNonNullElse(ranges.get(i), RowRanges.createSingle(block.getRowCount()));
                Optional<ColumnIndexStore> pages =
                        isSafeToSkipIn(block) ? kept.pagesOf(block, columns.keySet()) : Optional.empty();
                narrowed.set(i, pages.isPresent() ? kept.narrow(own, block) : own);
                located.set(i, pages.orElse(stores.get(i)));
                spared += Math.max(own.rowCount() - narrowed.get(i).rowCount(), 0);
            }
        }
        Collections.copy(stores, located);
        Collections.copy(ranges, narrowed);
        filter.set(ANSWERED);
        usesPageFilter.set(true);
        rowCount.set(reader.getFilteredRecordCount());
        return spared;
    }

    private boolean isSafeToSkipIn(BlockMetaData block) {
        return block.getColumns().stream()
                .filter(chunk -> columns.containsKey(chunk.getPath()))
                .flatMap(chunk -> chunk.getEncodings().stream())
                .allMatch(encoding -> SAFE_TO_SKIP.contains(encoding.name()));
    }

    /** One field of one object. */
    private record Slot(Object owner, Field field) {
        static Slot of(Object owner, String name) throws NoSuchFieldException {
            for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (field.getName().equals(name)) {
                        field.setAccessible(true);
                        return new Slot(owner, field);
                    }
                }
            }
            throw new NoSuchFieldException(owner.getClass().getName() + "." + name);
        }

        @SuppressWarnings("unchecked")
        <T> T get() throws IllegalAccessException {
            return (T) field.get(owner);
        }

        void set(Object value) throws IllegalAccessException {
            field.set(owner, value);
        }
    }
}
