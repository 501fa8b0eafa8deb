package dev.pqskip.spark;

import dev.pqskip.IndexKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Builds the sidecars of a table on the executors. It is immutable: each method gives a new job.
 *
 * <p>It leaves current sidecars alone, and keeps the columns that a sidecar already has. So a job that names no column
 * rebuilds the stale ones. Columns are named as in {@code Dataset.col}, and sidecars go where the session's
 * {@code spark.pqskip.indexDir} says.
 */
public final class IndexJob {
    private final List<String> paths;
    private final List<FileIndexer.Wanted> columns;
    private final Double fpp;

    private IndexJob(List<String> paths, List<FileIndexer.Wanted> columns, Double fpp) {
        this.paths = paths;
        this.columns = columns;
        this.fpp = fpp;
    }

    /** A job for the files at or under these paths, which may be globs. */
    public static IndexJob of(String... paths) {
        if (paths.length == 0) {
            throw new IllegalArgumentException("no path was given");
        }
        return new IndexJob(List.of(paths), List.of(), null);
    }

    /** Indexes the values of these columns, for {@code =}, {@code IN} and {@code array_contains}. */
    public IndexJob bloom(String... columns) {
        return with(IndexKind.BLOOM, columns);
    }

    /** Indexes the words of these columns, for patterns such as {@code '% word %'}. */
    public IndexJob tokens(String... columns) {
        return with(IndexKind.TOKENS, columns);
    }

    /** Indexes the runs of letters and digits in these columns, for patterns such as {@code '%needle%'}. */
    public IndexJob substrings(String... columns) {
        return with(IndexKind.SUBSTRINGS, columns);
    }

    /** Sets the false-positive rate of the named columns. Otherwise each keeps its rate, or gets 0.001. */
    public IndexJob fpp(double fpp) {
        if (!(fpp > 0 && fpp < 1)) {
            throw new IllegalArgumentException("a rate lies between 0 and 1, and " + fpp + " does not");
        }
        return new IndexJob(paths, columns, fpp);
    }

    /** Runs the job. A file that cannot be indexed is reported, and does not stop the others. */
    public IndexReport run(SparkSession spark) {
        if (fpp != null && columns.isEmpty()) {
            throw new IllegalArgumentException("a rate was given, but no column for it");
        }
        SQLConf conf = spark.sessionState().conf();
        Configuration sessionConf = spark.sessionState().newHadoopConf();
        Settings settings = Settings.of(conf, sessionConf);
        Dataset<String> files = files(spark);
        Broadcast<SerializableConfiguration> hadoopConf = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .broadcast(new SerializableConfiguration(sessionConf));
        FileIndexer indexer = new FileIndexer(columns, fpp, !conf.caseSensitiveAnalysis(), settings, hadoopConf);
        Encoder<IndexReport> reports = Encoders.javaSerialization(IndexReport.class);
        try {
            // The sum is a task's result and not an accumulator, so a task that runs twice counts once.
            List<IndexReport> total = files
                    .mapPartitions((MapPartitionsFunction<String, IndexReport>) indexer::indexAll, reports)
                    .repartition(1)
                    .mapPartitions((MapPartitionsFunction<IndexReport, IndexReport>) indexer::sum, reports)
                    .collectAsList();
            return total.isEmpty() ? indexer.nothingDone() : total.get(0);
        } finally {
            hadoopConf.unpersist();
        }
    }

    /** Spark's own listing, which finds the files that a query reads, and packs them into tasks by size. */
    private Dataset<String> files(SparkSession spark) {
        return spark.read()
                .format("binaryFile")
                .option("recursiveFileLookup", true)
                .option("ignoreMissingFiles", true)
                .load(paths.toArray(String[]::new))
                .select("path")
                .as(Encoders.STRING());
    }

    private IndexJob with(IndexKind kind, String... names) {
        var added = Arrays.stream(names).map(name -> FileIndexer.Wanted.parse(name, kind));
        return new IndexJob(paths, Stream.concat(columns.stream(), added).toList(), fpp);
    }
}
