package dev.pqskip.spark;

import static org.apache.spark.sql.functions.col;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Times a substring search with pqskip and without it. Arguments: FILE COLUMN NEEDLE... */
final class SearchBenchmark {
    private static final int WARM_UPS = 5;
    private static final int RUNS = 9;

    private record Run(Outcome outcome, long bytes, double seconds) {}

    private SearchBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        Path scratch = Files.createTempDirectory("pqskip");
        try (SparkSession spark = Sessions.builder("local[*]", scratch).getOrCreate()) {
            spark.conf().set("spark.pqskip.indexDir", scratch.toString());
            long start = System.nanoTime();
            IndexReport report = IndexJob.of(arguments[0]).substrings(arguments[1]).run(spark);
            System.out.printf(Locale.ROOT, "Spark %s: %s in %.1f s%n", spark.version(), report, secondsSince(start));
            Dataset<Row> table = spark.read().parquet(arguments[0]);
            for (String needle : List.of(arguments).subList(2, arguments.length)) {
                compare(needle, table.where(col(arguments[1]).like("%" + needle + "%")));
            }
        } finally {
            FileUtil.fullyDelete(scratch.toFile());
        }
    }

    private static void compare(String needle, Dataset<Row> query) {
        List<Run> plain = new ArrayList<>();
        List<Run> pruned = new ArrayList<>();
        for (int i = 0; i < WARM_UPS + RUNS; i++) {
            plain.add(run(query, false));
            pruned.add(run(query, true));
        }
        if (!plain.get(0).outcome.rows().equals(pruned.get(0).outcome.rows())) {
            throw new AssertionError("the rows differ");
        }
        print(needle + ", plain ", plain);
        print(needle + ", pqskip", pruned);
    }

    private static Run run(Dataset<Row> query, boolean isEnabled) {
        query.sparkSession().conf().set("spark.pqskip.enabled", isEnabled);
        long before = bytesRead();
        long start = System.nanoTime();
        Outcome outcome = Outcome.of(query.select("*"));
        return new Run(outcome, bytesRead() - before, secondsSince(start));
    }

    /** Everything that Hadoop read from local files in this process: data, footers and sidecars. */
    private static long bytesRead() {
        return FileSystem.getGlobalStorageStatistics().get("file").getLong("bytesRead");
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    private static void print(String label, List<Run> runs) {
        Run median = runs.stream().skip(WARM_UPS).sorted(Comparator.comparing(Run::seconds)).toList().get(RUNS / 2);
        System.out.printf(
                Locale.ROOT,
                "%s: %d rows, %d row groups skipped, %,d bytes, %.3f s%n",
                label, median.outcome.rows().size(), median.outcome.skipped(), median.bytes, median.seconds);
    }
}
