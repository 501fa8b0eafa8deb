package dev.pqskip.spark;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/**
 * Runs queries of a table {@code t} with pqskip and without it, once the table is indexed and listed.
 *
 * <p>Arguments: PATH INDEX_DIR INDEX_OPTION... -- QUERY...
 */
final class SearchBenchmark {
    private static final int RUNS = Integer.getInteger("runs");
    private static final AtomicLong TASKS = new AtomicLong();

    private record Run(List<String> rows, long tasks, long requests, long bytes, long heap, double seconds) {}

    private SearchBenchmark() {}

    public static void main(String[] words) throws Exception {
        List<String> arguments = List.of(words);
        int firstQuery = arguments.indexOf("--") + 1;
        try (SparkSession spark = Sessions.builder("local[*]", Path.of(words[1])).getOrCreate()) {
            spark.conf().set("spark.pqskip.indexDir", counted(words[1]));
            List<String> call = Stream.concat(Stream.of(counted(words[0])), arguments.subList(2, firstQuery - 1).stream()).toList();
            long start = System.nanoTime();
            IndexCommand.run(call, () -> spark, System.out::println, System.err::println);
            System.out.printf(Locale.ROOT, "Spark %s: the job took %.1f s%n", spark.version(), secondsSince(start));
            spark.read().parquet(counted(words[0])).createOrReplaceTempView("t");
            spark.sparkContext().addSparkListener(new SparkListener() {
                @Override
                public void onTaskEnd(SparkListenerTaskEnd task) {
                    TASKS.incrementAndGet();
                }
            });
            for (String query : arguments.subList(firstQuery, words.length)) {
                compare(spark, query);
            }
        }
    }

    private static String counted(String path) {
        return "counted:" + Path.of(path).toAbsolutePath().normalize();
    }

    /** The first run of each side warms it up. */
    private static void compare(SparkSession spark, String query) throws TimeoutException {
        List<Run> plain = new ArrayList<>();
        List<Run> pruned = new ArrayList<>();
        for (int i = 0; i <= RUNS; i++) {
            plain.add(run(spark, query, false));
            pruned.add(run(spark, query, true));
            if (!plain.get(i).rows.equals(pruned.get(i).rows)) {
                throw new AssertionError("the rows differ");
            }
        }
        System.out.println(query);
        print("plain", plain.subList(1, RUNS + 1));
        print("pqskip, first run", pruned.subList(0, 1));
        print("pqskip", pruned.subList(1, RUNS + 1));
    }

    private static Run run(SparkSession spark, String query, boolean isPruned) throws TimeoutException {
        spark.conf().set("spark.pqskip.enabled", isPruned);
        Stream.of(CountedStore.REQUESTS, CountedStore.BYTES, TASKS).forEach(count -> count.set(0));
        long start = System.nanoTime();
        Outcome outcome = Outcome.of(spark.sql(query));
        double seconds = secondsSince(start);
        spark.sparkContext().listenerBus().waitUntilEmpty();
        // The outcome still holds the plan that ran.
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        return new Run(outcome.rows(), TASKS.get(), CountedStore.REQUESTS.get(), CountedStore.BYTES.get(), heap, seconds);
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    private static void print(String label, List<Run> runs) {
        Run median = runs.stream().sorted(Comparator.comparing(Run::seconds)).toList().get(runs.size() / 2);
        System.out.printf(
                Locale.ROOT,
                "  %s: %d rows, %d tasks, %,d requests, %,d bytes, %.1f MB of heap, %.3f s%n",
                label, median.rows.size(), median.tasks, median.requests, median.bytes, median.heap / 1e6, median.seconds);
    }
}
