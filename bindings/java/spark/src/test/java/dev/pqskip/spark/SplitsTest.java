package dev.pqskip.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.pqskip.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How one file is split, and shared with Spark's reader. */
class SplitsTest extends LocalSpark {
    private static final int GROUPS = 16;
    private static final String SPLIT_BYTES = "spark.sql.files.maxPartitionBytes";

    private static Path write() {
        String folder = newFolder();
        Events.inSmallRowGroups(spark.range(0, GROUPS * 100, 1, 1).selectExpr("id", "xxhash64(id) AS key"))
                .option("parquet.enable.dictionary", false)
                .option("parquet.bloom.filter.enabled#key", true)
                .option("parquet.bloom.filter.expected.ndv#key", 1000)
                .parquet(folder);
        return filesEndingIn(".parquet", folder).get(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1m"})
    void theSplitsTogetherUseEveryFilter(String cost) {
        Dataset<Row> table = spark.read().parquet(write().toString());
        Sessions.with(spark, "spark.pqskip.requestCost", cost, () -> Sessions.with(spark, SPLIT_BYTES, "6k", () -> {
            Outcome outcome = assertSameRows(table, "key = xxhash64(1234L)");
            assertEquals(List.of(GROUPS - 1L, 0L), List.of(outcome.skipped(), outcome.warnings()));
        }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void sparkReadsThroughTheStreamThatWasPruned(String isVectorized) {
        Dataset<Row> table = spark.read().parquet("counted:" + write());
        Sessions.with(spark, "spark.sql.parquet.enableVectorizedReader", isVectorized, () -> {
            CountedStore.OPENS.set(0);
            assertEquals(List.of("1234"), Outcome.of(table.where("id = 1234").select("id")).rows());
            assertEquals(List.of(1, 0), List.of(CountedStore.OPENS.get(), CountedStore.OPEN_STREAMS.get()));
        });
    }

    @Test
    void dictionaryOffsetsOfZeroLoseNoRow() throws IOException {
        Path file = TestFiles.zeroDictionaryOffsets(write());
        Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
        Dataset<Row> table = spark.read().parquet(file.toString());
        Sessions.with(spark, SPLIT_BYTES, "6k", () -> {
            assertEquals(List.of("1234", "7"), assertSameRows(table, "id IN (7, 1234)").rows());
            assertEquals(GROUPS, assertSameRows(table, "id < 0").skipped());
        });
    }
}
