package dev.pqskip.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Broadcast joins of {@link Events}, whose {@code key} has the file's own filters, with a table of two of its rows. */
class JoinTest extends LocalSpark {
    @BeforeAll
    static void write() {
        String events = newFolder();
        Events.inSmallRowGroups(Events.rows(spark))
                .option("parquet.bloom.filter.enabled#key", true)
                .option("parquet.bloom.filter.expected.ndv#key", 1000)
                .parquet(events);
        spark.read().parquet(events).createOrReplaceTempView("e");
        String few = newFolder();
        spark.table("e").where("id IN (250, 1234)").write().parquet(few);
        spark.read().parquet(few).createOrReplaceTempView("few");
    }

    /** {@code kept} counts the row groups of each pruned scan of the events, and is -1 where none may be skipped. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    SELECT e.id FROM e JOIN few USING (key)                                                         | 2
                    SELECT e.id FROM few JOIN e USING (day)                                                         | 2
                    SELECT id FROM e WHERE key IN (SELECT key FROM few)                                             | 2
                    SELECT e.id FROM e JOIN few ON e.tiny = few.tiny AND e.part = few.part                          | 2
                    SELECT e.id FROM e JOIN few ON e.nested.b = few.nested.b AND e.at = few.at                      | 2
                    SELECT e.id FROM e JOIN few ON e.tiny = few.id - 257                                            | 1
                    SELECT x FROM (SELECT id + 1 AS x, key AS k FROM e) JOIN few ON k = few.key                     | 2
                    SELECT e.id FROM e LEFT JOIN few a USING (name) JOIN few b ON e.key = b.key                     | 2
                    SELECT x FROM (SELECT id x, key k FROM e UNION ALL SELECT key, id FROM e) JOIN few ON k = key   | 2
                    SELECT e.id FROM e LEFT JOIN few USING (key)                                                    | -1
                    SELECT id FROM e WHERE key NOT IN (SELECT key FROM few)                                         | -1
                    SELECT id FROM e WHERE key IN (SELECT key FROM few) OR id % 500 = 0                             | -1
                    SELECT e.id FROM e JOIN (SELECT nullif(name, name) n FROM few) ON name <=> n                    | -1
                    SELECT n FROM (SELECT key, monotonically_increasing_id() n FROM e) JOIN few USING (key)         | -1
                    SELECT n FROM (SELECT key, rank() OVER (ORDER BY id) n FROM e) JOIN few USING (key)             | -1
                    """)
    void theKeysOfTheBroadcastSidePruneTheOther(String query, int kept) {
        String hinted = query.replaceFirst("SELECT", "SELECT /*+ BROADCAST(few) */");
        for (String adaptive : List.of("true", "false")) {
            Sessions.with(spark, "spark.sql.adaptive.enabled", adaptive, () -> {
                Outcome on = assertSameOnAndOff(() -> spark.sql(hinted));
                long scans = query.contains("UNION") ? 2 : 1;
                assertFalse(on.rows().isEmpty());
                assertEquals(kept < 0 ? 0 : scans * Events.GROUPS - kept, on.skipped(), adaptive);
            });
        }
    }

    @Test
    void aScanThatAJoinPrunedIsNotReusedWithoutIt() {
        String all = "(SELECT DISTINCT key FROM e WHERE key IS NOT NULL)";
        String query = "SELECT key FROM " + all + " JOIN few USING (key) UNION ALL SELECT key FROM " + all;
        for (String adaptive : List.of("true", "false")) {
            Sessions.with(spark, "spark.sql.adaptive.enabled", adaptive, () ->
                    assertEquals(Events.ROWS + 2, assertSameOnAndOff(() -> spark.sql(query)).rows().size()));
        }
    }
}
