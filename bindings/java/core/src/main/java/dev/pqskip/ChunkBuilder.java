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
    private static final int BYTES_PER_PIN = 256 << 10;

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
     * Says that the rows added so far are the chunk's first, with all their values, and that they end a page. If you add
     * rows in order, call it after each page, and a prune keeps pages instead of whole row groups.
     */
    public void endPage() {
        attempt(() -> write(chunk -> Native.chunkEnd(chunk, true)));
    }

    /** The same for rows that end within a page, or where your reader does not show its pages. */
    public void endBatch() {
        attempt(() -> write(chunk -> Native.chunkEnd(chunk, false)));
    }

    /** Takes the next of the chunk's bytes as they lie in the file. Given all, a refresh knows a copy of the file. */
    public void addStoredBytes(byte[] bytes, int offset, int length) {
        BinaryValues.checkRange(offset, length, bytes.length);
        for (int done = 0, piece; done < length; done += piece) {
            piece = Math.min(length - done, BYTES_PER_PIN);
            int start = offset + done;
            int count = piece;
            write(chunk -> Native.chunkAddStoredBytes(chunk, bytes, start, count));
        }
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
