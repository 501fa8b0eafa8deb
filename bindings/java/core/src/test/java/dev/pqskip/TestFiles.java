package dev.pqskip;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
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

    /** Rewrites the footer of a file without dictionaries as some writers do, who put an offset of 0 for "none". */
    public static Path zeroDictionaryOffsets(Path file) throws IOException {
        return editChunks(file, chunk -> chunk.meta_data.setDictionary_page_offset(0));
    }

    /** Rewrites a footer as pyarrow and DuckDB write theirs, with no page index. */
    public static Path withoutPageIndex(Path file) throws IOException {
        return editChunks(file, chunk -> {
            chunk.unsetOffset_index_offset();
            chunk.unsetOffset_index_length();
            chunk.unsetColumn_index_offset();
            chunk.unsetColumn_index_length();
        });
    }

    private static Path editChunks(Path file, Consumer<ColumnChunk> edit) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int start = bytes.length - 8 - ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(bytes.length - 8);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, bytes.length - start));
        footer.row_groups.forEach(group -> group.columns.forEach(edit));

        ByteArrayOutputStream edited = new ByteArrayOutputStream();
        edited.write(bytes, 0, start);
        Util.writeFileMetaData(footer, edited);
        edited.write(ByteBuffer.allocate(4).order(LITTLE_ENDIAN).putInt(edited.size() - start).array());
        edited.write(bytes, bytes.length - 4, 4);
        return Files.write(file, edited.toByteArray());
    }

    /** Files that are not part of the project, in a folder of $PQSKIP_TEST_DATA. Without it, the test is skipped. */
    public static List<Path> outside(String folder) throws IOException {
        String root = System.getenv("PQSKIP_TEST_DATA");
        assumeTrue(root != null, "needs other writers' files in $PQSKIP_TEST_DATA");
        try (Stream<Path> files = Files.list(ROOT.resolve(root).resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
        }
    }

    /** What arrives when Flink, Trino or Spark sends a value to a worker. */
    @SuppressWarnings("unchecked")
    public static <T extends Serializable> T serializedCopy(T value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    /** Reads a file into memory. */
    public static RangeReader reader(Path file) throws IOException {
        return RangeReader.of(Files.readAllBytes(file));
    }
}
