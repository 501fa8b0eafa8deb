package dev.pqskip.parquet;

import static dev.pqskip.parquet.TextFilters.containsText;
import static dev.pqskip.parquet.TextFilters.endsWith;
import static dev.pqskip.parquet.TextFilters.hasToken;
import static dev.pqskip.parquet.TextFilters.ilike;
import static dev.pqskip.parquet.TextFilters.like;
import static dev.pqskip.parquet.TextFilters.startsWith;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.apache.parquet.filter2.predicate.FilterApi.and;
import static org.apache.parquet.filter2.predicate.FilterApi.binaryColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.contains;
import static org.apache.parquet.filter2.predicate.FilterApi.doubleColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.eq;
import static org.apache.parquet.filter2.predicate.FilterApi.floatColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.gt;
import static org.apache.parquet.filter2.predicate.FilterApi.in;
import static org.apache.parquet.filter2.predicate.FilterApi.intColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.longColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.lt;
import static org.apache.parquet.filter2.predicate.FilterApi.not;
import static org.apache.parquet.filter2.predicate.FilterApi.notEq;
import static org.apache.parquet.filter2.predicate.FilterApi.or;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.pqskip.Column;
import dev.pqskip.FileTags;
import dev.pqskip.Index;
import dev.pqskip.IndexKind;
import dev.pqskip.RangeReader;
import dev.pqskip.ReadOptions;
import dev.pqskip.TestFiles;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.crypto.FileDecryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators.BinaryColumn;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ParquetPrunerTest {
    private static final BinaryColumn MESSAGE = binaryColumn("message");

    private static java.nio.file.Path local;
    private static Path path;
    private static InputFile file;

    @BeforeAll
    static void writeAndIndex(@TempDir java.nio.file.Path scratch) throws IOException {
        local = scratch.resolve("events.parquet");
        path = Fixture.write(local, writer -> writer);
        Configuration conf = Fixture.CONF;
        Sidecars.BESIDE_FILES.update(path, conf, List.of(
                IndexColumn.of(Column.of("key"), IndexKind.BLOOM),
                IndexColumn.of(Column.of("message"), IndexKind.SUBSTRINGS)));
        Sidecars.BESIDE_FILES.update(path, conf, List.of(IndexColumn.of(Column.of("bare"), IndexKind.BLOOM)));
        file = HadoopInputFile.fromPath(path, conf);
    }

    @Test
    void aReaderHasOnlyTheRowGroupsThatMayMatch() throws IOException {
        ParquetReadOptions options = ParquetReadOptions.builder().build();
        FilterPredicate filter = and(gt(longColumn("id"), 100L), containsText(binaryColumn("message"), "Segfault"));
        try (ParquetPruner pruner = ParquetPruner.of(filter);
                ParquetFileReader reader = pruner.open(HadoopInputFile.fromPath(path, Fixture.CONF), options)) {
            List<BlockMetaData> kept = reader.getRowGroups();
            assertEquals(List.of(150L), kept.stream().map(BlockMetaData::getRowIndexOffset).toList());
        }
    }

    /** The counts follow from {@link Fixture}: 57 of its 300 rows are null, in row groups 2 and 4. */
    static Stream<Arguments> filters() {
        return Stream.of(
                arguments("key", eq(longColumn("key"), Fixture.keyOf(170)), 1, 1),
                arguments("constant", eq(intColumn("constant"), null), 57, 2),
                arguments("constant", notEq(intColumn("constant"), null), 243, 5),
                arguments("constant", notEq(intColumn("constant"), 0), 250, 5),
                arguments("constant", notEq(intColumn("constant"), 4), 257, 6),
                arguments("constant", not(lt(intColumn("constant"), 5)), 50, 1),
                arguments("unsigned", gt(intColumn("unsigned"), 298 * 14_000_000), 1, 1),
                arguments("price", eq(longColumn("price"), -1975L), 1, 1),
                arguments("at", lt(longColumn("at"), 1_700_000_000_003L), 3, 1),
                arguments("legacy", gt(binaryColumn("legacy"), new NanoTime(0, 0x80).toBinary()), 243, 6),
                arguments("single", lt(floatColumn("single"), 0f), 50, 5),
                arguments("ratio", eq(doubleColumn("ratio"), Double.NaN), 1, 5),
                arguments("bare", contains(eq(longColumn("bare"), Fixture.keyOf(-170))), 1, 1),
                arguments("bare", not(contains(eq(longColumn("bare"), Fixture.keyOf(-170)))), 299, 6),
                arguments("bare", or(hasBare(20), hasBare(170)), 2, 2),
                arguments("bare", and(hasBare(20), hasBare(170)), 0, 0),
                arguments("bare", or(hasBare(20), not(hasBare(170))), 299, 6),
                arguments("points", contains(eq(intColumn("points.list.y"), -170)), 1, 6),
                arguments("id", eq(longColumn("absent"), null), 300, 6),
                arguments("message", startsWith(MESSAGE, "kernel"), 1, 1),
                arguments("message", endsWith(MESSAGE, "xxx tail"), 1, 1),
                arguments("message", hasToken(MESSAGE, "SEGFAULT"), 1, 1),
                arguments("message", like(MESSAGE, "%elvin__100\\%\\_done"), 1, 1),
                arguments("message", like(MESSAGE, "%reported%fault%"), 1, 1),
                arguments("message", ilike(MESSAGE, "%kelvin%"), 1, 1),
                arguments("message", not(containsText(MESSAGE, "GET")), 60, 6),
                arguments("message", not(startsWith(MESSAGE, "GET")), 60, 5));
    }

    private static FilterPredicate hasBare(int id) {
        return contains(eq(longColumn("bare"), Fixture.keyOf(-id)));
    }

    @ParameterizedTest
    @MethodSource("filters")
    void aFilterHasJavasNullsAndStoredLiterals(String field, FilterPredicate filter, int rows, int rowGroups)
            throws IOException {
        try (ParquetPruner pruner = ParquetPruner.of(filter)) {
            Scan scan = Scan.assertSameRows(file, pruner, filter, List.of(field));
            assertEquals(rows, scan.rows().size());
            // Later releases of parquet-java count NaNs, and their files need fewer.
            assertTrue(scan.rowGroups() <= rowGroups, () -> scan.rowGroups() + " row groups were read");
        }
    }

    @Test
    void aSetWithNullKeepsBothItsValuesAndTheNulls() throws IOException {
        assertEquals(3, kept(in(intColumn("constant"), new HashSet<>(Arrays.asList(0, null))), Scan.OPTIONS).size());
    }

    @Test
    void aLiteralOfAnotherTypeKeeps() throws IOException {
        assertEquals(Fixture.GROUPS, kept(eq(longColumn("ratio"), -1L), Scan.OPTIONS).size());
    }

    @Test
    void aRangeInTheOptionsStillHolds() throws IOException {
        List<BlockMetaData> all = kept(notEq(longColumn("id"), null), Scan.OPTIONS);
        var secondHalf = ParquetReadOptions.builder().withRange(all.get(3).getStartingPos(), file.getLength()).build();
        List<BlockMetaData> kept = kept(lt(longColumn("id"), 201L), secondHalf);
        assertEquals(List.of(150L, 200L), kept.stream().map(BlockMetaData::getRowIndexOffset).toList());
    }

    @Test
    void aLocalFileFindsItsSidecar() throws IOException {
        try (ParquetPruner pruner = ParquetPruner.of(containsText(MESSAGE, "Segfault"));
                ParquetFileReader reader = pruner.open(new LocalInputFile(local), Scan.OPTIONS)) {
            assertEquals(1, reader.getRowGroups().size());
        }
    }

    @Test
    void anyInputFileTakesASidecarFromTheCaller() throws IOException {
        RangeReader sidecar = RangeReader.of(Files.readAllBytes(Index.sidecarPath(local)));
        InputFile input = new CountedFile(local);
        try (ParquetPruner pruner = ParquetPruner.of(containsText(MESSAGE, "Segfault"));
                ParquetFileReader without = pruner.open(input, Scan.OPTIONS);
                ParquetFileReader with = pruner.open(input, Scan.OPTIONS, sidecar, FileTags.of(local))) {
            assertEquals(List.of(5, 1), List.of(without.getRowGroups().size(), with.getRowGroups().size()));
        }
    }

    @Test
    void aFileWithAnEncryptedFooterIsOpenedWhole(@TempDir java.nio.file.Path scratch) throws IOException {
        byte[] key = "sixteen key byte".getBytes(US_ASCII);
        java.nio.file.Path secret = scratch.resolve("secret.parquet");
        Fixture.write(secret, writer -> writer.withEncryption(FileEncryptionProperties.builder(key).build()));
        var decryption = FileDecryptionProperties.builder().withFooterKey(key).build();
        var options = ParquetReadOptions.builder().withDecryption(decryption).build();
        FilterPredicate filter = eq(longColumn("id"), 170L);
        try (ParquetPruner pruner = ParquetPruner.of(filter)) {
            Scan scan = Scan.of(pruner.open(new LocalInputFile(secret), options), filter, List.of("id"));
            assertEquals(new Scan(List.of(170L), Fixture.GROUPS), scan);
        }
    }

    @Test
    void settingsAndFiltersSurviveSerialization() throws Exception {
        IndexColumn column = IndexColumn.of(Column.of("key"), IndexKind.BLOOM);
        for (IndexColumn each : List.of(column, column.withFpp(0.25))) {
            assertEquals(each, TestFiles.serializedCopy(each));
        }
        FilterPredicate filter = (FilterPredicate) TestFiles.serializedCopy((Serializable) startsWith(MESSAGE, "kernel"));
        Sidecars sidecars = TestFiles.serializedCopy(Sidecars.BESIDE_FILES);
        try (ParquetPruner pruner = ParquetPruner.of(filter, sidecars, TestFiles.serializedCopy(ReadOptions.DEFAULT))) {
            assertEquals(new Scan(List.of(170L), 1), Scan.assertSameRows(file, pruner, filter, List.of("message")));
        }
    }

    @Test
    void aPatternThatEnginesReadDifferentlyIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> like(MESSAGE, "a\\b"));
        assertThrows(IllegalArgumentException.class, () -> like(MESSAGE, "a\\"));
        assertThrows(IllegalArgumentException.class, () -> like(MESSAGE, "a\uFFFD"));
        assertThrows(IllegalArgumentException.class, () -> like(MESSAGE, "\uD800%"));
    }

    private static List<BlockMetaData> kept(FilterPredicate filter, ParquetReadOptions options) throws IOException {
        try (ParquetPruner pruner = ParquetPruner.of(filter);
                ParquetFileReader reader = pruner.open(file, options)) {
            return reader.getRowGroups();
        }
    }
}
