package dev.pqskip.parquet;

import dev.pqskip.Membership;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Lists the files under a folder that belong to its table, as the library judges them. */
public final class TableListing {
    private static final int MAGIC_BYTES = 4;

    private TableListing() {}

    /** By their paths from {@code folder}. A folder that cannot be listed is an error, or its files would be forgotten. */
    public static SortedMap<String, FileStatus> of(Path folder, Configuration conf) throws IOException {
        FileSystem store = folder.getFileSystem(conf);
        SortedMap<String, FileStatus> files = new TreeMap<>();
        Deque<Map.Entry<String, Path>> pending = new ArrayDeque<>(List.of(Map.entry("", folder)));
        while (!pending.isEmpty()) {
            Map.Entry<String, Path> next = pending.pop();
            for (FileStatus child : store.listStatus(next.getValue())) {
                String name = next.getKey() + child.getPath().getName();
                Membership membership = Membership.of(child.isDirectory() ? name + "/file.parquet" : name);
                if (child.isDirectory() && membership == Membership.DATA) {
                    pending.push(Map.entry(name + "/", child.getPath()));
                } else if (membership == Membership.DATA
                        || membership == Membership.DATA_IF_PARQUET && mayBeParquet(store, child, conf)) {
                    files.put(name, child);
                }
            }
        }
        return files;
    }

    /** One that cannot be read is left for its task to report. */
    private static boolean mayBeParquet(FileSystem store, FileStatus status, Configuration conf) {
        byte[] head = new byte[(int) Math.min(status.getLen(), MAGIC_BYTES)];
        try (HadoopFile file = new HadoopFile(store, status, conf)) {
            file.readFully(0, head);
            return Membership.startsAsParquet(head);
        } catch (IOException e) {
            return true;
        }
    }
}
