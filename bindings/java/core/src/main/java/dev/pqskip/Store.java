package dev.pqskip;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Positioned reads of the files of a {@link Dataset}. pqskip calls it only on the caller's thread. */
@FunctionalInterface
public interface Store {
    /** Reads names as local paths. It holds no file open between reads. */
    Store LOCAL = (name, offset, destination) -> {
        try (FileChannel channel = FileChannel.open(Path.of(name))) {
            RangeReader.of(channel).readFully(offset, destination);
        }
    };

    /** Fills all of {@code destination} with the bytes from {@code offset} of a listed file or sidecar, or throws. */
    void readFully(String name, long offset, byte[] destination) throws IOException;
}
