package example;

import static org.apache.parquet.filter2.predicate.FilterApi.binaryColumn;

import dev.pqskip.BinaryValues;
import dev.pqskip.BloomFilter;
import dev.pqskip.Column;
import dev.pqskip.Dataset;
import dev.pqskip.Decoder;
import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.Index;
import dev.pqskip.IndexBuilder;
import dev.pqskip.IndexKind;
import dev.pqskip.ListedFile;
import dev.pqskip.Pins;
import dev.pqskip.PqskipException;
import dev.pqskip.Predicate;
import dev.pqskip.Pruner;
import dev.pqskip.Range;
import dev.pqskip.RangeReader;
import dev.pqskip.ReadOptions;
import dev.pqskip.Reason;
import dev.pqskip.Scalar;
import dev.pqskip.Store;
import dev.pqskip.TokenFilter;
import dev.pqskip.Verdicts;
import dev.pqskip.parquet.IndexColumn;
import dev.pqskip.parquet.IndexFeeder;
import dev.pqskip.parquet.ParquetPruner;
import dev.pqskip.parquet.Sidecars;
import dev.pqskip.parquet.TextFilters;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.LocalInputFile;

/**
 * A program that follows the manual of release 1.0. Every later release must compile and run it, so never change it.
 * Its arguments are samples/logs.parquet and a folder to write in.
 */
public final class Host {
    private static final Predicate USER = Predicate.in(Column.of("user_id"), 7, 424242);
    private static final Predicate WORD = Predicate.like(Column.of("message"), "%segfault%");

    private Host() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createTempDirectory(Path.of(arguments[1]), "host").toAbsolutePath();
        Path file = Files.copy(Path.of(arguments[0]), folder.resolve("logs.parquet"));
        pruneAFile(file);
        runTheLoop(Files.readAllBytes(file));
        pruneADataset(file);
        buildASidecar(file);
        readWithParquetJava(file);
        useFilters();
        meetAnError();
        System.out.println("A program of release 1.0 ran on " + Pruner.class.getPackageName());
    }

    private static void pruneAFile(Path file) throws IOException {
        Predicate early = Predicate.lt(Column.of("ts"), Scalar.of(Instant.parse("2025-01-01T04:00:00Z")));
        try (Pruner pruner = Pruner.of(Predicate.and(USER, early), ReadOptions.DEFAULT.withRequestCost(1 << 20))) {
            Verdicts verdicts = pruner.prune(file);
            expect(List.of(2), verdicts.kept());
            expect(List.of(Reason.FILTER, Reason.STATISTICS), List.of(verdicts.reason(0), verdicts.reason(6)));
            expect(List.of(), verdicts.warnings());
        }
    }

    private static void runTheLoop(byte[] file) throws IOException {
        try (Footer footer = Footer.read(RangeReader.of(file));
                Pruner pruner = Pruner.of(USER);
                Decoder<Verdicts> decoder = pruner.decoder(footer)) {
            for (List<Range> ranges = decoder.decode(); !ranges.isEmpty(); ranges = decoder.decode()) {
                ranges.forEach(range ->
                        decoder.push(range, ByteBuffer.wrap(file, (int) range.offset(), (int) range.length())));
            }
            expect(List.of(2, 6), decoder.take().kept());
        }
    }

    private static void pruneADataset(Path file) throws IOException {
        byte[] cache = {};
        for (int run = 0; run < 2; run++) {
            try (Dataset dataset = Dataset.open(List.of(ListedFile.of(file)), Store.LOCAL, cache, ReadOptions.DEFAULT);
                    Pruner pruner = Pruner.of(USER)) {
                expect(1600L, dataset.rowCount());
                expect(List.of(0), pruner.prune(dataset, Store.LOCAL).keptFiles());
                cache = dataset.encodeCache();
            }
        }
    }

    private static void buildASidecar(Path file) throws IOException {
        RangeReader bytes = RangeReader.of(Files.readAllBytes(file));
        FileTags tags = FileTags.ofMtime(1).withEtag("first");
        try (Footer footer = Footer.read(bytes);
                IndexBuilder builder = IndexBuilder.of(footer, tags);
                ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file));
                Pruner pruner = Pruner.of(WORD)) {
            int leaf = footer.findLeaf(Column.of("message")).orElseThrow().index();
            builder.addColumn(leaf, IndexKind.SUBSTRINGS, IndexBuilder.DEFAULT_FPP);
            IndexFeeder.feed(reader, footer, leaf, builder);
            RangeReader sidecar = RangeReader.of(builder.finish());
            expect(List.of(3), pruner.prune(footer, bytes, sidecar, tags).kept());
            try (Index index = Index.read(sidecar)) {
                expect(Column.of("message"), index.entries().get(0).column());
                expect(true, index.staleness(footer, tags.withEtag("second")).isPresent());
            }
        }
    }

    private static void readWithParquetJava(Path file) throws IOException {
        var path = new org.apache.hadoop.fs.Path(file.toUri());
        var conf = new Configuration();
        var wanted = List.of(IndexColumn.of(Column.of("message"), IndexKind.SUBSTRINGS));
        expect(Sidecars.Outcome.WRITTEN, Sidecars.BESIDE_FILES.update(path, conf, wanted).outcome());
        try (ParquetPruner pruner = ParquetPruner.of(TextFilters.containsText(binaryColumn("message"), "segfault"));
                ParquetFileReader reader =
                        pruner.open(HadoopInputFile.fromPath(path, conf), ParquetReadOptions.builder().build())) {
            expect(600L, reader.readNextRowGroup().getRowIndexOffset().orElseThrow());
            expect(1, reader.getRowGroups().size());
        }
        try (Pruner pruner = Pruner.of(WORD)) {
            expect(List.of(3), pruner.prune(file).kept());
        }
    }

    private static void useFilters() {
        try (BloomFilter filter = BloomFilter.withCapacity(100_000, 0.01);
                TokenFilter tokens = TokenFilter.withCapacity(1000, 0.001)) {
            filter.insertLongs(new long[] {1, 2, 3}, 0, 3);
            filter.insertBinaries(BinaryValues.ofStrings("ada", "grace"));
            expect("{0}", filter.mayContainLongs(new long[] {2, 4}, 0, 2).toString());
            expect(true, filter.mayContainString("grace"));
            tokens.addText("kernel reported segfault");
            expect(true, tokens.mayContainLiteral("reported", Pins.BOTH));
            expect(false, tokens.mayContainLiteral("absent", Pins.BOTH));
        }
    }

    private static void meetAnError() throws IOException {
        try {
            Footer.read(RangeReader.of(new byte[100])).close();
            throw new AssertionError("zeros were taken for Parquet");
        } catch (PqskipException e) {
            expect(PqskipException.Kind.CORRUPT, e.kind());
        }
    }

    private static void expect(Object expected, Object found) {
        if (!expected.equals(found)) {
            throw new AssertionError("expected " + expected + ", found " + found);
        }
    }
}
