package dev.pqskip.parquet;

import dev.pqskip.RangeReader;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Keeps what it reads, so that two libraries share one read of a footer. It is for one thread. */
public final class RememberedReads implements RangeReader {
    private final RangeReader file;
    private final NavigableMap<Long, byte[]> byOffset = new TreeMap<>();

    /** Nothing is remembered yet. */
    public RememberedReads(RangeReader file) {
        this.file = file;
    }

    @Override
    public long size() throws IOException {
        return file.size();
    }

    @Override
    public void readFully(long offset, byte[] destination) throws IOException {
        int known = recall(offset, destination, 0, destination.length);
        if (known < destination.length) {
            byte[] rest = hold(offset + known, destination.length - known);
            System.arraycopy(rest, 0, destination, known, rest.length);
        }
    }

    /** Reads a range, and gives the very array that is kept. */
    byte[] hold(long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.readFully(offset, bytes);
        byOffset.put(offset, bytes);
        return bytes;
    }

    void forget() {
        byOffset.clear();
    }

    /** Copies up to {@code length} of the bytes from {@code offset}, for as long as they are known, and tells how many. */
    public int recall(long offset, byte[] destination, int start, int length) {
        int done = 0;
        while (done < length) {
            Map.Entry<Long, byte[]> read = byOffset.floorEntry(offset + done);
            long skipped = read == null ? 0 : offset + done - read.getKey();
            if (read == null || skipped >= read.getValue().length) {
                break;
            }
            int count = Math.min(length - done, read.getValue().length - (int) skipped);
            System.arraycopy(read.getValue(), (int) skipped, destination, start + done, count);
            done += count;
        }
        return done;
    }
}
