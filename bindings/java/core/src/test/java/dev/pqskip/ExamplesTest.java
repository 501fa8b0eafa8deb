package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What docs/java.md shows and tells of this module. samples/README.md says where the values are. */
class ExamplesTest {
    private final Path path = TestFiles.LOGS;

    private final Predicate predicate = Predicate.and(
            Predicate.in(Column.of("user_id"), 7, 424242),
            Predicate.lt(Column.of("ts"), Scalar.of(Instant.parse("2025-01-01T04:00:00Z"))));

    @Test
    void aRangeReaderServesAnyStore() throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            RangeReader file = RangeReader.of(channel);
            try (Footer footer = Footer.read(file); Pruner pruner = Pruner.of(predicate)) {
                Verdicts verdicts = pruner.decoder(footer, Request.ALL).run(file);
                assertEquals(RowSet.of(400, 600), verdicts.rows());
                assertEquals(Reason.STATISTICS, verdicts.reason(6));
            }
        }
    }

    @Test
    void aHostMayRunTheLoopItself() throws IOException {
        try (Footer footer = Footer.read(TestFiles.reader(path)); Pruner pruner = Pruner.of(predicate)) {
            try (Decoder<Verdicts> decoder = pruner.decoder(footer)) {
                for (List<Range> ranges = decoder.decode(); !ranges.isEmpty(); ranges = decoder.decode()) {
                    ranges.parallelStream().forEach(range -> {
                        try {
                            decoder.push(range, fetch(range));
                        } catch (IOException e) {
                            decoder.fail(range, e.toString());
                        }
                    });
                }
                assertEquals(List.of(2), decoder.take().kept());
            }
        }
    }

    private ByteBuffer fetch(Range range) throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(path), (int) range.offset(), (int) range.length());
    }

    @Test
    void aDatasetPrunesManyFiles() throws IOException {
        byte[] cache = {};
        for (boolean isWarm : new boolean[] {false, true}) {
            List<ListedFile> files = List.of(ListedFile.of(path));
            try (Dataset dataset = Dataset.open(files, Store.LOCAL, cache, ReadOptions.DEFAULT);
                    Pruner pruner = Pruner.of(predicate)) {
                List<Integer> toOpen = pruner.prune(dataset, Store.LOCAL).keptFiles();
                cache = dataset.encodeCache();

                assertEquals(List.of(0), toOpen);
                assertEquals(isWarm, dataset.isFromCache(0));
            }
        }
    }

    @Test
    void aFilterChecksABatch() {
        long[] keys = {1, 2, 3};
        long[] probes = {2, 4};
        try (BloomFilter filter = BloomFilter.withCapacity(100_000, 0.01)) {
            filter.insertLongs(keys, 0, keys.length);
            filter.insertBinaries(BinaryValues.ofStrings("ada", "grace"));
            BitSet mayBePresent = filter.mayContainLongs(probes, 0, probes.length);

            assertEquals(List.of(0), mayBePresent.stream().boxed().toList());
            assertTrue(filter.mayContainString("grace"));
            assertFalse(filter.mayContainString("alan"));
        }
    }
}
