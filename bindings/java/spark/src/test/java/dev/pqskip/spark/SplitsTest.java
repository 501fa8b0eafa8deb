package dev.pqskip.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.pqskip.Footer;
import dev.pqskip.Predicate;
import dev.pqskip.Pruner;
import dev.pqskip.RangeReader;
import dev.pqskip.ReadOptions;
import dev.pqskip.Reason;
import dev.pqskip.Scalar;
import dev.pqskip.TestFiles;
import dev.pqskip.Verdicts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How one file is split, and read in runs. */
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

    @Test
    void aSplitReadsOnlyItsOwnFilters() throws IOException {
        var column = new SparkColumn(List.of("user_id"), false, DataTypes.LongType);
        RangeReader file = TestFiles.reader(TestFiles.LOGS);
        try (Footer footer = Footer.read(file);
                Pruner pruner = Pruner.of(
                        Predicate.eq(column.toColumn(), Scalar.of(424242)), ReadOptions.DEFAULT.withRequestCost(0))) {
            var split = new Runs.Run(footer.rowGroup(2).offset(), footer.rowGroup(4).offset());
            var midpoints = new Midpoints(footer, split);
            Verdicts verdicts = pruner.prune(footer, new SplitFilters(file, footer, midpoints, List.of(column)));
            for (int group = 0; group < footer.rowGroupCount(); group++) {
                Reason expected = group == 2 ? Reason.MAY_MATCH : group == 3 ? Reason.FILTER : Reason.READ_FAILED;
                assertEquals(expected, verdicts.reason(group));
            }
            assertTrue(verdicts.warnings().stream().allMatch(SplitFilters::caused));
        }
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

    @Test
    void aFileThatChangesAfterItsPruneIsPrunedAgain() {
        Dataset<Row> table = spark.read().parquet("counted:" + write());
        Sessions.with(spark, "spark.sql.files.ignoreCorruptFiles", "true", () -> {
            CountedStore.OPENS_LEFT.set(2);
            assertEquals(List.of("1234"), Outcome.of(table.where("id = 1234").select("id")).rows());
            assertTrue(CountedStore.OPENS_LEFT.get() <= -2, "the task ran twice");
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
