package dev.pqskip.spark;

import dev.pqskip.Footer;
import dev.pqskip.RangeReader;
import java.io.IOException;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Reads a file's bloom filters for one split, and fails the reads that serve only other splits. Otherwise each split
 * would read the filters of all. A failed read keeps its row group, so a mistake here loses no row.
 */
final class SplitFilters implements RangeReader {
    private static final String NOT_OURS = "left to another split";

    private final RangeReader file;
    private final Footer footer;
    private final Midpoints midpoints;
    private final Collection<SparkColumn> columns;
    /** By the offset of each filter, whether it is this split's. */
    private NavigableMap<Long, Boolean> filters;

    SplitFilters(RangeReader file, Footer footer, Midpoints midpoints, Collection<SparkColumn> columns) {
        this.file = file;
        this.footer = footer;
        this.midpoints = midpoints;
        this.columns = columns;
    }

    /** Whether a warning only tells of a read that was failed here. */
    static boolean caused(String warning) {
        return warning.endsWith(NOT_OURS);
    }

    @Override
    public long size() throws IOException {
        return file.size();
    }

    @Override
    public void readFully(long offset, byte[] destination) throws IOException {
        if (filters == null) {
            filters = findFilters();
        }
        Long first = filters.floorKey(offset);
        if (first != null && !filters.subMap(first, offset + destination.length).containsValue(true)) {
            throw new IOException(NOT_OURS);
        }
        file.readFully(offset, destination);
    }

    private NavigableMap<Long, Boolean> findFilters() {
        NavigableMap<Long, Boolean> found = new TreeMap<>();
        for (SparkColumn column : columns) {
            int leaf = footer.findLeaf(column.toColumn()).orElseThrow().index();
            for (int group = 0; group < footer.rowGroupCount(); group++) {
                boolean isOurs = midpoints.mayBeInSplit(group);
                footer.chunk(group, leaf).filterOffset().ifPresent(at -> found.merge(at, isOurs, Boolean::logicalOr));
            }
        }
        return found;
    }
}
