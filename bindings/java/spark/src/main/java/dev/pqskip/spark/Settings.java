package dev.pqskip.spark;

import dev.pqskip.ReadOptions;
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
 * @param indexDir empty where sidecars lie beside their files
 * @param requestCost in bytes, or null to choose by the file system
 */
record Settings(String indexDir, boolean ignoreTags, Long requestCost) implements Serializable {
    static final String INDEX_DIR = "spark.pqskip.indexDir";

    private static final long REMOTE_REQUEST_COST = 1 << 20;

    static boolean isEnabled(SQLConf conf) {
        return flag(conf, "spark.pqskip.enabled", true);
    }

    static Settings of(SQLConf conf, Configuration hadoopConf) {
        String requestCost = conf.getConfString("spark.pqskip.requestCost", "");
        return new Settings(
                qualified(conf.getConfString(INDEX_DIR, ""), hadoopConf),
                flag(conf, "spark.pqskip.ignoreTags", false),
                requestCost.isEmpty() ? null : JavaUtils.byteStringAsBytes(requestCost));
    }

    Sidecars sidecars() {
        Sidecars sidecars = indexDir.isEmpty() ? Sidecars.BESIDE_FILES : Sidecars.under(new Path(indexDir));
        return ignoreTags ? sidecars.ignoringTags() : sidecars;
    }

    ReadOptions readOptions(Path file) {
        if (requestCost == null && "file".equals(file.toUri().getScheme())) {
            return ReadOptions.DEFAULT;
        }
        return ReadOptions.DEFAULT.withRequestCost(requestCost == null ? REMOTE_REQUEST_COST : requestCost);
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
