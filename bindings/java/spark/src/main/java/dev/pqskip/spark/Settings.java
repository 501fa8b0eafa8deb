package dev.pqskip.spark;

import dev.pqskip.parquet.Sidecars;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A session's {@code spark.pqskip} settings. A bad value throws {@link IllegalArgumentException}.
 *
 * @param indexDir empty where indexes lie beside their data
 * @param requestCost in bytes, or null to choose by the file system
 * @param shiftsInt96 whether Spark may move an INT96 timestamp by a time zone, as Impala's files need
 */
record Settings(String indexDir, boolean ignoreTags, Long requestCost, boolean shiftsInt96) implements Serializable {
    static final String INDEX_DIR = "spark.pqskip.indexDir";

    private static final long LOCAL_REQUEST_COST = 4 << 10;
    private static final long REMOTE_REQUEST_COST = 1 << 20;

    static boolean isEnabled(SQLConf conf) {
        return flag(conf, "spark.pqskip.enabled", true);
    }

    static Settings of(SQLConf conf, Configuration hadoopConf) {
        String requestCost = conf.getConfString("spark.pqskip.requestCost", "");
        return new Settings(
                qualified(conf.getConfString(INDEX_DIR, ""), hadoopConf),
                flag(conf, "spark.pqskip.ignoreTags", false),
                requestCost.isEmpty() ? null : JavaUtils.byteStringAsBytes(requestCost),
                conf.isParquetINT96TimestampConversion());
    }

    Settings withIndexDir(String folder, Configuration hadoopConf) {
        return new Settings(qualified(folder, hadoopConf), ignoreTags, requestCost, shiftsInt96);
    }

    Sidecars sidecars() {
        Sidecars sidecars = indexDir.isEmpty() ? Sidecars.BESIDE_FILES : Sidecars.under(new Path(indexDir));
        return ignoreTags ? sidecars.ignoringTags() : sidecars;
    }

    long requestCost(Path file) {
        boolean isLocal = "file".equals(file.toUri().getScheme());
        return requestCost != null ? requestCost : isLocal ? LOCAL_REQUEST_COST : REMOTE_REQUEST_COST;
    }

    /** Each executor has a working directory of its own. */
    private static String qualified(String folder, Configuration hadoopConf) {
        if (folder.isEmpty()) {
            return folder;
        }
        try {
            Path path = new Path(folder);
            return path.getFileSystem(hadoopConf).makeQualified(path).toString();
        } catch (IOException e) {
            throw new IllegalArgumentException(INDEX_DIR + " is '" + folder + "': " + e.getMessage(), e);
        }
    }

    private static boolean flag(SQLConf conf, String key, boolean otherwise) {
        String value = conf.getConfString(key, String.valueOf(otherwise)).strip();
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(key + " is '" + value + "', and not true or false");
        }
        return Boolean.parseBoolean(value);
    }
}
