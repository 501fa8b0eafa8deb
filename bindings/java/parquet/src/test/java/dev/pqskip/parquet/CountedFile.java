package dev.pqskip.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A file in memory that counts how often each of its bytes is read. */
final class CountedFile implements InputFile {
    final byte[] bytes;
    final int[] reads;

    CountedFile(Path file) throws IOException {
        bytes = Files.readAllBytes(file);
        reads = new int[bytes.length];
    }

    @Override
    public long getLength() {
        return bytes.length;
    }

    @Override
    public SeekableInputStream newStream() {
        var counting = new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] destination, int start, int length) {
                for (int at = pos; at < Math.min(count, pos + length); at++) {
                    reads[at]++;
                }
                return super.read(destination, start, length);
            }
        };
        return new DelegatingSeekableInputStream(counting) {
            @Override
            public long getPos() {
                return bytes.length - counting.available();
            }

            @Override
            public void seek(long position) {
                counting.reset();
                counting.skip(position);
            }
        };
    }
}
