package dev.pqskip.spark;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two executor processes, which get pqskip as the one jar that a user adds. */
class ClusterIT {
    private static final String JAR = System.getProperty("pqskip.jar");
    private static final int PARTITIONS = 4;

    private static SparkSession spark;
    private static String table;

    @BeforeAll
    static void startAndWrite(@TempDir Path scratch) throws IOException {
        // A worker starts its executors from a Spark home, which here gets its jars from the class path instead.
        Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
        Files.writeString(Path.of(System.getenv("SPARK_HOME"), "RELEASE"), "");
        String sparkJars = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.endsWith(".jar") && !new File(entry).getName().startsWith("pqskip-"))
                .collect(Collectors.joining(File.pathSeparator));
        spark = Sessions.builder("local-cluster[2,1,1024]", scratch)
                .config("spark.jars", JAR)
                .config("spark.executor.extraClassPath", sparkJars)
                .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .config("spark.scheduler.minRegisteredResourcesRatio", 1)
                .config("spark.cores.max", 2)
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .getOrCreate();
        table = scratch.resolve("events").toString();
        Events.inSmallRowGroups(Events.rows(spark).where("part < 3")).partitionBy("part").parquet(table);
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @Test
    void anIndexedTableGivesTheSameRowsWithPruningOnAndOff() {
        IndexReport report = IndexJob.of(table)
                .bloom("key", "number", "tags")
                .substrings("message", "name")
                .run(spark);
        assertEquals(new IndexReport(PARTITIONS - 1, 0, 0, 0, List.of(), List.of()), report);
        String needle = "message LIKE '%Segfault%'";
        assertEquals(2, Outcome.of(spark.read().parquet(table).where(needle)).metric("filesSkipped"));

        Events.inSmallRowGroups(Events.rows(spark).where("part = 3")).mode("append").partitionBy("part").parquet(table);
        assertEquals(1 + 5, Outcome.of(spark.read().parquet(table).where(needle)).kept());
        assertEquals(new IndexReport(1, PARTITIONS - 1, 0, 0, List.of(), List.of()), IndexJob.of(table).run(spark));
        Outcome globbed = Outcome.of(spark.read().parquet(table + "/*").where(needle).select("id"));
        assertEquals(List.of(List.of("1234"), 3L), List.of(globbed.rows(), globbed.metric("filesSkipped")));

        Dataset<Row> events = spark.read().parquet(table);
        long skipped = 0;
        for (Column filter : RandomFilters.of(events.orderBy("id"), 2, 16)) {
            skipped += skippedForTheSameRows(events.where(filter), filter);
        }
        Random random = new Random(1);
        for (String key : List.of("key", "number", "name", "day")) {
            Column few = col("id").isin(random.ints(3, 0, Events.ROWS).boxed().toArray());
            Dataset<Row> joined = events.join(broadcast(events.where(few).select(key)), key);
            assertTrue(skippedForTheSameRows(joined, key) >= 2 * (Events.GROUPS - 3) - 5, key);
        }
        assertTrue(skipped > 3 * Events.GROUPS, skipped + " row groups were skipped");
    }

    private static long skippedForTheSameRows(Dataset<Row> query, Object label) {
        spark.conf().set("spark.pqskip.enabled", false);
        Outcome off = Outcome.of(query.select("id", "part"));
        spark.conf().set("spark.pqskip.enabled", true);
        Outcome on = Outcome.of(query.select("id", "part"));
        assertFalse(off.isPruned());
        assertEquals(off.rows(), on.rows(), label.toString());
        assertEquals(0, on.warnings(), label.toString());
        return on.skipped();
    }

    @Test
    void theJarHoldsNothingButPqskip() throws IOException {
        try (JarFile jar = new JarFile(JAR)) {
            var names = jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName);
            assertEquals(List.of(), names.filter(name -> !name.matches("(dev/pqskip|META-INF)/.*")).toList());
            assertEquals(IndexCommand.class.getName(), jar.getManifest().getMainAttributes().getValue("Main-Class"));
        }
    }
}
