package dev.pqskip.parquet;

import static dev.pqskip.parquet.TableIndexes.BESIDE_TABLES;
import static org.apache.parquet.filter2.predicate.FilterApi.eq;
import static org.apache.parquet.filter2.predicate.FilterApi.longColumn;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.pqskip.Column;
import dev.pqskip.FoundIndex;
import dev.pqskip.IndexChanges;
import dev.pqskip.IndexFinder;
import dev.pqskip.IndexKind;
import dev.pqskip.Predicate;
import dev.pqskip.Pruner;
import dev.pqskip.Reason;
import dev.pqskip.Refresh;
import dev.pqskip.RowSet;
import dev.pqskip.Scalar;
import dev.pqskip.TestFiles;
import dev.pqskip.Verdicts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each file of the table has one row group of {@link #ROWS} scattered keys, in pages of 1,000. */
class TableIndexesTest {
    private static final int ROWS = 10_000;
    private static final IndexChanges KEY = IndexChanges.NONE.add(Column.of("key"), IndexKind.BLOOM);
    private static final MessageType SCHEMA =
            MessageTypeParser.parseMessageType("message m { required int64 key; required int32 n; }");

    private Path table;
    private Path index;

    @BeforeEach
    void writeTwoFiles(@TempDir Path scratch) throws IOException {
        table = Files.createDirectory(scratch.resolve("logs"));
        index = scratch.resolve("_logs.pqskip");
        write(0);
        write(1);
        Files.writeString(table.resolve("README"), "Not data.");
    }

    private Path file(int day) {
        return table.resolve("day=" + day).resolve("part.parquet");
    }

    private void write(int day) throws IOException {
        Files.createDirectories(file(day).getParent());
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file(day)))
                .withConf(Fixture.CONF)
                .withType(SCHEMA)
                .withPageRowCountLimit(1000)
                .build()) {
            for (int n = day * ROWS; n < (day + 1) * ROWS; n++) {
                writer.write(new SimpleGroup(SCHEMA).append("key", Fixture.keyOf(n)).append("n", n));
            }
        }
    }

    private org.apache.hadoop.fs.Path hadoop(Path path) {
        return new org.apache.hadoop.fs.Path("file", null, path.toString());
    }

    private Refresh.Counts update(IndexChanges changes) throws IOException {
        TableIndexes.Update update = BESIDE_TABLES.update(hadoop(table), Fixture.CONF, changes);
        assertEquals(List.of(), update.problems());
        return update.counts();
    }

    private Verdicts lookUp(int day, int n) throws IOException {
        try (Pruner pruner = Pruner.of(Predicate.eq(Column.of("key"), Scalar.of(Fixture.keyOf(n))))) {
            return pruner.prune(file(day));
        }
    }

    private Set<String> modes() throws IOException {
        try (Stream<Path> files = Files.list(index)) {
            Set<String> modes = new HashSet<>();
            for (Path file : files.toList()) {
                modes.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
            }
            return modes;
        }
    }

    @Test
    void aTableIsIndexedDownToItsPages() throws IOException {
        IndexChanges changes = IndexChanges.NONE.add(Column.of("key"), IndexKind.BLOOM);
        TableIndexes.BESIDE_TABLES.update(hadoop(table), Fixture.CONF, changes);

        assertEquals(RowSet.of(2000, 3000), lookUp(1, 12_345).rows());
        assertEquals(Reason.INDEX, lookUp(0, 12_345).reason(0));
    }

    @Test
    void aReaderSkipsPagesThatOnlyTheIndexKnows() throws IOException {
        TestFiles.withoutPageIndex(file(1));
        update(KEY);
        FilterPredicate filter = eq(longColumn("key"), Fixture.keyOf(12_345));
        for (InputFile input : List.of(new LocalInputFile(file(1)), HadoopInputFile.fromPath(hadoop(file(1)), Fixture.CONF))) {
            try (ParquetPruner pruner = ParquetPruner.of(filter);
                    ParquetFileReader reader = pruner.open(input, Scan.OPTIONS)) {
                PageReadStore pages = reader.readNextFilteredRowGroup();
                var records = new ColumnIOFactory().getColumnIO(SCHEMA).getRecordReader(pages, new GroupRecordConverter(SCHEMA));
                assertEquals(List.of(1000L, 12_000), List.of(pages.getRowCount(), records.read().getInteger("n", 0)));
            }
        }
    }

    @Test
    void aRefreshReadsNewFilesForgetsOldOnesAndKnowsCopies() throws IOException {
        update(KEY);
        write(2);
        Files.delete(file(0));
        Files.move(Files.copy(file(1), table.resolve("copy")), file(1), StandardCopyOption.REPLACE_EXISTING);
        assertTrue(lookUp(1, 0).keeps(0) && lookUp(1, 0).warnings().get(0).contains("stale"));

        Refresh.Counts counts = update(IndexChanges.NONE);
        assertEquals(List.of(1L, 1L, 1L), List.of(counts.read(), counts.rebound(), counts.forgotten()));
        assertEquals(List.of(false, true), List.of(lookUp(1, 25_000).keeps(0), lookUp(2, 25_000).keeps(0)));
        assertEquals(new Refresh.Counts(2, 0, 0, 0, 0), update(IndexChanges.NONE));
    }

    @Test
    void theColumnsOfSidecarsCarryOver() throws IOException {
        Sidecars.BESIDE_FILES.update(hadoop(file(0)), Fixture.CONF, List.of(IndexColumn.of(Column.of("key"), IndexKind.BLOOM)));
        assertEquals(2, update(IndexChanges.NONE).read());
        assertEquals(Reason.INDEX, lookUp(1, 0).reason(0));
    }

    @Test
    void aRunThatAnotherOvertakesKeepsTheColumnsOfBoth() throws IOException {
        AtomicBoolean isFirst = new AtomicBoolean(true);
        BESIDE_TABLES.update(hadoop(table), Fixture.CONF, KEY, tasks -> {
            if (isFirst.getAndSet(false)) {
                update(IndexChanges.NONE.add(Column.of("n"), IndexKind.BOUNDS));
            }
            return TableIndexes.Runner.inTurn(Fixture.CONF).run(tasks);
        });
        FoundIndex found = IndexFinder.local("").find(file(0).getParent().toString()).orElseThrow();
        assertEquals(List.of("key", "n"), found.index().wantedColumns().stream().map(it -> it.column().toString()).toList());
    }

    @Test
    void anIndexIsNoMoreReadableThanItsFiles() throws IOException {
        update(KEY);
        assertEquals(Set.of("rw-r--r--"), modes());
        Files.setPosixFilePermissions(file(0), PosixFilePermissions.fromString("rw-r-----"));
        update(IndexChanges.NONE);
        assertEquals(Set.of("rw-r-----"), modes());
        Files.setPosixFilePermissions(file(1).getParent(), PosixFilePermissions.fromString("rwx------"));
        update(IndexChanges.NONE);
        assertEquals(Set.of("rw-------"), modes());
    }

    @Test
    void aReplacementIsNoMoreOpenThanWhatItReplaces() throws IOException {
        update(KEY);
        Files.setPosixFilePermissions(index.resolve("_manifest"), PosixFilePermissions.fromString("rw-------"));
        write(2);
        update(IndexChanges.NONE);
        assertEquals(Set.of("rw-------"), modes());
    }

    @Test
    void whatIsNotOursIsNotReplaced() throws IOException {
        Path notes = Files.writeString(Files.createDirectory(index).resolve("_manifest"), "These are somebody's notes.");
        assertTrue(assertThrows(IOException.class, () -> update(KEY)).getMessage().contains("_manifest is not replaced"));
        assertEquals("These are somebody's notes.", Files.readString(notes));
        assertTrue(lookUp(0, 0).keeps(0) && lookUp(0, 0).warnings().size() == 1);
    }

    @Test
    void aColumnThatCannotServeIsRefusedBeforeAnythingIsWritten() throws IOException {
        assertThrows(IllegalArgumentException.class, () -> update(IndexChanges.NONE.add(Column.of("n"), IndexKind.TOKENS)));
        IndexChanges typo = IndexChanges.NONE.add(Column.of("kye"), IndexKind.BLOOM);
        assertEquals(typo.added(), BESIDE_TABLES.update(hadoop(table), Fixture.CONF, typo).unknown());
        assertFalse(Files.exists(index));
    }
}
