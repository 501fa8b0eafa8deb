package dev.pqskip.parquet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.pqskip.Footer;
import dev.pqskip.IndexKind;
import dev.pqskip.LogicalType;
import dev.pqskip.ReadOptions;
import dev.pqskip.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random filters pass the same rows with pruning and without it, first by a file's own evidence, then by a sidecar. */
class SameRowsTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource({"PARQUET_1_0, true, false", "PARQUET_1_0, false, true", "PARQUET_2_0, false, false"})
    void onOurOwnFiles(WriterVersion version, boolean dictionary, boolean filters) throws IOException {
        var file = Fixture.write(scratch.resolve("events.parquet"), writer -> writer.withWriterVersion(version)
                .withDictionaryEncoding(dictionary)
                .withBloomFilterEnabled(filters)
                .withMaxBloomFilterBytes(1024));
        check(file, 8);
    }

    @Test
    void onFilesFromOtherWriters() throws IOException {
        for (Path file : TestFiles.outside("corpus/files")) {
            if (!file.toString().endsWith("_empty.parquet")) {
                check(new org.apache.hadoop.fs.Path(file.toRealPath().toUri()), Integer.getInteger("filters", 1));
            }
        }
    }

    private void check(org.apache.hadoop.fs.Path path, int filtersPerLeaf) throws IOException {
        InputFile indexed = HadoopInputFile.fromPath(path, Fixture.CONF);
        InputFile plain = new LocalInputFile(Path.of(path.toUri()));
        Sidecars sidecars = Sidecars.under(new org.apache.hadoop.fs.Path(scratch.resolve("index").toUri()));
        assertEquals(Sidecars.Outcome.WRITTEN, sidecars.update(path, Fixture.CONF, everyColumn(path)).outcome());

        long[] rowGroups = new long[3];
        for (RandomFilters.Case each : new RandomFilters(plain).cases(filtersPerLeaf)) {
            try (ParquetPruner pruner = ParquetPruner.of(each.filter(), sidecars, ReadOptions.DEFAULT)) {
                List<Scan> scans = List.of(
                        Scan.of(ParquetFileReader.open(plain, Scan.OPTIONS), each.filter(), each.fields()),
                        Scan.of(pruner.open(plain, Scan.OPTIONS), each.filter(), each.fields()),
                        Scan.of(pruner.open(indexed, Scan.OPTIONS), each.filter(), each.fields()));
                for (int i = 0; i < scans.size(); i++) {
                    assertEquals(scans.get(0).rows(), scans.get(i).rows(), () -> path + ": " + each.filter());
                    rowGroups[i] += scans.get(i).rowGroups();
                }
            }
        }
        boolean readsFewer = rowGroups[1] < rowGroups[0] && rowGroups[2] <= rowGroups[1];
        assertTrue(readsFewer, path + " unpruned, pruned and with a sidecar: " + Arrays.toString(rowGroups));
    }

    private static List<IndexColumn> everyColumn(org.apache.hadoop.fs.Path path) throws IOException {
        try (HadoopFile file = HadoopFile.at(path, Fixture.CONF);
                Footer footer = Footer.read(file)) {
            return IntStream.range(0, footer.leafCount())
                    .mapToObj(footer::leaf)
                    .filter(leaf -> leaf.type().logical() != LogicalType.OTHER)
                    .map(leaf -> IndexColumn.of(leaf.column(), IndexKind.BLOOM))
                    .toList();
        }
    }
}
