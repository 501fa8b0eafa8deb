package dev.pqskip;

import static dev.pqskip.TestFiles.ROWS_PER_GROUP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexTest {
    private static final Column TEXT = Column.of("text");
    private static final String[] TEXTS = {"disk is full", "kernel Segfault at 50%", "segfaulting again", "all is well"};
    private static final int GROUPS = TEXTS.length;

    @TempDir
    Path folder;

    @AutoClose
    private Footer footer;

    private Path file;
    private byte[] sidecar;

    /** Each row group holds 0, 1000 and, in every other row, its own number, so only a filter can skip it. */
    private static int number(int row) {
        return row % ROWS_PER_GROUP < 2 ? row % 2 * 1000 : 1 + row / ROWS_PER_GROUP;
    }

    @BeforeEach
    void writeAndIndex() throws IOException {
        String schema = "message m { required int32 i; required int64 l; required float f; required double d;"
                + " optional binary text (STRING); repeated int32 list; }";
        file = TestFiles.write(folder.resolve("a.parquet"), MessageTypeParser.parseMessageType(schema), GROUPS,
                (group, row) -> {
                    int number = number(row);
                    group.append("i", number).append("l", (long) number).append("f", (float) number);
                    group.append("d", (double) number).append("list", number);
                    if (row % 2 == 0) {
                        group.append("text", TEXTS[row / ROWS_PER_GROUP]);
                    }
                });
        footer = Footer.read(TestFiles.reader(file));
        try (IndexBuilder builder = IndexBuilder.of(footer, FileTags.of(file))) {
            IntStream.range(0, 4).forEach(leaf -> builder.addColumn(leaf, IndexKind.BLOOM, 1e-5));
            builder.addColumn(4, IndexKind.TOKENS, 1e-5);
            builder.addColumn(4, IndexKind.SUBSTRINGS, IndexBuilder.DEFAULT_FPP);
            IntStream.range(0, GROUPS).parallel().forEach(group -> feed(builder, group));
            sidecar = builder.finish();
        }
        store(Index.sidecarPath(file));
    }

    private static void feed(IndexBuilder builder, int group) {
        int from = group * ROWS_PER_GROUP;
        int[] ints = IntStream.range(0, GROUPS * ROWS_PER_GROUP).map(IndexTest::number).toArray();
        float[] floats = new float[ints.length];
        IntStream.range(0, ints.length).forEach(row -> floats[row] = ints[row]);
        List<Consumer<ChunkBuilder>> leaves = List.of(
                chunk -> chunk.addInts(ints, from, ROWS_PER_GROUP),
                chunk -> chunk.addLongs(IntStream.of(ints).asLongStream().toArray(), from, ROWS_PER_GROUP),
                chunk -> chunk.addFloats(floats, from, ROWS_PER_GROUP),
                chunk -> chunk.addDoubles(IntStream.of(ints).asDoubleStream().toArray(), from, ROWS_PER_GROUP),
                chunk -> {
                    chunk.addBinaries(BinaryValues.ofStrings(
                            IntStream.range(0, ROWS_PER_GROUP / 2).mapToObj(row -> TEXTS[group]).toArray(String[]::new)));
                    chunk.addRows(ROWS_PER_GROUP / 2);
                });
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            try (ChunkBuilder chunk = builder.openChunk(group, leaf)) {
                leaves.get(leaf).accept(chunk);
                chunk.commit();
            }
        }
    }

    @Test
    void numbersOfEachTypeAreIndexed() throws IOException {
        for (String column : List.of("i", "l", "f", "d")) {
            Verdicts verdicts = prune(Predicate.eq(Column.of(column), Scalar.of(3)));
            assertEquals(List.of(2), verdicts.kept(), column);
            assertEquals(Reason.INDEX, verdicts.reason(0), column);
        }
    }

    @Test
    void eachTextPredicateMeansWhatItSays() throws IOException {
        assertEquals(List.of(1), prune(Predicate.hasToken(TEXT, "segfault")).kept());
        assertEquals(List.of(1, 2), prune(Predicate.contains(TEXT, "egfault")).kept());
        assertEquals(List.of(1, 2), prune(Predicate.ilike(TEXT, "%SEGFAULT%")).kept());
        assertEquals(List.of(1), prune(Predicate.like(TEXT, "% 50!%", '!')).kept());
        assertEquals(List.of(1), prune(Predicate.ilike(TEXT, "KERNEL% 50!%", '!')).kept());
        assertEquals(List.of(0), prune(Predicate.endsWith(TEXT, "s full")).kept());
        assertEquals(List.of(1), prune(Predicate.requiresLiteral(TEXT, "SEGFAULT", Pins.BOTH, true)).kept());
        assertEquals(List.of(1, 2), prune(Predicate.requiresLiteral(TEXT, "SEGFAULT", Pins.LEFT, true)).kept());
    }

    @Test
    void anIndexSaysWhatItHoldsAndWhetherItIsCurrent() throws IOException {
        try (Index index = Index.readDirectory(RangeReader.of(sidecar))) {
            Index.Entry tokens = index.entries().get(4);
            assertEquals(6, index.entries().size());
            assertEquals(new Index.Entry(4, TEXT, IndexKind.TOKENS, 1e-5, tokens.bytes(), 0), tokens);
            assertTrue(0 < tokens.bytes() && tokens.bytes() < sidecar.length);
            String etag = FileTags.of(file).etag().orElseThrow();
            assertEquals(Optional.empty(), index.staleness(footer, FileTags.of(file)));
            assertEquals(Optional.empty(), index.staleness(footer, FileTags.ofMtime(1).withEtag(etag)));
            assertEquals(Optional.empty(), index.staleness(footer, FileTags.IGNORED));
            assertTrue(index.staleness(footer, FileTags.of(file).withEtag("v2")).isPresent());
            assertTrue(index.staleness(footer, FileTags.NONE).isPresent());
        }
        sidecar[Index.HEAD_BYTES + 8] ^= 1;
        Index.readDirectory(RangeReader.of(sidecar)).close();
        assertThrows(PqskipException.class, () -> Index.read(RangeReader.of(sidecar)));
    }

    @Test
    void aStaleOrUnreadableSidecarIsIgnoredWithAWarning() throws IOException {
        Predicate word = Predicate.hasToken(TEXT, "segfault");
        Files.setLastModifiedTime(file, FileTime.fromMillis(5000));
        Verdicts stale = prune(word);
        assertEquals(Reason.INDEX_IGNORED, stale.reason(0));
        assertEquals(1, stale.warnings().size());
        try (Pruner pruner = Pruner.of(word)) {
            assertEquals(List.of(1),
                    pruner.prune(footer, TestFiles.reader(file), RangeReader.of(sidecar), FileTags.IGNORED).kept());
            // This "folder" is a file.
            Verdicts unreadable = pruner.prune(file, file);
            assertEquals(GROUPS, unreadable.kept().size());
            assertTrue(unreadable.warnings().get(0).contains("cannot open the sidecar"));
        }
    }

    @Test
    void sidecarsMayLiveInAFolderOfTheirOwn() throws IOException {
        assertEquals("s3://b/😀/_pqskip/x.pqskip", Index.sidecarPath("s3://b/😀/x"));
        assertEquals("/index/b/😀/x.pqskip", Index.sidecarPath("s3://b/😀/x", "/index"));
        Path indexDir = folder.resolve("index");
        try (Pruner pruner = Pruner.of(Predicate.hasToken(TEXT, "segfault"))) {
            assertEquals(Reason.NO_FILTER, pruner.prune(file, indexDir).reason(0));
            store(Index.sidecarPath(file, indexDir));
            assertEquals(List.of(1), pruner.prune(file, indexDir).kept());
        }
    }

    @Test
    void aChunkThatMayLackValuesStaysUnindexed() throws IOException {
        try (IndexBuilder builder = IndexBuilder.of(footer, FileTags.of(file))) {
            builder.addColumn(5, IndexKind.BLOOM, 0.01);
            try (ChunkBuilder uncommitted = builder.openChunk(0, 5);
                    ChunkBuilder tooFewRows = builder.openChunk(1, 5);
                    ChunkBuilder badRange = builder.openChunk(2, 5);
                    ChunkBuilder wrongType = builder.openChunk(3, 5)) {
                List.of(uncommitted, badRange, wrongType).forEach(chunk -> chunk.addRows(ROWS_PER_GROUP));
                assertThrows(IndexOutOfBoundsException.class, () -> badRange.addInts(new int[1], 0, 2));
                assertThrows(IllegalArgumentException.class, () -> wrongType.addLongs(new long[1], 0, 1));
                List.of(tooFewRows, badRange, wrongType)
                        .forEach(chunk -> assertThrows(IllegalStateException.class, chunk::commit));
            }
            try (Index index = Index.read(RangeReader.of(builder.finish()))) {
                assertEquals(GROUPS, index.entries().get(0).unindexedChunks());
            }
        }
    }

    private void store(Path path) throws IOException {
        Files.createDirectories(path.getParent());
        Files.write(path, sidecar);
    }

    private Verdicts prune(Predicate predicate) throws IOException {
        try (Pruner pruner = Pruner.of(predicate)) {
            return pruner.prune(file);
        }
    }
}
