package dev.pqskip.hardwood;

import dev.hardwood.InputFile;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowGroupPredicate;
import dev.pqskip.RangeReader;
import dev.pqskip.Verdicts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Makes Hardwood read only the row groups that pqskip keeps, one file at a time. */
public final class HardwoodPruning {
    private HardwoodPruning() {}

    /** Lets pqskip read through Hardwood's I/O. The file must be open, as it is once a reader has been opened on it. */
    public static RangeReader rangeReader(InputFile file) {
        return new RangeReader() {
            @Override
            public long size() throws IOException {
                return file.length();
            }

            @Override
            public void readFully(long offset, byte[] destination) throws IOException {
                file.readRange(offset, destination.length).get(destination);
            }
        };
    }

    /**
     * One byte range for each run of kept row groups, since Hardwood has no union of ranges. Build a row or column
     * reader for each in turn: together they give the rows of every kept row group once, in the file's order.
     *
     * @throws IllegalArgumentException if the reader is of several files, or the verdicts are for another
     */
    public static List<RowGroupPredicate> keptRanges(ParquetFileReader reader, Verdicts verdicts) {
        long[] midpoints = midpoints(reader);
        if (midpoints.length != verdicts.rowGroupCount()) {
            throw new IllegalArgumentException("the verdicts are for a file of " + verdicts.rowGroupCount()
                    + " row groups, but this one has " + midpoints.length);
        }
        return ranges(midpoints, verdicts::keeps);
    }

    /** The byte range that selects one row group, as when its chunks are indexed. */
    public static RowGroupPredicate rangeOf(ParquetFileReader reader, int rowGroup) {
        long midpoint = midpoint(rowGroups(reader).get(rowGroup));
        return RowGroupPredicate.byteRange(midpoint, midpoint + 1);
    }

    /** Ranges cannot part row groups whose midpoints are equal or out of order, so then some extra ones are read. */
    static List<RowGroupPredicate> ranges(long[] midpoints, IntPredicate keeps) {
        int[] kept = IntStream.range(0, midpoints.length).filter(keeps).toArray();
        boolean isOrdered = IntStream.range(1, midpoints.length).allMatch(i -> midpoints[i - 1] <= midpoints[i]);
        List<RowGroupPredicate> ranges = new ArrayList<>();
        for (int next = 0; next < kept.length; ) {
            long low = midpoints[kept[next]];
            long high = low;
            for (next++; next < kept.length; next++) {
                long midpoint = midpoints[kept[next]];
                if (isOrdered && kept[next] > kept[next - 1] + 1 && midpoint > high) {
                    break;
                }
                low = Math.min(low, midpoint);
                high = Math.max(high, midpoint);
            }
            ranges.add(RowGroupPredicate.byteRange(low, high + 1));
        }
        return ranges;
    }

    private static long[] midpoints(ParquetFileReader reader) {
        return rowGroups(reader).stream().mapToLong(HardwoodPruning::midpoint).toArray();
    }

    private static List<RowGroup> rowGroups(ParquetFileReader reader) {
        if (reader.isMultiFile()) {
            throw new IllegalArgumentException("a byte range is of one file: open a reader for each");
        }
        return reader.getFileMetaData().rowGroups();
    }

    /** Hardwood's rule, from its own reading of the footer. parquet-java's differs where a dictionary offset is 0. */
    private static long midpoint(RowGroup group) {
        long bytes = group.columns().stream().mapToLong(chunk -> chunk.metaData().totalCompressedSize()).sum();
        return group.columns().getFirst().chunkStartOffset() + bytes / 2;
    }
}
