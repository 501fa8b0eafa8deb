package dev.pqskip.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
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
        Events.inSmallRowGroups(Events.rows(spark)).partitionBy("part").parquet(table);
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
        assertEquals(new IndexReport(PARTITIONS, 0, 0, 0, List.of(), List.of()), report);

        Dataset<Row> events = spark.read().parquet(table);
        assertEquals(Events.GROUPS - 1, Outcome.of(events.where("message LIKE '%Segfault%'")).skipped());
        long skipped = 0;
        for (Column filter : RandomFilters.of(events.orderBy("id"), 2, 25)) {
            spark.conf().set("spark.pqskip.enabled", false);
            Outcome off = Outcome.of(events.where(filter).select("id", "part"));
            spark.conf().set("spark.pqskip.enabled", true);
            Outcome on = Outcome.of(events.where(filter).select("id", "part"));
            assertFalse(off.isPruned());
            assertEquals(off.rows(), on.rows(), filter.toString());
            assertEquals(0, on.warnings(), filter.toString());
            skipped += on.skipped();
        }
        assertTrue(skipped > 5 * Events.GROUPS, skipped + " row groups were skipped");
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
