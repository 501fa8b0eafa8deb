package dev.pqskip;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;

/** The files that tests read. The other modules get this class from the test jar. */
public final class TestFiles {
    private static final Path ROOT = Path.of(System.getProperty("pqskip.root")).normalize();

    /** samples/README.md says what it holds. */
    public static final Path LOGS = ROOT.resolve("samples/logs.parquet");

    public static final int ROWS_PER_GROUP = 100;

    private TestFiles() {}

    /** Writes {@code groups} row groups with parquet-java, each column with a bloom filter. */
    public static Path write(Path file, MessageType schema, int groups, ObjIntConsumer<Group> fillRow)
            throws IOException {
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withDictionaryEncoding(false)
                .withBloomFilterEnabled(true)
                .withMaxBloomFilterBytes(2048)
                .withRowGroupRowCountLimit(ROWS_PER_GROUP)
                .build()) {
            for (int row = 0; row < groups * ROWS_PER_GROUP; row++) {
                Group group = new SimpleGroup(schema);
                fillRow.accept(group, row);
                writer.write(group);
            }
        }
        return file;
    }

    /** The Parquet files in a folder of ../shared. Without that, the test is reported as skipped. */
    public static List<Path> shared(String folder) throws IOException {
        Path path = ROOT.resolve("../shared").resolve(folder);
        assumeTrue(Files.isDirectory(path), "needs ../shared/" + folder);
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
        }
    }

    /** Reads a file into memory. */
    public static RangeReader reader(Path file) throws IOException {
        return RangeReader.of(Files.readAllBytes(file));
    }
}
