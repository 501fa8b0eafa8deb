package dev.pqskip;

import java.lang.reflect.Array;

/**
 * Takes every value of one column chunk, as the file stores them, in any order and any number of batches.
 *
 * <p>Each value counts as a row, unless the leaf is in a list; {@link #addRows} counts the rest. The chunk is indexed
 * only by {@link #commit}. If it is closed without that, or if any call on it throws, it stays unindexed, and a prune
 * keeps it.
 */
public final class ChunkBuilder extends Handle {
    private volatile boolean isMissingValues;

    ChunkBuilder(long address) {
        super(address, Native::chunkFree);
    }

    /** Adds values of an INT32 leaf. */
    public void addInts(int[] values, int offset, int count) {
        addNumbers(Native.INT, values, offset, count);
    }

    /** Adds values of an INT64 leaf. */
    public void addLongs(long[] values, int offset, int count) {
        addNumbers(Native.LONG, values, offset, count);
    }

    /** Adds values of a FLOAT leaf. */
    public void addFloats(float[] values, int offset, int count) {
        addNumbers(Native.FLOAT, values, offset, count);
    }

    /** Adds values of a DOUBLE leaf. */
    public void addDoubles(double[] values, int offset, int count) {
        addNumbers(Native.DOUBLE, values, offset, count);
    }

    /** Adds values of any type as their PLAIN bytes, with no length prefix, and with a BOOLEAN as one byte. */
    public void addBinaries(BinaryValues values) {
        attempt(() -> Batch.forEach(values, batch ->
                write(chunk -> Native.chunkAddRanges(chunk, batch.data, batch.starts, batch.ends, batch.count))));
    }

    /** Counts rows that no other call does: nulls or, for a leaf in a list, the rows whose elements were added. */
    public void addRows(long rows) {
        attempt(() -> write(chunk -> Native.chunkAddRows(chunk, Convert.unsigned(rows, "the number of rows"))));
    }

    /**
     * Puts the chunk in the index, if its rows are as many as the footer's. An exception says why it stays unindexed;
     * the rest of the index is unharmed. Either way, only {@link #close} may follow.
     */
    public void commit() {
        if (isMissingValues) {
            throw new IllegalStateException("the chunk is not indexed, since an earlier call on it failed");
        }
        write(Native::chunkCommit);
    }

    private void addNumbers(int type, Object values, int offset, int count) {
        attempt(() -> {
            BinaryValues.checkRange(offset, count, Array.getLength(values));
            write(chunk -> Native.chunkAddNumbers(chunk, type, values, offset, count));
        });
    }

    /** The native builder does not see a failure on the Java side, and in a list no row count would show it. */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            isMissingValues = true;
            throw e;
        }
    }
}
