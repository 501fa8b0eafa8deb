package dev.pqskip.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A session in this process that tries a task twice. Nothing but pqskip skips rows before the filter sees them. */
abstract class LocalSpark {
    static SparkSession spark;

    private static Path scratch;
    private static int folders;

    @BeforeAll
    static void start(@TempDir Path folder) {
        scratch = folder;
        spark = Sessions.builder("local[1, 2]", scratch)
                .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
                .config("spark.hadoop.parquet.filter.stats.enabled", false)
                .config("spark.hadoop.parquet.filter.dictionary.enabled", false)
                .config("spark.hadoop.parquet.filter.bloom.enabled", false)
                .config("spark.hadoop.parquet.filter.columnindex.enabled", false)
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    /** Its name has characters that a URI escapes. */
    static String newFolder() {
        return scratch.resolve("table 100%25 #" + folders++).toString();
    }

    static List<Path> filesEndingIn(String suffix, String folder) {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Checks a filter against its own value on every row, which a query with no filter computes. */
    static Outcome assertSameRows(Dataset<Row> table, String filter) {
        Outcome outcome = Outcome.of(table.where(filter).select("id"));
        assertEquals(idsWhereTrue(table.selectExpr(filter, "id").collectAsList(), 0), outcome.rows(), filter);
        return outcome;
    }

    /** Gives the outcome with pruning. */
    static Outcome assertSameOnAndOff(Supplier<Dataset<Row>> query) {
        Outcome on = Outcome.of(query.get());
        Sessions.with(spark, "spark.pqskip.enabled", "false", () -> assertEquals(Outcome.of(query.get()).rows(), on.rows()));
        assertEquals(0, on.warnings());
        return on;
    }

    /** The id is the last field. */
    static List<String> idsWhereTrue(List<Row> rows, int field) {
        return rows.stream()
                .filter(row -> Boolean.TRUE.equals(row.get(field)))
                .map(row -> row.get(row.size() - 1).toString())
                .sorted()
                .toList();
    }
}
