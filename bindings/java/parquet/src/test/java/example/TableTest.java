package example;

import static dev.pqskip.parquet.TextFilters.containsText;
import static org.apache.parquet.filter2.predicate.FilterApi.binaryColumn;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.pqskip.Column;
import dev.pqskip.Decoder;
import dev.pqskip.Evidence;
import dev.pqskip.FileSet;
import dev.pqskip.FileTags;
import dev.pqskip.FoundIndex;
import dev.pqskip.IndexChanges;
import dev.pqskip.IndexFinder;
import dev.pqskip.IndexKind;
import dev.pqskip.ListedFile;
import dev.pqskip.Predicate;
import dev.pqskip.Pruner;
import dev.pqskip.Request;
import dev.pqskip.RowSet;
import dev.pqskip.Store;
import dev.pqskip.TestFiles;
import dev.pqskip.parquet.ParquetPruner;
import dev.pqskip.parquet.TableIndexes;
import dev.pqskip.parquet.TableListing;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The host that docs/java.md shows, which sees only the public API. samples/README.md says where the word is. */
class TableTest {
    private static Configuration conf = new Configuration();
    private static java.nio.file.Path folder;

    @BeforeAll
    static void indexACopy(@TempDir java.nio.file.Path scratch) throws IOException {
        folder = scratch.resolve("logs");
        Path table = new Path(folder.toString());
        FileUtil.copy(TestFiles.LOGS.resolveSibling("table").toFile(), FileSystem.getLocal(conf), table, false, conf);

        IndexChanges columns = IndexChanges.NONE
                .add(Column.of("trace_id"), IndexKind.BLOOM)
                .add(Column.of("message"), IndexKind.SUBSTRINGS);
        TableIndexes.Update update = TableIndexes.BESIDE_TABLES.update(table, conf, columns);

        assertEquals(List.of(48L, List.of()), List.of(update.counts().read(), update.problems()));
    }

    @Test
    void aReaderGetsTheRows() throws IOException {
        Path table = new Path(folder.toString());
        List<GenericRecord> rows = new ArrayList<>();

        try (ParquetPruner pruner = ParquetPruner.of(containsText(binaryColumn("message"), "segfault"))) {
            for (FileStatus status : TableListing.of(table, conf).values()) {
                InputFile file = HadoopInputFile.fromStatus(status, conf);
                try (var reader = pruner.builder(file, AvroParquetReader::<GenericRecord>builder).build()) {
                    for (GenericRecord row; (row = reader.read()) != null; ) {
                        rows.add(row);
                    }
                }
            }
        }

        List<GenericRecord> expected = new ArrayList<>();
        for (FileStatus status : TableListing.of(table, conf).values()) {
            try (var reader = AvroParquetReader.<GenericRecord>builder(HadoopInputFile.fromStatus(status, conf)).build()) {
                for (GenericRecord row; (row = reader.read()) != null; ) {
                    expected.add(row);
                }
            }
        }
        expected.removeIf(row -> !row.get("message").toString().contains("segfault"));
        assertEquals(List.of(expected, 1), List.of(rows, rows.size()));
    }

    @Test
    void anEnginePlansWithoutOpeningAFile() throws IOException {
        List<String> names = List.copyOf(TableListing.of(new Path(folder.toString()), conf).keySet());
        List<FileSet.Entry> entries = new ArrayList<>();
        for (String name : names) {
            var file = folder.resolve(name);
            entries.add(FileSet.Entry.of(ListedFile.of(name, Files.size(file), FileTags.of(file))));
        }
        Predicate predicate = Predicate.like(Column.of("message"), "%segfault%");
        Decoder.Sources dataFiles = (source, offset, destination) -> {
            throw new AssertionError("a file was opened");
        };
        Map<String, RowSet> toRead = new HashMap<>();

        FoundIndex found = IndexFinder.local("").find(folder.toString()).orElseThrow();
        try (FileSet files = FileSet.of(entries, new byte[0], found.index(), false);
                Pruner pruner = Pruner.of(predicate)) {
            pruner.decoder(files, Request.ALL.evidence(Evidence.CONSTANTS, Evidence.INDEX)).runEach(
                    found.sources(Store.LOCAL, dataFiles),
                    answer -> toRead.put(names.get(answer.file()), answer.rows()));
        }

        toRead.values().removeIf(RowSet::isEmpty);
        assertEquals(Map.of("day=2025-01-01/01.parquet", RowSet.of(0, 500)), toRead);
    }
}
