package dev.pqskip.spark;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Small, quiet sessions on loopback. */
final class Sessions {
    private Sessions() {}

    static SparkSession.Builder builder(String master, Path scratch) {
        return SparkSession.builder()
                .master(master)
                .appName("pqskip")
                .config("spark.sql.extensions", "dev.pqskip.spark.PqskipExtensions")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.hadoop.fs.counted.impl", CountedStore.class.getName())
                .config("spark.ui.enabled", false)
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString())
                .config("spark.sql.datetime.java8API.enabled", true)
                .config("spark.sql.session.timeZone", "UTC");
    }

    /** Runs {@code body} with one setting changed. */
    static void with(SparkSession spark, String key, String value, Runnable body) {
        scala.Option<String> before = spark.conf().getAll().get(key);
        spark.conf().set(key, value);
        try {
            body.run();
        } finally {
            if (before.isDefined()) {
                spark.conf().set(key, before.get());
            } else {
                spark.conf().unset(key);
            }
        }
    }
}
