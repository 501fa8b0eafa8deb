package dev.pqskip.parquet;

import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The place of one sidecar. */
final class SidecarFile {
    /** Each other writer of the same sidecar can take its place once, between this one's delete and its rename. */
    private static final int MAX_RENAMES = 10;

    private final FileSystem fileSystem;
    private final Path path;
    private final Configuration conf;

    SidecarFile(Path path, Configuration conf) throws IOException {
        // A sidecar checks itself, and a .crc file beside it would go stale when another host replaced it.
        FileSystem owner = path.getFileSystem(conf);
        this.fileSystem = owner instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : owner;
        this.path = path;
        this.conf = conf;
    }

    HadoopFile open() throws IOException {
        return new HadoopFile(fileSystem, path, conf);
    }

    /** A reader finds the old sidecar, the new one or, for a moment on some stores, none. It never finds a part. */
    void replace(byte[] bytes) throws IOException {
        Path draft = new Path(path.getParent(), ".pqskip-" + UUID.randomUUID());
        boolean isInPlace = false;
        try {
            try (OutputStream out = fileSystem.create(draft, false)) {
                out.write(bytes);
            }
            for (int attempt = 1; !(isInPlace = rename(draft)); attempt++) {
                if (attempt == MAX_RENAMES) {
                    throw new IOException("cannot rename " + draft + " to " + path);
                }
                fileSystem.delete(path, false);
            }
        } finally {
            if (!isInPlace) {
                fileSystem.delete(draft, false);
            }
        }
    }

    /** HDFS and object stores do not rename onto a file. The one says so with false, the others by throwing. */
    private boolean rename(Path draft) throws IOException {
        try {
            return fileSystem.rename(draft, path);
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }
}
