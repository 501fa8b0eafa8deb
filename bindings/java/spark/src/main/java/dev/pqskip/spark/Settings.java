package dev.pqskip.spark;

import dev.pqskip.ReadOptions;
import dev.pqskip.parquet.Sidecars;
import java.io.Serializable;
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

    static Settings of(SQLConf conf) {
        String requestCost = conf.getConfString("spark.pqskip.requestCost", "");
        return new Settings(
                conf.getConfString(INDEX_DIR, ""),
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

    private static boolean flag(SQLConf conf, String key, boolean otherwise) {
        String value = conf.getConfString(key, String.valueOf(otherwise)).strip();
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(key + " is '" + value + "', and not true or false");
        }
        return Boolean.parseBoolean(value);
    }
}
