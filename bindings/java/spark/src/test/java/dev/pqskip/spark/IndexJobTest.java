package dev.pqskip.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table of two files, each with three row groups. */
class IndexJobTest extends LocalSpark {
    private static final String NEEDLE = "text LIKE '%word150x%'";

    private String table;

    @BeforeEach
    void write() {
        table = newFolder();
        var rows = spark.range(0, 600, 1, 2).selectExpr("id", "hash(id) AS key", "concat('a word', id, 'x') AS text");
        Events.inSmallRowGroups(rows).parquet(table);
    }

    private Outcome search(String filter) {
        Outcome outcome = Outcome.of(spark.read().schema("id long, key int, text string").parquet(table).where(filter));
        assertEquals(1, outcome.rows().size());
        return outcome;
    }

    private static IndexReport done(int indexed, int current) {
        return new IndexReport(indexed, current, 0, 0, List.of(), List.of());
    }

    private List<Path> indexFiles() {
        Path folder = Path.of(table).resolveSibling("_" + Path.of(table).getFileName() + ".pqskip");
        return filesEndingIn("", folder.toString()).stream().filter(Files::isRegularFile).toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyWhatIsMissingOrStaleIsBuilt(boolean isPerFile) throws IOException {
        IndexJob job = isPerFile ? IndexJob.of(table).perFile() : IndexJob.of(table);
        assertEquals(0, search(NEEDLE).skipped());
        assertEquals(done(2, 0), job.substrings("TEXT").run(spark));
        assertEquals(done(0, 2), job.substrings("text").run(spark));
        assertEquals(done(2, 0), job.bloom("key").run(spark));
        assertEquals(5, search("key = hash(150L)").skipped());
        Outcome found = search(NEEDLE);
        assertEquals(List.of(5L, isPerFile ? 0L : 1L), List.of(found.skipped(), found.metric("filesSkipped")));

        Files.setLastModifiedTime(filesEndingIn(".parquet", table).get(1), FileTime.fromMillis(1_700_000_000_123L));
        Outcome stale = search(NEEDLE);
        assertEquals(List.of(2L, 1L), List.of(stale.skipped(), stale.warnings()));
        Sessions.with(spark, "spark.pqskip.ignoreTags", "true", () -> assertEquals(5, search(NEEDLE).skipped()));
        assertEquals(done(1, 1), job.run(spark));
        assertEquals(5, search(NEEDLE).skipped());

        job.drop("TEXT").run(spark);
        assertEquals(0, search(NEEDLE).skipped());
    }

    @Test
    void aFileThatIsRuledOutGetsNoRequest() {
        IndexJob.of("counted:" + table).substrings("text").run(spark);
        Dataset<Row> listed = spark.read().parquet("counted:" + table);
        CountedStore.OPENED.clear();
        assertEquals(List.of(), Outcome.of(listed.where("text LIKE '%absent_words%'")).rows());
        assertEquals(List.of(), CountedStore.OPENED.stream().filter(name -> name.endsWith(".parquet")).toList());
    }

    @Test
    void aTaskThatIsRetriedCountsEachFileOnceAndLeavesNoDraft() {
        CountedStore.RENAMES_LEFT.set(2);
        IndexReport report = IndexJob.of("counted:" + table).perFile().substrings("text").run(spark);
        assertEquals(2, report.indexed() + report.current());
        assertEquals(-1, CountedStore.RENAMES_LEFT.get());
        assertEquals(3, filesEndingIn("", table + "/_pqskip").size(), "the folder and two sidecars");
    }

    @Test
    void damagedSegmentsCostAWarningAndNoRow() throws IOException {
        IndexJob.of(table).substrings("text").run(spark);
        for (Path segment : indexFiles().stream().filter(file -> !file.endsWith("_manifest")).toList()) {
            Files.write(segment, new byte[100]);
        }
        Outcome outcome = search(NEEDLE);
        assertEquals(List.of(0L, 1L), List.of(outcome.skipped(), outcome.warnings()));
        assertEquals(done(2, 0), IndexJob.of(table).run(spark));
        assertEquals(5, search(NEEDLE).skipped());
    }

    @Test
    void aFileThatCannotBeReadIsReportedAndLeftToSpark() throws IOException {
        Files.writeString(Path.of(table, "notes.parquet"), "This is not a Parquet file.");
        IndexReport report = IndexJob.of(table).substrings("text").run(spark);
        assertEquals(List.of(2L, 1L), List.of(report.indexed(), report.failed()));
        assertTrue(report.failures().get(0).path().endsWith("/notes.parquet"), report.toString());
        assertFalse(report.isComplete());

        Sessions.with(spark, "spark.sql.files.ignoreCorruptFiles", "true", () -> {
            Outcome outcome = search(NEEDLE);
            assertEquals(List.of(5L, 1L), List.of(outcome.skipped(), outcome.warnings()));
        });
    }

    @Test
    void aFileThatWasReplacedAfterTheListingIsReadAsItIsNow() throws IOException {
        IndexJob.of(table).substrings("text").run(spark);
        var listed = spark.read().parquet(table);
        Path file = filesEndingIn(".parquet", table).get(1);
        String other = newFolder();
        spark.range(0, 1, 1, 1).selectExpr("id", "0 AS key", "'word150x' AS text").write().parquet(other);
        Files.write(file, Files.readAllBytes(filesEndingIn(".parquet", other).get(0)));
        Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));

