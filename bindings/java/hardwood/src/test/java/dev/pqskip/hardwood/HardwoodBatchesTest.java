package dev.pqskip.hardwood;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.hardwood.InputFile;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowGroupPredicate;
import dev.pqskip.BloomFilter;
import dev.pqskip.ChunkBuilder;
import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.Index;
import dev.pqskip.IndexBuilder;
import dev.pqskip.IndexKind;
import dev.pqskip.Predicate;
import dev.pqskip.Pruner;
import dev.pqskip.RangeReader;
import dev.pqskip.Reason;
import dev.pqskip.Scalar;
import dev.pqskip.TestFiles;
import dev.pqskip.Verdicts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HardwoodBatchesTest {
    /** The last leaf. */
    private static final int FLAG = 9;

    @AutoClose
    private ParquetFileReader reader;

    @AutoClose
    private Footer footer;

    private RangeReader file;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        Path path = Values.write(folder);
        reader = ParquetFileReader.open(InputFile.of(path));
        file = TestFiles.reader(path);
        footer = Footer.read(file);
    }

    @Test
    void batchesMakeTheFilterThatParquetJavaWrote() throws IOException {
        for (int leaf = 0; leaf < FLAG; leaf++) {
            for (int group = 0; group < Values.GROUPS; group++) {
                try (BloomFilter written = footer.filterDecoder(group, leaf).run(file).orElseThrow();
                        BloomFilter made = BloomFilter.ofSize(written.sizeInBytes());
                        ColumnReader batch = open(group, leaf)) {
                    while (batch.nextBatch()) {
                        HardwoodBatches.insert(batch, made);
                    }
                    assertArrayEquals(written.bitset(), made.bitset(), footer.leaf(leaf).path()::toString);
                }
            }
        }
    }

    @Test
    void aCheckKeepsNullsAndWhatTheFilterMayHold() throws IOException {
        for (int leaf = 0; leaf < FLAG; leaf++) {
            try (BloomFilter second = footer.filterDecoder(1, leaf).run(file).orElseThrow();
                    ColumnReader batch = reader.columnReader(leaf)) {
                assertTrue(batch.nextBatch());
                List<ByteBuffer> values = Values.plain(batch);
                BitSet expected = new BitSet();
                IntStream.range(0, values.size())
                        .filter(i -> values.get(i) == null || second.mayContainBinary(values.get(i).array()))
                        .forEach(expected::set);
                assertEquals(expected, HardwoodBatches.mayContain(batch, second));
                assertTrue(expected.cardinality() < values.size());
            }
        }
    }

    @Test
    void binariesStayInHardwoodsArrayAndBooleansAreRefused() {
        try (ColumnReader text = reader.columnReader("text");
                ColumnReader flag = reader.columnReader(FLAG);
                BloomFilter filter = BloomFilter.ofSize(32)) {
            assertTrue(text.nextBatch() && flag.nextBatch());
            assertSame(text.getBinaryValues(), HardwoodBatches.binaryValues(text).buffer(5));
            assertThrows(IllegalArgumentException.class, () -> HardwoodBatches.insert(flag, filter));
            assertThrows(IllegalArgumentException.class, () -> HardwoodBatches.mayContain(flag, filter));
        }
    }

    @Test
    void batchesBuildASidecarThatHoldsEveryValue() throws IOException {
        RangeReader sidecar;
        try (IndexBuilder builder = IndexBuilder.of(footer, FileTags.NONE)) {
            for (int leaf = 0; leaf <= FLAG; leaf++) {
                builder.addColumn(leaf, IndexKind.BLOOM, IndexBuilder.DEFAULT_FPP);
                index(builder, leaf);
            }
            sidecar = RangeReader.of(builder.finish());
        }
        try (Index index = Index.read(sidecar)) {
            index.entries().forEach(entry -> assertEquals(0, entry.unindexedChunks()));
        }
        int skippedByIndex = 0;
        for (int leaf = 0; leaf <= FLAG; leaf++) {
            try (ColumnReader batch = open(1, leaf)) {
                while (batch.nextBatch()) {
                    for (ByteBuffer value : Values.plain(batch).stream().filter(Objects::nonNull).toList()) {
                        Verdicts verdicts = find(footer.leaf(leaf), Scalar.raw(value.array()), sidecar);
                        assertTrue(verdicts.keeps(1));
                        skippedByIndex += verdicts.reason(0) == Reason.INDEX ? 1 : 0;
                    }
                }
            }
        }
        assertTrue(skippedByIndex > 500);
    }

    @Test
    void aColumnThatHardwoodTakesForAnotherIsNotIndexed(@TempDir Path folder) throws IOException {
        var schema = MessageTypeParser.parseMessageType(
                "message m { required group s { required int32 a; } required int32 s.a; }");
        Path twins = TestFiles.write(folder.resolve("twins.parquet"), schema, 1, (group, row) ->
                group.append("s.a", 2).addGroup("s").append("a", 1));
        try (ParquetFileReader other = ParquetFileReader.open(InputFile.of(twins));
                ColumnReader batch = other.columnReader(1);
                Footer itsFooter = Footer.read(TestFiles.reader(twins));
                IndexBuilder builder = IndexBuilder.of(itsFooter, FileTags.NONE)) {
            builder.addColumn(1, IndexKind.BLOOM, IndexBuilder.DEFAULT_FPP);
            assertTrue(batch.nextBatch());
            assertEquals(1, batch.getInts()[0], "Hardwood no longer confuses the two");
            try (ChunkBuilder chunk = builder.openChunk(0, 1)) {
                assertThrows(IllegalArgumentException.class, () -> HardwoodBatches.add(batch, chunk));
            }
        }
    }

    private void index(IndexBuilder builder, int leaf) {
        for (int group = 0; group < footer.rowGroupCount(); group++) {
            RowGroupPredicate range = HardwoodPruning.rangeOf(reader, group);
            try (ColumnReader batch = reader.buildColumnReader(leaf).filter(range).build();
                    ChunkBuilder chunk = builder.openChunk(group, leaf)) {
                while (batch.nextBatch()) {
                    HardwoodBatches.add(batch, chunk);
                }
                chunk.commit();
            }
        }
    }

    private Verdicts find(Footer.Leaf leaf, Scalar value, RangeReader sidecar) throws IOException {
        Predicate predicate =
                leaf.isRepeated() ? Predicate.listContains(leaf.column(), value) : Predicate.eq(leaf.column(), value);
        try (Pruner pruner = Pruner.of(predicate)) {
            return pruner.prune(footer, file, sidecar, FileTags.IGNORED);
        }
    }

    private ColumnReader open(int group, int leaf) {
        return reader.buildColumnReader(leaf).filter(HardwoodPruning.rangeOf(reader, group)).batchSize(33).build();
    }
}
