package dev.pqskip.spark;

import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.pqskip.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark's readers, narrowed to some pages of a row group. */
class PagesTest extends LocalSpark {
    private static final String VECTORIZED = "spark.sql.parquet.enableVectorizedReader";

    /** One row group of 10,000 rows, in pages of 1,000, on a store whose ETags Spark's listing drops. */
    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void onlyTheKeptPagesAreReadAndRowsKeepTheirIndex(boolean hasOffsetIndex, String isVectorized) throws IOException {
        String folder = newFolder();
        spark.range(0, 10_000, 1, 1)
                .selectExpr("id", "hex(xxhash64(id)) AS key", "array_repeat(id, int(id % 3)) AS list", "id % 5 AS coded")
                .write()
                .option("parquet.page.row.count.limit", 1000)
                .parquet(folder);
        Path file = filesEndingIn(".parquet", folder).get(0);
        if (!hasOffsetIndex) {
            TestFiles.withoutPageIndex(file);
            Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
        }
        IndexJob.of("counted:" + folder).bloom("key").run(spark);
        Sessions.with(spark, VECTORIZED, isVectorized, () -> {
            Dataset<Row> query = spark.read()
                    .parquet("counted:" + folder)
                    .where("key IN (hex(xxhash64(2999L)), hex(xxhash64(7001L)))");
            Outcome outcome = Outcome.of(query.selectExpr("id", "_metadata.row_index", "array_join(list, '+')", "coded"));
            assertEquals(List.of("2999,2999,2999+2999,4", "7001,7001,7001+7001,1"), outcome.rows());
            assertEquals(List.of(2000L, 8000L), List.of(outcome.scannedRows(), outcome.metric("rowsSkippedByPages")));
        });
    }

    /** Pages are cut by size, so each column's break at other rows, and a reader must skip values within them. */
    @ParameterizedTest
    @CsvSource({"v1, true, 100", "v2, false, 100", "v2, true, 64"})
    void everyColumnOfAKeptRowHasItsOwnValue(String version, boolean hasDictionary, int pageBytes) {
        String folder = newFolder();
        Events.rows(spark)
                .write()
                .option("parquet.writer.version", version)
                .option("parquet.enable.dictionary", hasDictionary)
                .option("parquet.block.size", 100_000)
                .option("parquet.page.size", pageBytes)
                .option("parquet.page.row.count.limit", 37)
                .option("parquet.page.size.row.check.min", 1)
                .parquet(folder);
        String[] whole = {"to_json(struct(*))", "_metadata.row_index"};
        List<Row> all = spark.read().parquet(folder).selectExpr(whole).collectAsList();
        Random random = new Random(pageBytes);
        for (boolean isVectorized : new boolean[] {true, false}) {
            for (boolean sparkSkipsPagesToo : new boolean[] {true, false}) {
                List<Integer> ids = random.ints(0, Events.ROWS).distinct().limit(9).boxed().toList();
                Dataset<Row> query = spark.read()
                        .option("parquet.filter.columnindex.enabled", sparkSkipsPagesToo)
                        .parquet(folder)
                        .where(col("id").isin(ids.toArray()));
                Sessions.with(spark, VECTORIZED, String.valueOf(isVectorized), () -> {
                    Outcome outcome = Outcome.of(query.selectExpr(whole));
                    assertEquals(ids.stream().map(id -> all.get(id).mkString(",")).sorted().toList(), outcome.rows());
                    assertEquals(0, outcome.warnings());
                    assertTrue(outcome.scannedRows() < Events.ROWS / 4, () -> outcome.scannedRows() + " rows were read");
                });
            }
        }
    }
}