        Outcome outcome = Outcome.of(listed.where(NEEDLE).select("id"));
        assertEquals(List.of("0", "150"), outcome.rows());
    }

    @Test
    void theSubmittedJobTakesTheCommandsOptions() {
        String indexDir = newFolder();
        assertSubmits(0, "2 indexed", table, "--substrings", "text", "--fpp=0.01", "--index-dir", indexDir);
        assertEquals(0, search(NEEDLE).skipped());
        Sessions.with(spark, "spark.pqskip.indexDir", indexDir, () -> assertEquals(5, search(NEEDLE).skipped()));

        assertSubmits(2, "needs text", table, "--tokens", "key");
        assertSubmits(2, "no file has a column txet", table, "--tokens", "txet");
        assertSubmits(2, "--bloom needs a value", table, "--bloom");
        assertSubmits(2, "there is no option --blom", table, "--blom", "key");
        assertSubmits(2, "between 0 and 1", table, "--bloom", "key", "--fpp", "2");
        assertSubmits(2, "no path", "--bloom", "key");
        assertSubmits(2, "does not exist", table + "/absent", "--bloom", "key");
    }

    @Test
    void sqlRunsTheJobOnceAndNotToExplainIt() {
        String call = "SELECT * FROM pqskip_index('" + table + "', substrings => 'text', bloom => array('key', 'id'))";
        spark.sql("EXPLAIN " + call).collectAsList();
        Dataset<Row> report = spark.sql(call);
        assertEquals(5, search(NEEDLE).skipped());
        assertTrue(report.head().getString(0).startsWith("2 indexed"), report.head().toString());

        var error = assertThrows(IllegalArgumentException.class, () -> spark.sql(call.replace("bloom", "blom")));
        assertTrue(error.getMessage().contains("no option --blom"), error.getMessage());
    }

    private static void assertSubmits(int status, String message, String... arguments) {
        List<String> lines = new ArrayList<>();
        assertEquals(status, IndexCommand.run(List.of(arguments), () -> spark, lines::add, lines::add), lines::toString);
        assertTrue(lines.toString().contains(message), lines::toString);
    }

    @Test
    @EnabledIfSystemProperty(named = "pqskip.command", matches = ".+", disabledReason = "needs -Dpqskip.command=PATH")
    void theCommandAndSparkUseEachOthersIndexes() throws Exception {
        for (String indexDir : List.of("", newFolder())) {
            List<String> where = indexDir.isEmpty() ? List.of(table) : List.of(table, "--index-dir", indexDir);
            spark.conf().set("spark.pqskip.indexDir", indexDir);
            try {
                IndexJob.of(table).substrings("text").run(spark);
                String pruned = command(where, "prune", "--json", "--where", NEEDLE).replaceAll("\\s", "");
                assertTrue(pruned.matches(".*\"keep\":\\[1].*\"keep\":\\[].*"), pruned);
                command(where, "verify");

                command(where, "index", "--bloom", "key");
                assertEquals(5, search("key = hash(150L)").skipped());
                assertEquals(done(0, 2), IndexJob.of(table).bloom("key").substrings("text").run(spark));
            } finally {
                spark.conf().unset("spark.pqskip.indexDir");
            }
        }
    }

    private static String command(List<String> where, String... arguments) throws Exception {
        var line = Stream.of(List.of(System.getProperty("pqskip.command")), List.of(arguments), where);
        Process process = new ProcessBuilder(line.flatMap(List::stream).toList()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output;
    }
}
