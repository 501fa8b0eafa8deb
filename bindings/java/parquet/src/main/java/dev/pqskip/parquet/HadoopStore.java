package dev.pqskip.parquet;

import dev.pqskip.Store;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Reads files that never change, such as segments, from any threads at once. It holds none open between reads. */
public final class HadoopStore implements Store {
    private final Configuration conf;
    private final Map<Path, AtomicReference<FileStatus>> statuses = new ConcurrentHashMap<>();

    /** A store for every file system that the configuration knows. */
    public HadoopStore(Configuration conf) {
        this.conf = conf;
    }

    /** One stream of an object store serves one read at a time, so each read has its own. */
    @Override
    public void readFully(String name, long offset, byte[] destination) throws IOException {
        StoredFile stored = new StoredFile(new Path(name), conf);
        try (HadoopFile file = new HadoopFile(stored.store(), statusOf(stored), conf)) {
            file.readFully(offset, destination);
        }
    }

    /** The reads of a round start together, and share one request for it. */
    private FileStatus statusOf(StoredFile file) throws IOException {
        AtomicReference<FileStatus> status = statuses.computeIfAbsent(file.path(), path -> new AtomicReference<>());
        synchronized (status) {
            if (status.get() == null) {
                status.set(file.store().getFileStatus(file.path()));
            }
            return status.get();
        }
    }
}
