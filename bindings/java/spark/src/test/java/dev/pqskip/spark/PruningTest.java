package dev.pqskip.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries on one indexed file. */
class PruningTest extends LocalSpark {
    private static final String NEEDLE = "message LIKE '%Segfault%'";

    private static String table;
    private static Dataset<Row> events;

    @BeforeAll
    static void writeAndIndex() {
        table = newFolder();
        Events.inSmallRowGroups(Events.rows(spark))
                .option("parquet.bloom.filter.enabled#key", true)
                .option("parquet.bloom.filter.expected.ndv#key", 1000)
                .parquet(table);
        assertEquals(1, Events.indexJob(table).run(spark).indexed());
        events = spark.read().parquet(table);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                NEEDLE,
                "message LIKE '%reported_Seg%worker%'",
                "message ILIKE '%SEGFAULT%'",
                "message ILIKE '%kelvin%'",
                "message ILIKE '%REPORTED%worker-_'",
                "upper(message) LIKE '%STRASSE%'",
                "lower(message) IN ('kernel reported segfault in worker-3', 'nothing else')",
                "message LIKE '%100#%#_done' ESCAPE '#'",
                "message LIKE ANY ('%reported_Seg%', '%absent_words%')",
                "message LIKE ALL ('%reported_Seg%', '%fault_in%')",
                "message RLIKE 'Segfault in'",
                "instr(message, 'Segfault') > 0",
                "instr(lower(message), 'segfault') <> 0",
                "17 = locate('Segfault', message, 2)",
                "message RLIKE 'reported (Segfault|Overflow) in worker-[0-9]+$'",
                "lower(message) RLIKE '^kernel.*segfault'",
                "arrays_overlap(tags, array('t1234', NULL, 't7'))",
                "attrs['customer'] = 'c' || hash(1234L, 3)",
                "try_element_at(attrs, 'customer') IN ('c' || hash(1234L, 3), 'nobody')",
                "array_contains(items.sku, hash(1234L, 4))",
                "arrays_overlap(array(5, hash(1234L, 4)), items.sku)",
                "endswith(message, 'worker-3')",
                "key = xxhash64(1234L)",
                "number <=> hash(1234L)",
                "total = xxhash64(1234L)",
                "CAST(number AS decimal(20, 2)) = hash(1234L)",
                "nested.a = hash(1234L, 2)",
                "array_contains(tags, 't1234')",
                "at > timestamp_micros(1700001990000000)",
                "day = date'2024-01-05'",
                "ratio = 0",
                "ratio = double('NaN') AND id BETWEEN 100 AND 299",
                "name IS NULL",
                "id = 7 OR number = hash(1234L)",
                "NOT (id > 7 AND number <> hash(1234L))",
                "MESSAGE LIKE '%Segfault%' AND id % 2 = 0",
            })
    void aSelectiveFilterReadsAtMostTwoRowGroups(String filter) {
        Outcome outcome = assertSameRows(events, filter);
        assertFalse(outcome.rows().isEmpty());
        assertTrue(outcome.kept() <= 2, () -> outcome.kept() + " row groups were kept");
        assertEquals(Events.GROUPS, outcome.kept() + outcome.skipped());
        assertEquals(0, outcome.warnings());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "message RLIKE 'Segfault|request'",
                "message NOT LIKE '%Segfault%'",
                "lower(message) <> 'x' AND NOT lower(message) LIKE 'x%y_'",
                "instr(message, 'Segfault') < 17",
                "NOT instr(message, 'GET') > 1",
                "locate('GET', message, 2) = 0",
                "attrs['absent'] IS NULL",
                "NOT attrs['pod'] = 'p0'",
                "NOT map_contains_key(attrs, 'absent')",
                "NOT arrays_overlap(items.n, array(2)) OR items.sku IS NOT NULL",
                "NOT message RLIKE 'Segfault'",
                "NOT number <=> hash(1234L)",
                "NOT array_contains(tags, 'absent') OR size(tags) = 0",
                "message COLLATE UTF8_LCASE LIKE 'get %'",
                "CAST(price AS int) <> 0 OR id = 5",
                "CAST(id + 0.5 AS bigint) = id OR " + NEEDLE,
            })
    void aFilterThatMatchesEverywhereLosesNothing(String filter) {
        assertTrue(assertSameRows(events, filter).rows().size() >= Events.GROUPS);
    }

    @Test
    void randomFiltersGiveTheRowsThatMatch() {
        List<Column> filters = RandomFilters.of(events, Long.getLong("seed", 1), Integer.getInteger("filters", 40));
        Column[] matches = Stream.concat(filters.stream(), Stream.of(col("id"))).toArray(Column[]::new);
        List<Row> rows = events.select(matches).collectAsList();
        long skipped = 0;
        for (int i = 0; i < filters.size(); i++) {
            Outcome outcome = Outcome.of(events.where(filters.get(i)).select("id"));
            assertEquals(idsWhereTrue(rows, i), outcome.rows(), filters.get(i).toString());
            assertEquals(0, outcome.warnings(), filters.get(i).toString());
            skipped += outcome.skipped();
        }
        assertTrue(skipped > filters.size() * Events.GROUPS / 4, skipped + " row groups were skipped");
    }

    @Test
    void aLongInListIsLookedUpInTheFilesOwnFilters() {
        long stored = events.where("id = 1234").select("key").head().getLong(0);
        Object[] keys = LongStream.concat(LongStream.of(stored), LongStream.range(0, 2000)).boxed().toArray();
        Outcome outcome = Outcome.of(events.where(col("key").isin(keys)).select("id"));
        assertEquals(List.of("1234"), outcome.rows());
        assertTrue(outcome.kept() <= 2, () -> outcome.kept() + " row groups were kept");
    }

    @ParameterizedTest
    @CsvSource({
        "spark.sql.files.maxPartitionBytes, 37001",
        "spark.sql.parquet.enableVectorizedReader, false",
        "spark.sql.codegen.wholeStage, false",
        "spark.sql.columnVector.offheap.enabled, true",
        "spark.sql.files.ignoreCorruptFiles, true",
        "spark.sql.caseSensitive, true",
    })
    void eachReaderGivesEachRowOnceWithItsIndex(String key, String value) {
        Sessions.with(spark, key, value, () -> {
            Dataset<Row> query = events.where("id IN (0, 199, 200, 777, 1999) OR " + NEEDLE);
            Outcome outcome = Outcome.of(query.selectExpr("id", "_metadata.row_index"));
            var expected = IntStream.of(0, 199, 200, 777, 1234, 1999).mapToObj(id -> id + "," + id);
            assertEquals(expected.sorted().toList(), outcome.rows());
            assertEquals(List.of(6L, 14L), List.of(outcome.kept(), outcome.skipped()));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void theValueOfASubqueryPrunes(String adaptive) {
        events.createOrReplaceTempView("events");
        Sessions.with(spark, "spark.sql.adaptive.enabled", adaptive, () -> {
            String lookup = "(SELECT max(name) FROM events WHERE " + NEEDLE + ")";
            Outcome outcome = Outcome.of(spark.sql("SELECT id FROM events WHERE name = " + lookup));
            assertEquals(List.of("1234"), outcome.rows());
            assertEquals(Events.GROUPS - 1, outcome.skipped());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void subqueriesThatSparkMergesPrune(String adaptive) {
        events.createOrReplaceTempView("events");
        Sessions.with(spark, "spark.sql.adaptive.enabled", adaptive, () -> {
            String range = "(SELECT min(id) FROM range(1210, 1212)) AND (SELECT max(id) FROM range(1210, 1212))";
            Dataset<Row> query = spark.sql("SELECT id FROM events WHERE id BETWEEN " + range);
            assertTrue(query.queryExecution().optimizedPlan().toString().contains("mergedValue"));
            Outcome outcome = Outcome.of(query);
            assertEquals(List.of("1210", "1211"), outcome.rows());
            assertEquals(Events.GROUPS - 1, outcome.skipped());
        });
    }

    @Test
    void explainShowsThePruningBeforeAnAdaptivePlanRuns() {
        events.createOrReplaceTempView("events");
        String query = "SELECT count(*) FROM events JOIN range(3) keys ON key = keys.id WHERE " + NEEDLE;
        for (String mode : List.of("EXPLAIN ", "EXPLAIN FORMATTED ")) {
            String plan = spark.sql(mode + query).head().getString(0);
            assertTrue(plan.contains("isFinalPlan=false") && plan.contains("[message, key IN join keys]"), plan);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void anExchangeIsReusedForTheSameFilterAndNoOther(String adaptive) {
        Sessions.with(spark, "spark.sql.adaptive.enabled", adaptive, () -> {
            Dataset<Row> one = events.where(NEEDLE).select("id").distinct();
            Dataset<Row> other = events.where("message LIKE '%done%'").select("id").distinct();
            Outcome outcome = Outcome.of(one.union(other).union(one));
            assertEquals(List.of("1234", "1234", "777"), outcome.rows());
            assertEquals(1, outcome.nodes().stream().filter(ReusedExchangeExec.class::isInstance).count());
            assertEquals(2 * (Events.GROUPS - 1), outcome.skipped());
        });
    }

    @Test
    void aCachedResultHoldsTheSameRows() {
        Dataset<Row> cached = events.where(NEEDLE).select("id").cache();
        assertEquals(List.of("1234"), Outcome.of(cached).rows());
        assertEquals(List.of("1234"), Outcome.of(events.where(NEEDLE).select("id")).rows());
        assertEquals(Events.ROWS, events.count());
        cached.unpersist();
    }

    @Test
    void aWriteAndAStreamGetTheSameRows() throws Exception {
        String copy = newFolder();
        events.where(NEEDLE).select("id").write().parquet(copy);
        assertEquals(List.of("1234"), Outcome.of(spark.read().parquet(copy)).rows());

        var stream = spark.readStream().schema(events.schema()).parquet(table).where(expr(NEEDLE)).select("id");
        var query = stream.writeStream().format("memory").queryName("found").start();
        query.processAllAvailable();
        query.stop();
        assertEquals(List.of("1234"), Outcome.of(spark.table("found")).rows());
        assertEquals(Events.ROWS_PER_GROUP, query.recentProgress()[0].numInputRows());
    }

    @ParameterizedTest
    @ValueSource(strings = {"spark.pqskip.enabled", "spark.sql.parquet.filterPushdown"})
    void aSettingTurnsItOff(String key) {
        Sessions.with(spark, key, "false", () -> assertFalse(assertSameRows(events, NEEDLE).isPruned()));
    }

    @Test
    void aScanThatCannotGainIsLeftAlone() {
        assertFalse(Outcome.of(events.where("id % 1000 = 1").select("id")).isPruned());
        assertFalse(Outcome.of(events.where("id % 1000 = 1 OR " + NEEDLE).select("id")).isPruned());
    }
}
