package dev.pqskip.spark;

import java.io.Serializable;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the driver and the executors need to prune one scan.
 *
 * @param unknownToSpark the parts of {@code condition} that Spark's reader does not get, and for which alone the file's
 *     bloom filters and page indexes are worth a second reader
 * @param projection the columns that the scan reads
 */
record ScanJob(
        Condition condition,
        Condition unknownToSpark,
        StructType projection,
        Settings settings,
        Broadcast<SerializableConfiguration> sharedConf,
        PruneMetrics metrics)
        implements Serializable {
    private static final Logger LOG = LoggerFactory.getLogger(ScanJob.class);

    /** A process holds one copy of a scan's broadcast, which so identifies the scan. */
    private static final Set<SerializableConfiguration> WARNED =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    Configuration hadoopConf() {
        return sharedConf.value().value();
    }

    void warn(Object file, String warning) {
        metrics.warnings().add(1);
        if (WARNED.add(sharedConf.value())) {
            LOG.warn("{}: {}. This scan logs its further warnings at DEBUG.", file, warning);
        } else {
            LOG.debug("{}: {}", file, warning);
        }
    }
}
