package dev.pqskip.parquet;

import dev.pqskip.Store;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Reads files that never change, such as segments, from any threads at once. It holds none open between reads. */
public final class HadoopStore implements Store {
    private final Configuration conf;
    private final Map<String, FileStatus> statuses = new ConcurrentHashMap<>();

    /** A store for every file system that the configuration knows. */
    public HadoopStore(Configuration conf) {
        this.conf = conf;
    }

    /** One stream of an object store serves one read at a time, so each read has its own. */
    @Override
    public void readFully(String name, long offset, byte[] destination) throws IOException {
        StoredFile stored = new StoredFile(new Path(name), conf);
        if (!statuses.containsKey(name)) {
            statuses.put(name, stored.store().getFileStatus(stored.path()));
        }
        try (HadoopFile file = new HadoopFile(stored.store(), statuses.get(name), conf)) {
            file.readFully(offset, destination);
        }
    }
}
