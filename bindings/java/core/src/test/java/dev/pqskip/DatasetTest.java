package dev.pqskip;

import static dev.pqskip.TestFiles.ROWS_PER_GROUP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.LongStream;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Four files of 200 rows, whose ids are twice their row numbers. File 1 is not Parquet, and file 3 has drifted. */
class DatasetTest {
    private static final List<ListedFile> FILES = new ArrayList<>();
    private static final Column ID = Column.of("id");

    @BeforeAll
    static void writeFiles(@TempDir Path folder) throws IOException {
        String usual = "message m { required int64 id; }";
        FILES.add(ListedFile.of(indexed(write(folder.resolve("0.parquet"), usual, 0))));
        FILES.add(ListedFile.of(Files.writeString(folder.resolve("1.parquet"), "this is not a Parquet file")));
        FILES.add(ListedFile.of(write(folder.resolve("2.parquet"), usual, 200)));
        String drifted = "message m { optional binary region (STRING); required int64 id; }";
        FILES.add(ListedFile.of(write(folder.resolve("3.parquet"), drifted, 400)));
    }

    @Test
    void aPruneUsesSidecarsAndKeepsAnUnreadableFile() throws IOException {
        try (Dataset dataset = Dataset.open(FILES, Store.LOCAL);
                Pruner pruner = Pruner.of(Predicate.in(ID, 1, 2 * 350))) {
            DatasetVerdicts verdicts = pruner.prune(dataset, Store.LOCAL);
            assertEquals(4, verdicts.fileCount());
            assertEquals(List.of(1, 2), verdicts.keptFiles());
            assertEquals(Reason.INDEX, verdicts.file(0).orElseThrow().reason(0));
            assertEquals(Optional.empty(), verdicts.file(1));
            assertEquals(List.of(1), verdicts.file(2).orElseThrow().kept());

            DatasetVerdicts offline = pruner.prune(dataset, (name, offset, destination) -> {
                throw new IOException("offline");
            });
            assertEquals(List.of(0, 1, 2), offline.keptFiles());
        }
    }

    @Test
    void tagsMayBeIgnoredForCopiedData() throws IOException {
        ListedFile first = FILES.get(0);
        ListedFile copied = new ListedFile(first.name(), first.size(), FileTags.ofMtime(1), first.sidecar());
        try (Dataset dataset = Dataset.open(List.of(copied), Store.LOCAL);
                Pruner pruner = Pruner.of(Predicate.in(ID, 1))) {
            assertEquals(Reason.FILTER, pruner.prune(dataset, Store.LOCAL).file(0).orElseThrow().reason(0));
            assertEquals(Reason.INDEX, pruner.prune(dataset, Store.LOCAL, true).file(0).orElseThrow().reason(0));
        }
    }

    @Test
    void rowsAreNumberedAcrossTheReadableFiles() throws IOException {
        try (Dataset dataset = Dataset.open(FILES, Store.LOCAL)) {
            assertEquals(600, dataset.rowCount());
            assertEquals(400, dataset.firstRow(3));
            assertEquals(new Dataset.RowLocation(2, 1, 50), dataset.locateRow(350));
            assertThrows(IndexOutOfBoundsException.class, () -> dataset.locateRow(600));
            assertTrue(dataset.isReadable(0) && !dataset.isReadable(1));
            assertEquals(PqskipException.Kind.CORRUPT, assertThrows(PqskipException.class, () -> dataset.footer(1)).kind());
        }
    }

