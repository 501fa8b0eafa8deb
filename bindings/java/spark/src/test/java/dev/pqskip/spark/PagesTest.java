package dev.pqskip.spark;

import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;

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
    private static final String BATCH = "spark.sql.parquet.columnarReaderBatchSize";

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

    /**
     * Pages are cut by size, so each column's break at other rows, and a reader must skip values within them. Version 2
     * has DELTA encodings, in which Spark's own skipping goes wrong.
     */
    @ParameterizedTest
    @CsvSource({"v1, true, 100, INT96", "v1, false, 150, TIMESTAMP_MILLIS", "v2, false, 100, INT96", "v2, true, 64, INT96"})
    void everyColumnOfAKeptRowHasItsOwnValue(String version, boolean hasDictionary, int pageBytes, String timeType) {
        String folder = newFolder();
        Sessions.with(spark, "spark.sql.parquet.outputTimestampType", timeType, () -> Events.rows(spark)
                .selectExpr(
                        "*",
                        "if(key % 3 = 0, NULL, key % 2 = 0) AS maybe",
                        "smallint(key % 9999) AS small",
                        "if(key % 7 = 0, NULL, array_repeat(array_repeat(id, int(id % 4)), int(abs(key % 9)))) AS lists")
                .write()
                .option("parquet.writer.version", version)
                .option("parquet.enable.dictionary", hasDictionary)
                .option("parquet.block.size", 100_000)
                .option("parquet.page.size", pageBytes)
                .option("parquet.page.row.count.limit", 37)
                .option("parquet.page.size.row.check.min", 1)
                .parquet(folder));
        String[] whole = {"to_json(struct(*))", "_metadata.row_index"};
        List<Row> all = spark.read().parquet(folder).selectExpr(whole).collectAsList();
        boolean skipsPages = version.equals("v1");
        Random random = new Random(pageBytes);
        for (int round = 0; round < Integer.getInteger("rounds", 4); round++) {
            List<Integer> ids = random.ints(0, Events.ROWS).distinct().limit(9).boxed().toList();
            Dataset<Row> query = spark.read()
                    .option("parquet.filter.columnindex.enabled", skipsPages && round % 4 >= 2)
                    .parquet(folder)
                    .where(col("id").isin(ids.toArray()));
            String batchRows = String.valueOf(1 + random.nextInt(100));
            Sessions.with(spark, VECTORIZED, String.valueOf(round % 2 == 0), () -> Sessions.with(spark, BATCH, batchRows, () -> {
                Outcome outcome = Outcome.of(query.selectExpr(whole));
                assertEquals(ids.stream().map(id -> all.get(id).mkString(",")).sorted().toList(), outcome.rows());
                assertEquals(0, outcome.warnings());
                assertEquals(skipsPages, outcome.scannedRows() < Events.ROWS / 4, outcome.scannedRows() + " rows were read");
            }));
        }
    }
}
