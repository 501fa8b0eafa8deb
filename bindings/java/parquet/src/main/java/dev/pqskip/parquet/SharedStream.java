package dev.pqskip.parquet;

import dev.pqskip.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.ParquetFileRange;
import org.apache.parquet.io.SeekableInputStream;

/** One stream for both libraries, so that they see one version of a file, and its footer is read once. */
final class SharedStream extends SeekableInputStream {
    private final SeekableInputStream stream;
    private final RememberedReads remembered;
    private long position;

    SharedStream(InputFile file) throws IOException {
        stream = file.newStream();
        remembered = new RememberedReads(new RangeReader() {
            @Override
            public long size() throws IOException {
                return file.getLength();
            }

            @Override
            public void readFully(long offset, byte[] destination) throws IOException {
                stream.seek(offset);
                stream.readFully(destination);
            }
        });
    }

    /** What is read through this, parquet-java gets from memory. */
    RememberedReads remembered() {
        return remembered;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void seek(long to) {
        position = to;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] destination, int start, int length) throws IOException {
        int known = remembered.recall(position, destination, start, length);
        return advance(known > 0 ? known : inPlace().read(destination, start, length));
    }

    @Override
    public int read(ByteBuffer destination) throws IOException {
        return advance(inPlace().read(destination));
    }

    @Override
    public void readFully(byte[] destination) throws IOException {
        readFully(destination, 0, destination.length);
    }

    @Override
    public void readFully(byte[] destination, int start, int length) throws IOException {
        int known = advance(remembered.recall(position, destination, start, length));
        if (known < length) {
            inPlace().readFully(destination, start + known, length - known);
            advance(length - known);
        }
    }

    @Override
    public void readFully(ByteBuffer destination) throws IOException {
        int length = destination.remaining();
        if (destination.hasArray()) {
            readFully(destination.array(), destination.arrayOffset() + destination.position(), length);
            destination.position(destination.limit());
        } else {
            inPlace().readFully(destination);
            advance(length);
        }
    }

    @Override
    public boolean readVectoredAvailable(ByteBufferAllocator allocator) {
        return stream.readVectoredAvailable(allocator);
    }

    @Override
    public void readVectored(List<ParquetFileRange> wanted, ByteBufferAllocator allocator) throws IOException {
        stream.readVectored(wanted, allocator);
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }

    private SeekableInputStream inPlace() throws IOException {
        if (stream.getPos() != position) {
            stream.seek(position);
        }
        return stream;
    }

    private int advance(int count) {
        position += Math.max(count, 0);
        return count;
    }
}
