package dev.pqskip.parquet;

import static dev.pqskip.parquet.Sidecars.BESIDE_FILES;
import static dev.pqskip.parquet.Sidecars.Outcome.CURRENT;
import static dev.pqskip.parquet.Sidecars.Outcome.NO_COLUMNS;
import static dev.pqskip.parquet.Sidecars.Outcome.WRITTEN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.pqskip.Column;
import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.Index;
import dev.pqskip.IndexBuilder;
import dev.pqskip.IndexKind;
import dev.pqskip.Predicate;
import dev.pqskip.Pruner;
import dev.pqskip.RangeReader;
import dev.pqskip.Scalar;
import dev.pqskip.TestFiles;
import dev.pqskip.Verdicts;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.security.AccessControlException;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.crypto.FileDecryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SidecarsTest {
    private static final IndexColumn KEY = IndexColumn.of(Column.of("key"), IndexKind.BLOOM);
    private static final Configuration CONF = new Configuration(Fixture.CONF);

    private java.nio.file.Path local;
    private Path path;

    /** Local files, as an object store shows them: with ETags, and with no rename onto a file. */
    public static final class Store extends RawLocalFileSystem {
        static Supplier<String> etags;
        static boolean hidesSidecars;

        @Override
        public URI getUri() {
            return URI.create("store:///");
        }

        @Override
        public synchronized boolean rename(Path from, Path to) throws IOException {
            return !exists(to) && super.rename(from, to);
        }

        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            if (hidesSidecars && path.getName().endsWith(".pqskip")) {
                throw new AccessControlException("denied");
            }
            FileStatus status = super.getFileStatus(path);
            class Tagged extends FileStatus implements EtagSource {
                private static final long serialVersionUID = 1;
                private final String etag = etags.get();

                Tagged() {
                    super(status.getLen(), status.isDirectory(), 1, 1, status.getModificationTime(), status.getPath());
                }

                @Override
                public String getEtag() {
                    return etag;
                }
            }
            return new Tagged();
        }
    }

    @BeforeEach
    void write(@TempDir java.nio.file.Path scratch) throws IOException {
        local = scratch.resolve("events.parquet");
        path = new Path("store", null, Fixture.write(local, writer -> writer).toUri().getPath());
        CONF.setClass("fs.store.impl", Store.class, FileSystem.class);
        Store.etags = () -> "v1";
        Store.hidesSidecars = false;
    }

    private Sidecars.Outcome update(IndexColumn... columns) throws IOException {
        return BESIDE_FILES.update(path, CONF, List.of(columns)).outcome();
    }

    private Verdicts lookUp(Sidecars sidecars) throws IOException {
        try (Pruner pruner = Pruner.of(Predicate.eq(Column.of("key"), Scalar.of(Fixture.keyOf(170))));
                HadoopFile file = HadoopFile.at(path, CONF);
                Footer footer = Footer.read(file)) {
            return sidecars.prune(pruner, footer, file);
        }
    }

    private List<String> entries() throws IOException {
        try (Index index = Index.read(RangeReader.of(Files.readAllBytes(Index.sidecarPath(local))))) {
            return index.entries().stream().map(e -> e.column().path() + " " + e.kind() + " " + e.fpp()).toList();
        }
    }

    @Test
    void columnsAndTheirRatesAreKept() throws IOException {
        assertEquals(WRITTEN, update(KEY.withFpp(0.01)));
        assertEquals(CURRENT, update(KEY));
        assertEquals(WRITTEN, update(IndexColumn.of(Column.of("message"), IndexKind.TOKENS)));
        assertEquals(List.of("[key] BLOOM 0.01", "[message] TOKENS " + IndexKind.TOKENS.defaultFpp()), entries());
        assertEquals(WRITTEN, update(KEY.withFpp(0.05)));
        assertEquals(List.of("[key] BLOOM 0.05", "[message] TOKENS " + IndexKind.TOKENS.defaultFpp()), entries());
    }

    @Test
    void aMissingColumnIsNamedAndAWrongOneIsRefused() throws IOException {
        List<IndexColumn> absent = List.of(IndexColumn.of(Column.of("absent"), IndexKind.BLOOM));
        assertEquals(new Sidecars.Update(NO_COLUMNS, absent), BESIDE_FILES.update(path, CONF, absent));
        assertThrows(IllegalArgumentException.class, () -> update(IndexColumn.of(Column.of("key"), IndexKind.TOKENS)));
        assertThrows(IllegalArgumentException.class, () -> KEY.withFpp(Double.NaN));
        assertFalse(Files.exists(Index.sidecarPath(local)));
    }

    @Test
    void theEtagDecidesWhetherASidecarIsCurrent() throws IOException {
        update(KEY);
        Files.setLastModifiedTime(local, FileTime.fromMillis(0));
        assertEquals(List.of(3), lookUp(BESIDE_FILES).kept());

        Store.etags = () -> "v2";
        assertTrue(lookUp(BESIDE_FILES).warnings().get(0).contains("stale"));
        assertEquals(List.of(3), lookUp(BESIDE_FILES.ignoringTags()).kept());
        assertEquals(WRITTEN, update());
        assertEquals(List.of(3), lookUp(BESIDE_FILES).kept());
    }

    @Test
    void nothingIsWrittenForAFileThatChangesMeanwhile() {
        Store.etags = IntStream.iterate(0, i -> i + 1).mapToObj(String::valueOf).iterator()::next;
        assertTrue(assertThrows(IOException.class, () -> update(KEY)).getMessage().contains("changed"));
        assertFalse(Files.exists(Index.sidecarPath(local)));
    }

    @Test
    void aSidecarThatCannotBeOpenedIsAWarning() throws IOException {
        update(KEY);
        Store.hidesSidecars = true;
        Verdicts verdicts = lookUp(BESIDE_FILES);
        assertEquals(List.of(0, 1, 3, 4, 5), verdicts.kept());
        assertTrue(verdicts.warnings().get(0).contains("denied"));
    }

    @Test
    void writersOfOneSidecarAllSucceedAndLeaveNoDraft() throws Exception {
        var threads = Executors.newFixedThreadPool(4);
        List<Callable<Sidecars.Outcome>> updates = IntStream.rangeClosed(1, 24)
                .<Callable<Sidecars.Outcome>>mapToObj(i -> () -> update(KEY.withFpp(i / 1e5)))
                .toList();
        for (var outcome : threads.invokeAll(updates)) {
            assertEquals(WRITTEN, outcome.get());
        }
        threads.shutdown();
        assertEquals(List.of(3), lookUp(BESIDE_FILES).kept());
        try (var files = Files.list(Index.sidecarPath(local).getParent())) {
            assertEquals(List.of(Index.sidecarPath(local)), files.toList());
        }
    }

    @Test
    void aReaderThatHasTheKeyCannotIndexAnEncryptedColumn() throws IOException {
        byte[] key = "sixteen key byte".getBytes(US_ASCII);
        Fixture.write(local, writer ->
                writer.withEncryption(FileEncryptionProperties.builder(key).withPlaintextFooter().build()));
        var decryption = FileDecryptionProperties.builder().withFooterKey(key).build();
        var options = ParquetReadOptions.builder().withDecryption(decryption).build();
        try (Footer footer = Footer.read(TestFiles.reader(local));
                IndexBuilder builder = IndexBuilder.of(footer, FileTags.NONE);
                ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(local), options)) {
            builder.addColumn(0, IndexKind.BLOOM, 0.01);
            var e = assertThrows(IllegalArgumentException.class, () -> IndexFeeder.feed(reader, footer, 0, builder));
            assertTrue(e.getMessage().contains("encrypted"));
        }
    }

    @Test
    void aReaderThatLacksRowGroupsCannotFeedAnIndex() throws IOException {
        var firstHalf = ParquetReadOptions.builder().withRange(0, Files.size(local) / 2).build();
        try (HadoopFile file = HadoopFile.at(path, CONF);
                Footer footer = Footer.read(file);
                IndexBuilder builder = IndexBuilder.of(footer, file.tags());
                ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(local), firstHalf)) {
            builder.addColumn(0, IndexKind.BLOOM, 0.01);
            assertThrows(IllegalArgumentException.class, () -> IndexFeeder.feed(reader, footer, 0, builder));
        }
    }
}