    @Test
    void itDescribesItsSchemasAndFaults() throws IOException {
        try (Dataset dataset = Dataset.open(FILES, Store.LOCAL); Footer drifted = dataset.footer(3)) {
            long stored = drifted.chunk(0, 0).compressedBytes() + drifted.chunk(1, 0).compressedBytes();
            assertEquals(
                    new Dataset.UnionColumn(Column.of("region"), drifted.leaf(0).type(), true, false, 1, stored, stored),
                    dataset.columns().get(1));

            List<Dataset.DriftGroup> groups = dataset.driftGroups();
            assertEquals(new Dataset.DriftGroup(List.of(0, 2), List.of(0), List.of()), groups.get(0));
            assertEquals(List.of(3), groups.get(1).files());
            assertEquals(List.of(1, 0), groups.get(1).columns());
            Dataset.Difference added = groups.get(1).differences().get(0);
            assertEquals(new Dataset.Difference(Dataset.Difference.Kind.ADDED, OptionalInt.of(1), added.message()), added);
            assertTrue(added.message().contains("region"));

            Dataset.Note gravest = dataset.notes().get(0);
            assertEquals(new Dataset.Note(Dataset.Note.Kind.UNREADABLE, OptionalInt.empty(), gravest.message(), 1, 1), gravest);
            assertTrue(gravest.message().contains("not a Parquet file"));
        }
    }

    @Test
    void aCacheSparesTheReadsAndADamagedOneIsIgnored() throws IOException {
        byte[] cache;
        try (Dataset first = Dataset.open(FILES, Store.LOCAL)) {
            assertFalse(first.isFromCache(0) || first.isCacheCurrent());
            cache = first.encodeCache();
        }
        Store unused = (name, offset, destination) -> {
            throw new AssertionError("read " + name);
        };
        try (Dataset cached = Dataset.open(FILES, unused, cache, ReadOptions.DEFAULT)) {
            assertTrue(cached.isFromCache(0) && cached.isCacheCurrent() && cached.cacheWarning().isEmpty());
            assertEquals(600, cached.rowCount());
        }
        cache[cache.length / 2] ^= 1;
        try (Dataset reread = Dataset.open(FILES, Store.LOCAL, cache, ReadOptions.DEFAULT)) {
            assertTrue(reread.cacheWarning().isPresent());
            assertEquals(600, reread.rowCount());
        }
    }

    /** The files are damaged or unusual in many ways. */
    @Test
    void oddFilesAreRefusedOrPrunedButFailNothing() throws IOException {
        List<ListedFile> odd = new ArrayList<>();
        for (Path file : TestFiles.outside("odd-files")) {
            odd.add(ListedFile.of(file));
        }
        try (Dataset dataset = Dataset.open(odd, Store.LOCAL); Pruner never = Pruner.of(Predicate.or())) {
            List<Integer> unreadable = dataset.notes().stream()
                    .filter(note -> note.kind() == Dataset.Note.Kind.UNREADABLE)
                    .map(Dataset.Note::firstFile)
                    .toList();
            assertTrue(!unreadable.isEmpty() && unreadable.size() < odd.size());
            assertEquals(unreadable, never.prune(dataset, Store.LOCAL).keptFiles());
        }
    }

    private static Path write(Path file, String schema, long firstRow) throws IOException {
        return TestFiles.write(
                file, MessageTypeParser.parseMessageType(schema), 2, (group, row) -> group.add("id", 2 * (firstRow + row)));
    }

    private static Path indexed(Path file) throws IOException {
        try (Footer footer = Footer.read(TestFiles.reader(file));
                IndexBuilder builder = IndexBuilder.of(footer, FileTags.of(file))) {
            builder.addColumn(0, IndexKind.BLOOM, IndexBuilder.DEFAULT_FPP);
            long[] ids = LongStream.range(0, footer.rowCount()).map(row -> 2 * row).toArray();
            for (int group = 0; group < footer.rowGroupCount(); group++) {
                try (ChunkBuilder chunk = builder.openChunk(group, 0)) {
                    chunk.addLongs(ids, group * ROWS_PER_GROUP, ROWS_PER_GROUP);
                    chunk.commit();
                }
            }
            Path sidecar = Index.sidecarPath(file);
            Files.createDirectories(sidecar.getParent());
            Files.write(sidecar, builder.finish());
        }
        return file;
    }
}
