package dev.pqskip.spark;

import dev.pqskip.FoundIndex;
import dev.pqskip.IndexFinder;
import dev.pqskip.parquet.HadoopFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the driver and the executors need to prune one scan.
 *
 * @param knowsMoreThanSpark whether {@code condition} has a part that Spark's reader does not get. Only then are the
 *     file's own bloom filters and page indexes worth a second reader
 * @param projection the columns that the scan reads
 */
record ScanJob(
        Condition condition,
        boolean knowsMoreThanSpark,
        StructType projection,
        Settings settings,
        Broadcast<SerializableConfiguration> sharedConf,
        PruneMetrics metrics)
        implements Serializable {
    private static final Logger LOG = LoggerFactory.getLogger(ScanJob.class);

    /** A process holds one copy of a scan's broadcast, which so identifies the scan. */
    private static final Map<SerializableConfiguration, Memory> MEMORIES = Collections.synchronizedMap(new WeakHashMap<>());

    /** What the tasks of one scan in one process share. */
    private record Memory(AtomicBoolean hasWarned, Map<Path, Boolean> sidecarFolders, IndexFinder indexes) {}

    Configuration hadoopConf() {
        return sharedConf.value().value();
    }

    Optional<FoundIndex> indexOf(String folder) {
        try {
            return memory().indexes.find(folder);
        } catch (IOException e) {
            warn(folder, "its index is not used: " + e.getMessage());
            return Optional.empty();
        }
    }

    /** A folder without sidecars costs one request, and not one for each file. */
    Optional<HadoopFile> sidecarOf(HadoopFile file) throws IOException {
        Path folder = settings.sidecars().pathOf(file.status().getPath()).getParent();
        Map<Path, Boolean> known = memory().sidecarFolders;
        if (!known.containsKey(folder)) {
            known.put(folder, folder.getFileSystem(hadoopConf()).exists(folder));
        }
        return known.get(folder) ? settings.sidecars().find(file) : Optional.empty();
    }

    /** Whether the scan reads a leaf with this name. */
    boolean reads(List<String> path) {
        DataType type = projection;
        for (String name : path) {
            if (!(type instanceof StructType struct)) {
                break;
            }
            var field = Stream.of(struct.fields()).filter(each -> each.name().equalsIgnoreCase(name)).findFirst();
            if (field.isEmpty()) {
                return false;
            }
            type = field.get().dataType() instanceof ArrayType list ? list.elementType() : field.get().dataType();
        }
        return true;
    }

    private Memory memory() {
        return MEMORIES.computeIfAbsent(sharedConf.value(), scan -> new Memory(
                new AtomicBoolean(), new ConcurrentHashMap<>(), settings.sidecars().tableIndexes().finder(scan.value())));
    }

    void warn(Object file, String warning) {
        metrics.warnings().add(1);
        if (!memory().hasWarned.getAndSet(true)) {
            LOG.warn("{}: {}. This scan logs its further warnings at DEBUG.", file, warning);
        } else {
            LOG.debug("{}: {}", file, warning);
        }
    }
}
