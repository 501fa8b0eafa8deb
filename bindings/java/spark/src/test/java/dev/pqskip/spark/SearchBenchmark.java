package dev.pqskip.spark;

import static org.apache.spark.sql.functions.col;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Times a substring search with pqskip and without it. Arguments: PATH COLUMN NEEDLE... */
final class SearchBenchmark {
    private static final int RUNS = Integer.getInteger("runs", 9);
    private static final int WARM_UPS = RUNS / 2 + 1;

    private record Run(List<String> rows, long skipped, long requests, long bytes, double seconds) {}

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
        List<Run> plain = new ArrayList<>();
        List<Run> pruned = new ArrayList<>();
        for (int i = 0; i < WARM_UPS + RUNS; i++) {
            plain.add(run(query, false));
            pruned.add(run(query, true));
        }
        if (!plain.get(0).rows.equals(pruned.get(0).rows)) {
            throw new AssertionError("the rows differ");
        }
        print(needle + ", plain ", plain);
        print(needle + ", pqskip", pruned);
    }

    private static Run run(Dataset<Row> query, boolean isEnabled) {
        query.sparkSession().conf().set("spark.pqskip.enabled", isEnabled);
        CountedStore.REQUESTS.set(0);
        CountedStore.BYTES.set(0);
        long start = System.nanoTime();
        Outcome outcome = Outcome.of(query.select("*"));
        long requests = CountedStore.REQUESTS.get();
        return new Run(outcome.rows(), outcome.skipped(), requests, CountedStore.BYTES.get(), secondsSince(start));
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    private static void print(String label, List<Run> runs) {
        Run median = runs.stream().skip(WARM_UPS).sorted(Comparator.comparing(Run::seconds)).toList().get(RUNS / 2);
        System.out.printf(
                Locale.ROOT,
                "%s: %d rows, %d row groups skipped, %,d requests, %,d bytes, %.3f s%n",
                label, median.rows.size(), median.skipped, median.requests, median.bytes, median.seconds);
    }
}
