package dev.pqskip;

import java.util.Objects;

/**
 * Builds the sidecar of one file. Threads may build its chunks side by side.
 *
 * <p>Add the columns; then open, feed and commit a chunk for each of their row groups; then {@link #finish}.
 */
public final class IndexBuilder extends Handle {
    /** The usual false-positive rate of an index. At 1%, a list of 200 absent keys keeps nearly every row group. */
    public static final double DEFAULT_FPP = 0.001;

    private final int leafCount;
    private final int rowGroupCount;

    private IndexBuilder(long address, Footer footer) {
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

    /**
     * The bytes of the sidecar. A chunk that has not been committed is recorded as unindexed. Store them at
     * {@link Index#sidecarPath(String)}, replacing any earlier sidecar in one step.
     */
    public byte[] finish() {
        return read(Native::builderFinish);
    }
}
