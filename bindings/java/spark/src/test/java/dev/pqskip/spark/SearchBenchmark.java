package dev.pqskip.spark;

import static org.apache.spark.sql.functions.col;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Times a substring search with pqskip and without it. Arguments: PATH COLUMN NEEDLE... */
final class SearchBenchmark {
    private static final String PLAIN = "plain";
    private static final int RUNS = Integer.getInteger("runs");
    private static final int WARM_UPS = RUNS / 2 + 1;

    private record Run(List<String> rows, long skipped, long requests, long bytes, long heap, double seconds) {}

    private SearchBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        Path scratch = Files.createTempDirectory("pqskip");
        String path = "counted:" + Path.of(arguments[0]).toAbsolutePath().normalize();
        try (SparkSession spark = Sessions.builder("local[*]", scratch).getOrCreate()) {
            spark.conf().set("spark.pqskip.indexDir", "counted:" + scratch);
            long start = System.nanoTime();
            IndexReport report = IndexJob.of(path).substrings(arguments[1]).run(spark);
            System.out.printf(Locale.ROOT, "Spark %s: %s in %.1f s%n", spark.version(), report, secondsSince(start));
            Dataset<Row> table = spark.read().parquet(path);
            for (String needle : List.of(arguments).subList(2, arguments.length)) {
                compare(needle, table.where(col(arguments[1]).like("%" + needle + "%")));
            }
        } finally {
            FileUtil.fullyDelete(scratch.toFile());
        }
    }

    private static void compare(String needle, Dataset<Row> query) {
        Map<String, List<Run>> runs = new LinkedHashMap<>();
        for (int i = 0; i < WARM_UPS + RUNS; i++) {
            for (String mode : List.of(PLAIN, "4k", "1m")) {
                runs.computeIfAbsent(mode, key -> new ArrayList<>()).add(run(query, mode));
            }
        }
        if (runs.values().stream().flatMap(List::stream).map(Run::rows).distinct().count() != 1) {
            throw new AssertionError("the rows differ");
        }
        runs.forEach((mode, each) -> print(needle + ", " + mode, each));
    }

    /** {@code mode} is {@link #PLAIN}, or pqskip's request cost. */
    private static Run run(Dataset<Row> query, String mode) {
        query.sparkSession().conf().set("spark.pqskip.enabled", !mode.equals(PLAIN));
        query.sparkSession().conf().set("spark.pqskip.requestCost", mode.equals(PLAIN) ? "" : mode);
        CountedStore.REQUESTS.set(0);
        CountedStore.BYTES.set(0);
        long start = System.nanoTime();
        Outcome outcome = Outcome.of(query.select("*"));
        double seconds = secondsSince(start);
        // The outcome still holds the plan that ran.
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        long requests = CountedStore.REQUESTS.get();
        return new Run(outcome.rows(), outcome.skipped(), requests, CountedStore.BYTES.get(), heap, seconds);
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    private static void print(String label, List<Run> runs) {
        Run median = runs.stream().skip(WARM_UPS).sorted(Comparator.comparing(Run::seconds)).toList().get(RUNS / 2);
        System.out.printf(
                Locale.ROOT,
                "%s: %d rows, %d row groups skipped, %,d requests, %,d bytes, %.1f MB of heap, %.3f s%n",
                label, median.rows.size(), median.skipped, median.requests, median.bytes, median.heap / 1e6,
                median.seconds);
    }
}
