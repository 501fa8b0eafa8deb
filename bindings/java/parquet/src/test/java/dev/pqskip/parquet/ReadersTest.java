package dev.pqskip.parquet;

import static dev.pqskip.parquet.TextFilters.containsText;
import static dev.pqskip.parquet.TextFilters.endsWith;
import static dev.pqskip.parquet.TextFilters.hasToken;
import static dev.pqskip.parquet.TextFilters.ilike;
import static dev.pqskip.parquet.TextFilters.like;
import static dev.pqskip.parquet.TextFilters.startsWith;
import static org.apache.parquet.filter2.predicate.FilterApi.binaryColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.gtEq;
import static org.apache.parquet.filter2.predicate.FilterApi.longColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.pqskip.Column;
import dev.pqskip.Decoder;
import dev.pqskip.Footer;
import dev.pqskip.IndexKind;
import dev.pqskip.RangeReader;
import dev.pqskip.ReadOptions;
import dev.pqskip.RowSet;
import dev.pqskip.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.avro.AvroReadSupport;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators.BinaryColumn;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A file of 1,000 rows, in row groups of 500 and pages of 100. Each tenth status is null, and the rest are alike. */
class ReadersTest {
    private static final BinaryColumn STATUS = binaryColumn("status");
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType(
            "message m { required int64 id; optional binary status (STRING); required binary message (STRING); }");

    private static Path path;

