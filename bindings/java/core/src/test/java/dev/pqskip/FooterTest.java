package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterTest {
    private static Path file;

    @BeforeAll
    static void writeFile(@TempDir Path folder) throws IOException {
        file = TestFiles.write(folder.resolve("types.parquet"), PredicateTest.SCHEMA, 3, PredicateTest::fill);
    }

    @Test
    void fieldsAreThoseThatParquetJavaDecodes() throws IOException {
        assertSameFields(file);
        assertSameFields(TestFiles.LOGS);
    }

    @Test
    void soAreThoseOfOtherWriters() throws IOException {
        for (Path other : TestFiles.outside("corpus/files")) {
            assertSameFields(other);
        }
    }

    @Test
    void leavesHaveTheTypesOfTheSchema() throws IOException {
        try (Footer footer = Footer.read(TestFiles.reader(file))) {
            assertEquals(new ColumnType(PhysicalType.INT64, LogicalType.DECIMAL, 0, 0, false, 12, 2, Optional.empty(), false),
                    typeOf(footer, "price"));
            assertEquals(new ColumnType(PhysicalType.INT64, LogicalType.INTEGER, 0, 64, false, 0, 0, Optional.empty(), false),
                    typeOf(footer, "unsigned"));
            assertEquals(Optional.of(TimeUnit.MILLISECONDS), typeOf(footer, "instant").unit());
            assertTrue(typeOf(footer, "instant").isUtc());
            assertEquals(16, typeOf(footer, "uuid").length());
            assertEquals(
                    List.of(LogicalType.NONE, LogicalType.STRING, LogicalType.UUID, LogicalType.FLOAT16,
                            LogicalType.DATE, LogicalType.TIME, LogicalType.TIMESTAMP),
                    List.of("id", "name", "uuid", "half", "day", "clock", "instant").stream()
                            .map(name -> typeOf(footer, name).logical())
                            .toList());

            Footer.Leaf tags = footer.findLeaf(Column.of("tags")).orElseThrow();
            assertEquals(new Footer.Leaf(14, List.of("tags", "list", "element"), Column.of("tags"), tags.type(), true, true),
                    tags);
            assertTrue(footer.leaf(13).isNullable() && !footer.leaf(13).isRepeated() && !footer.leaf(0).isNullable());
            assertEquals(Optional.empty(), footer.findLeaf(Column.of("absent")));
            assertThrows(IllegalArgumentException.class, () -> footer.findLeaf(Column.of("s")));
            assertThrows(IndexOutOfBoundsException.class, () -> footer.leaf(-1));
            assertThrows(IndexOutOfBoundsException.class, () -> footer.chunk(3, 0));
        }
    }

    @Test
    void aChunksFilterIsReadWithOrWithoutTheFooter() throws IOException {
        RangeReader reader = TestFiles.reader(file);
        try (Footer footer = Footer.read(reader)) {
            Footer.Chunk chunk = footer.chunk(1, 0);
            assertEquals(Footer.FilterStatus.USABLE, chunk.filterStatus());
            long offset = chunk.filterOffset().orElseThrow();
            for (Decoder<Optional<BloomFilter>> decoder : List.of(
                    footer.filterDecoder(1, 0),
                    BloomFilter.decoder(reader.size(), offset, chunk.filterLength()),
                    BloomFilter.decoder(reader.size(), offset, OptionalInt.empty()))) {
                try (BloomFilter filter = decoder.run(reader).orElseThrow()) {
                    assertTrue(filter.mayContainLong(300) && filter.mayContain(footer, 0, Scalar.of(300.0)));
                    assertFalse(filter.mayContainLong(301) || filter.mayContain(footer, 0, Scalar.of(301)));
                }
            }
            // parquet-java gives a BOOLEAN chunk a filter with no bit set.
            assertEquals(Footer.FilterStatus.IGNORED, footer.chunk(1, 1).filterStatus());
            assertEquals(Optional.empty(), footer.filterDecoder(1, 1).run(reader));
        }
    }

    @Test
    void aFileThatIsNotParquetIsRefusedByName() {
        for (byte[] bytes : List.of(new byte[0], "id,name\n1,a\n2,b\n".getBytes())) {
            PqskipException refusal = assertThrows(PqskipException.class, () -> Footer.read(RangeReader.of(bytes)));
            assertEquals(PqskipException.Kind.CORRUPT, refusal.kind());
            assertTrue(refusal.getMessage().contains("not a Parquet file"), refusal::getMessage);
        }
        assertEquals(PqskipException.Kind.ENCRYPTED,
                assertThrows(PqskipException.class, () -> Footer.read(RangeReader.of("PARE....0000PARE".getBytes()))).kind());
    }

    @Test
    void aFailedReadIsThrownAsItself() {
        IOException failure = new IOException("the store is down");
        assertSame(failure, assertThrows(IOException.class, () -> Footer.read(PrunerTest.failing(1000, failure))));
    }

    private static ColumnType typeOf(Footer footer, String column) {
        return footer.findLeaf(Column.of(column)).orElseThrow().type();
    }

    private static void assertSameFields(Path path) throws IOException {
        byte[] bytes = Files.readAllBytes(path);
        int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        FileMetaData theirs = Util.readFileMetaData(new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
        try (Footer footer = Footer.read(RangeReader.of(bytes), ReadOptions.DEFAULT.withFooterGuess(100))) {
            assertEquals(bytes.length, footer.fileSize());
            assertEquals(theirs.created_by, footer.createdBy());
            assertEquals(theirs.num_rows, footer.rowCount());
            assertEquals(theirs.row_groups.size(), footer.rowGroupCount());
            long firstRow = 0;
            for (int index = 0; index < footer.rowGroupCount(); index++) {
                RowGroup group = theirs.row_groups.get(index);
                assertEquals(group.columns.size(), footer.leafCount());
                assertEquals(new Footer.RowGroup(
                        group.num_rows,
                        firstRow,
                        footer.chunk(index, 0).offset(),
                        group.columns.stream().mapToLong(chunk -> chunk.meta_data.total_compressed_size).sum(),
                        group.columns.stream().mapToLong(chunk -> chunk.meta_data.total_uncompressed_size).sum(),
                        optional(group.isSetFile_offset(), group.file_offset),
                        optional(group.isSetTotal_compressed_size(), group.total_compressed_size)),
                        footer.rowGroup(index));
                firstRow += group.num_rows;
                for (int leaf = 0; leaf < footer.leafCount(); leaf++) {
                    ColumnMetaData chunk = group.columns.get(leaf).meta_data;
                    assertEquals(chunk.path_in_schema, footer.leaf(leaf).path());
                    assertEquals(chunk.type.name(), footer.leaf(leaf).type().physical().name());
                    assertSameFields(chunk, footer.chunk(index, leaf));
                }
            }
        }
    }

    private static void assertSameFields(ColumnMetaData theirs, Footer.Chunk ours) {
        boolean countsNulls = theirs.isSetStatistics() && theirs.statistics.isSetNull_count();
        assertEquals(new Footer.Chunk(
                OptionalLong.of(theirs.num_values),
                countsNulls ? OptionalLong.of(theirs.statistics.null_count) : OptionalLong.empty(),
                theirs.dictionary_page_offset > 0 ? theirs.dictionary_page_offset : theirs.data_page_offset,
                theirs.total_compressed_size,
                theirs.total_uncompressed_size,
                theirs.data_page_offset,
                optional(theirs.isSetDictionary_page_offset(), theirs.dictionary_page_offset),
                optional(theirs.isSetBloom_filter_offset(), theirs.bloom_filter_offset),
                theirs.isSetBloom_filter_length() ? OptionalInt.of(theirs.bloom_filter_length) : OptionalInt.empty(),
                theirs.isSetBloom_filter_offset() ? ours.filterStatus() : Footer.FilterStatus.ABSENT,
                false,
                false), ours);
    }

    private static OptionalLong optional(boolean isSet, long value) {
        return isSet ? OptionalLong.of(value) : OptionalLong.empty();
    }
}
