package dev.pqskip;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Positioned reads of one file. pqskip calls it only on the caller's thread, and never closes what it wraps. */
public interface RangeReader {
    /** The file's size in bytes. */
    long size() throws IOException;

    /** Fills all of {@code destination} with the bytes from {@code offset}, or throws. */
    void readFully(long offset, byte[] destination) throws IOException;

    /** Reads a channel without moving its position. */
    static RangeReader of(FileChannel channel) {
        return new RangeReader() {
            @Override
            public long size() throws IOException {
                return channel.size();
            }

            @Override
            public void readFully(long offset, byte[] destination) throws IOException {
                ByteBuffer buffer = ByteBuffer.wrap(destination);
                while (buffer.position() < destination.length) {
                    // The JDK reads through a direct buffer of the same size, which it keeps for the thread.
                    buffer.limit(buffer.position() + Math.min(destination.length - buffer.position(), 1 << 20));
                    if (channel.read(buffer, offset + buffer.position()) < 0) {
                        throw new EOFException("the file ends at byte " + (offset + buffer.position()));
                    }
                }
            }
        };
    }

    /** Reads a whole file that is held in memory. */
    static RangeReader of(byte[] file) {
        return new RangeReader() {
            @Override
            public long size() {
                return file.length;
            }

            @Override
            public void readFully(long offset, byte[] destination) throws EOFException {
                if (offset > file.length - destination.length) {
                    throw new EOFException("the file ends at byte " + file.length);
                }
                System.arraycopy(file, Math.toIntExact(offset), destination, 0, destination.length);
            }
        };
    }
}