    @BeforeAll
    static void writeAndIndex(@TempDir Path scratch) throws IOException {
        path = scratch.resolve("logs.parquet");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(path))
                .withType(SCHEMA)
                .withRowGroupRowCountLimit(500)
                .withPageRowCountLimit(100)
                .build()) {
            for (int id = 0; id < 1000; id++) {
                Group row = new SimpleGroup(SCHEMA).append("id", (long) id);
                row.append("message", (1000 + id) + (id == 770 ? " Segfault" : " fine"));
                writer.write(id % 10 == 0 ? row : row.append("status", "upstream timeout"));
            }
        }
        Sidecars.BESIDE_FILES.update(
                new org.apache.hadoop.fs.Path(path.toUri()),
                Fixture.CONF,
                List.of(IndexColumn.of(Column.of("message"), IndexKind.SUBSTRINGS)));
    }

    @Test
    void anAvroReaderReadsOnlyWhatMayMatch() throws IOException {
        FilterPredicate filter = containsText(binaryColumn("message"), "Segfault");
        try (ParquetPruner pruner = ParquetPruner.of(filter);
                ParquetReader<GenericRecord> reader =
                        pruner.builder(new LocalInputFile(path), AvroParquetReader::<GenericRecord>builder).build()) {
            GenericRecord found = reader.read();
            assertEquals(List.of(770L, 770L), List.of(found.get("id"), reader.getCurrentRowIndex()));
            assertEquals(null, reader.read());

            var unfiltered = pruner.builder(new LocalInputFile(path), AvroParquetReader::<GenericRecord>builder);
            assertTrue(idsOf(unfiltered.useRecordFilter(false).useDictionaryFilter(false)).size() <= 500);
        }
    }

    @Test
    void aBuilderKeepsTheConfigurationOfAHadoopFile() throws IOException {
        Configuration conf = new Configuration(Fixture.CONF);
        AvroReadSupport.setRequestedProjection(
                conf, org.apache.avro.SchemaBuilder.record("m").fields().requiredLong("id").endRecord());
        InputFile file = HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(path.toUri()), conf);
        try (ParquetPruner pruner = ParquetPruner.of(gtEq(longColumn("id"), 999L));
                var reader = pruner.builder(file, AvroParquetReader::<GenericRecord>builder).build()) {
            String found = reader.read().toString();
            assertTrue(found.contains("999") && !found.contains("fine"), found);
        }
    }

    @Test
    void theFooterIsReadOnce() throws IOException {
        CountedFile file = new CountedFile(path);
        try (ParquetPruner pruner = ParquetPruner.of(gtEq(longColumn("id"), 999L))) {
            assertEquals(List.of(999L), idsOf(pruner.builder(file, AvroParquetReader::<GenericRecord>builder)));
            assertEquals(1, file.reads[file.bytes.length - 20]);
            pruner.open(file, Scan.OPTIONS).close();
            assertEquals(2, file.reads[file.bytes.length - 20]);
        }
    }

    static Stream<FilterPredicate> filtersOfEachStatus() {
        return Stream.of(
                containsText(STATUS, "timeout"),
                startsWith(STATUS, "upstream"),
                endsWith(STATUS, "out"),
                hasToken(STATUS, "timeout"),
                like(STATUS, "%time%"),
                ilike(STATUS, "%TIME%"));
    }

    @ParameterizedTest
    @MethodSource("filtersOfEachStatus")
    void aNegationPassesTheNullsOfADictionaryColumn(FilterPredicate filter) throws IOException {
        List<Long> nulls = LongStream.range(0, 100).map(i -> i * 10).boxed().toList();
        InputFile file = new LocalInputFile(path);
        assertEquals(nulls, idsOf(AvroParquetReader.<GenericRecord>builder(file).withFilter(FilterCompat.get(not(filter)))));
        assertEquals(900, idsOf(AvroParquetReader.<GenericRecord>builder(file).withFilter(FilterCompat.get(filter))).size());
        try (ParquetPruner pruner = ParquetPruner.of(not(filter))) {
            assertEquals(nulls, idsOf(pruner.builder(file, AvroParquetReader::<GenericRecord>builder)));
        }
    }

    @Test
    void aPrefixSkipsPagesByTheirBounds() throws IOException {
        FilterPredicate prefix = startsWith(binaryColumn("message"), "17");
        for (FilterPredicate filter : List.of(prefix, not(prefix))) {
            var options = ParquetReadOptions.builder().withRecordFilter(FilterCompat.get(filter)).build();
            try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(path), options)) {
                assertEquals(filter == prefix ? 100 : 900, reader.getFilteredRecordCount());
            }
        }
    }

    @Test
    void keptRowsCombineWithTheReadersOwnPageFilter() throws IOException {
        KeptRows kept = locate(path, RowSet.of(10, 20, 398, 402, 499, 502, 950, 951));
        FilterCompat.Filter own = FilterCompat.get(gtEq(longColumn("id"), 300L));
        List<Long> expected = List.of(398L, 399L, 400L, 401L, 498L, 499L, 500L, 501L, 949L, 950L);

        var builder = AvroParquetReader.<GenericRecord>builder(new LocalInputFile(path));
        assertEquals(expected, idsOf(builder.withFilter(new NarrowingFilter(own, () -> kept))));
        assertEquals(expected, rowsRead(path, kept, own));
    }

    @Test
    void withNoOffsetIndexWholeRowGroupsAreRead(@TempDir Path scratch) throws IOException {
        Path bare = TestFiles.withoutPageIndex(Files.copy(path, scratch.resolve("bare.parquet")));
        List<Long> rows = rowsRead(bare, locate(bare, RowSet.of(600, 601)), FilterCompat.NOOP);
        assertEquals(LongStream.range(500, 1000).boxed().toList(), rows);
    }

    @Test
    void pagesThatNeedTheOneBeforeAreAllRead(@TempDir Path scratch) throws IOException {
        Path delta = scratch.resolve("delta.parquet");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(delta))
                .withType(SCHEMA)
                .withWriterVersion(WriterVersion.PARQUET_2_0)
                .withDictionaryEncoding(false)
                .withPageRowCountLimit(100)
                .build()) {
            for (long id = 0; id < 300; id++) {
                writer.write(new SimpleGroup(SCHEMA).append("id", id).append("message", "line " + id));
            }
        }
        InputFile file = new LocalInputFile(delta);
        for (String version : List.of("1.7.0", "1.8.0")) {
            SeekableInputStream stream = file.newStream();
            ParquetMetadata footer = new ParquetMetadata(
                    new FileMetaData(SCHEMA, Map.of(), "parquet-mr version " + version + " (build abcd)"),
                    ParquetFileReader.readFooter(file, Scan.OPTIONS, stream).getBlocks());
            try (var reader = new PagedFileReader(file, footer, Scan.OPTIONS, stream, locate(delta, RowSet.of(100, 200)))) {
                assertEquals(version.equals("1.7.0") ? 300 : 100, reader.getFilteredRecordCount());
            }
        }
    }

    private static KeptRows locate(Path path, RowSet rows) throws IOException {
        RangeReader file = TestFiles.reader(path);
        try (Footer footer = Footer.read(file)) {
            int[] leaves = {0, 1, 2};
            return KeptRows.locate(footer, rows, leaves, Optional.empty(), ReadOptions.DEFAULT, Decoder.Sources.of(file));
        }
    }

    private static List<Long> rowsRead(Path path, KeptRows kept, FilterCompat.Filter own) throws IOException {
        InputFile file = new LocalInputFile(path);
        SeekableInputStream stream = file.newStream();
        var options = ParquetReadOptions.builder().withRecordFilter(own).build();
        ParquetMetadata footer = ParquetFileReader.readFooter(file, options, stream);
        List<Long> rows = new ArrayList<>();
        try (ParquetFileReader reader = new PagedFileReader(file, footer, options, stream, kept)) {
            for (PageReadStore pages; (pages = reader.readNextFilteredRowGroup()) != null; ) {
                long first = pages.getRowIndexOffset().orElseThrow();
                pages.getRowIndexes()
                        .orElse(LongStream.range(0, pages.getRowCount()).iterator())
                        .forEachRemaining((long row) -> rows.add(first + row));
            }
            assertEquals(rows.size(), reader.getFilteredRecordCount());
        }
        return rows;
    }

    private static List<Long> idsOf(ParquetReader.Builder<GenericRecord> builder) throws IOException {
        List<Long> ids = new ArrayList<>();
        try (ParquetReader<GenericRecord> reader = builder.build()) {
            for (GenericRecord record; (record = reader.read()) != null; ) {
                assertEquals(record.get("id"), reader.getCurrentRowIndex());
                ids.add((Long) record.get("id"));
            }
        }
        return ids;
    }
}
