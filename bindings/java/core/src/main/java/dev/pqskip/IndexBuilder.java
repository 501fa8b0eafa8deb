package dev.pqskip;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Builds the index of one file. Threads may build its chunks side by side.
 *
 * <p>For a sidecar, add the columns; then open, feed and commit a chunk for each of their row groups; then
 * {@link #finish}. One from a {@link SegmentBuilder} has its columns already, and is finished there.
 */
public final class IndexBuilder extends Handle {
    /** The usual false-positive rate of an index of values. See {@link IndexKind#defaultFpp} for each kind's. */
    public static final double DEFAULT_FPP = 1e-6;

    /**
     * Why one of a task's columns is not built for a file.
     *
     * @param isMissing whether the file lacks it, which is ordinary for a file that is older than the column
     * @param message the reason
     */
    public record Note(boolean isMissing, String message) {}

    private final int leafCount;
    private final int rowGroupCount;

    IndexBuilder(long address, Footer footer) {
        super(address, Native::builderFree);
        leafCount = footer.leafCount();
        rowGroupCount = footer.rowGroupCount();
    }

    /**
     * Starts the index of the file with this footer. Take {@code tags} before you read the file, and store the index
     * only if they are the same afterwards.
     */
    public static IndexBuilder of(Footer footer, FileTags tags) {
        return new IndexBuilder(tags.use(address -> footer.read(file -> Native.builderNew(file, address))), footer);
    }

    /** Indexes a leaf, with a false-positive rate of {@code fpp} for each key. A leaf may have each kind once. */
    public void addColumn(int leaf, IndexKind kind, double fpp) {
        Objects.checkIndex(leaf, leafCount);
        write(builder -> Native.builderAddColumn(builder, leaf, kind.ordinal(), fpp));
    }

    /** Starts the chunk of an indexed leaf in one row group. It serves every kind that the leaf has by now. */
    public ChunkBuilder openChunk(int rowGroup, int leaf) {
        Objects.checkIndex(rowGroup, rowGroupCount);
        Objects.checkIndex(leaf, leafCount);
        return new ChunkBuilder(read(builder -> Native.builderOpenChunk(builder, rowGroup, leaf)));
    }

    /** The leaves that have columns, in order. */
    public int[] leavesToRead() {
        long[] leaves = read(builder -> Native.builderLeavesToRead(builder, leafCount));
        return LongStream.of(leaves).mapToInt(Math::toIntExact).toArray();
    }

    /** Whether nothing yet says where a chunk's pages lie, so that the index would gain from {@link #setPages}. */
    public boolean needsPages(int rowGroup, int leaf) {
        Objects.checkIndex(rowGroup, rowGroupCount);
        Objects.checkIndex(leaf, leafCount);
        return read(builder -> Native.builderNeedsPages(builder, rowGroup, leaf));
    }

    /** Records all the data pages of any chunk, indexed or not. Each must start with the first value of a row. */
    public void setPages(int rowGroup, int leaf, List<Page> pages) {
        Objects.checkIndex(rowGroup, rowGroupCount);
        Objects.checkIndex(leaf, leafCount);
        long[] cells = pages.stream().flatMapToLong(Page::cells).toArray();
        write(builder -> Native.builderSetPages(builder, rowGroup, leaf, cells));
    }

    /** Why some of a task's columns are not built for this file. */
    public List<Note> notes() {
        return read(builder -> IntStream.range(0, Native.builderNoteCount(builder)).mapToObj(index -> {
            long[] isMissing = new long[1];
            String message = Convert.string(Native.builderNote(builder, index, isMissing));
            return new Note(isMissing[0] == 1, message);
        }).toList());
    }

    /**
     * The bytes of the sidecar. A chunk that has not been committed is recorded as unindexed. Store them at
     * {@link Index#sidecarPath(String)}, replacing any earlier sidecar in one step.
     */
    public byte[] finish() {
        return read(Native::builderFinish);
    }
}
