package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;

/** The pom makes the whole heap resident, so what grows is native memory. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "reads /proc")
class MemoryTest {
    /** Room for the JVM's own noise. A million of the smallest allocations are eight times as much. */
    private static final long SLACK_KIB = 4 << 10;

    @Test
    void aMillionFiltersLeaveMemoryFlat() throws Throwable {
        ByteBuffer lent = ByteBuffer.allocateDirect(64);
        BinaryValues value = BinaryValues.ofStrings("value");
        assertFlat(1_000_000, () -> {
            try (BloomFilter filter = BloomFilter.fromBitsetInPlace(lent)) {
                filter.insertBinaries(value);
            }
        });
    }

    /** A million of these take minutes: pass -Dpqskip.test.cycles=1000000 for that. */
    @Test
    void soDoWholeQueries() throws Throwable {
        RangeReader file = TestFiles.reader(TestFiles.LOGS);
        Store store = (name, offset, destination) -> file.readFully(offset, destination);
        List<ListedFile> listing = List.of(new ListedFile("logs", file.size(), FileTags.ofMtime(1), Optional.empty()));
        ReadOptions options = ReadOptions.DEFAULT.withFooterGuess(8);
        Predicate predicate = Predicate.and(
                Predicate.in(Column.of("user_id"), 1, 424242),
                Predicate.gt(Column.of("trace_id"), Scalar.of("0")),
                Predicate.hasToken(Column.of("message"), "segfault"));
        assertFlat(Integer.getInteger("pqskip.test.cycles", 10_000), () -> {
            try (Pruner pruner = Pruner.of(predicate, options);
                    Dataset dataset = Dataset.open(listing, store, new byte[0], options);
                    Footer footer = dataset.footer(0);
                    IndexBuilder builder = IndexBuilder.of(footer, FileTags.NONE);
                    TokenFilter tokens = TokenFilter.withCapacity(10, 0.01)) {
                assertEquals(List.of(2, 6), pruner.prune(dataset, store).file(0).orElseThrow().kept());
                builder.addColumn(2, IndexKind.BLOOM, 0.01);
                try (ChunkBuilder chunk = builder.openChunk(0, 2)) {
                    assertThrows(IllegalStateException.class, chunk::commit);
                }
                Index.read(RangeReader.of(builder.finish())).close();
                TokenFilter.decode(ByteBuffer.wrap(tokens.encode())).close();
            }
        });
    }

    private static void assertFlat(int cycles, Executable cycle) throws Throwable {
        repeat(cycles / 5, cycle);
        long before = residentKib();
        repeat(cycles, cycle);
        long growth = residentKib() - before;
        System.out.println(cycles + " cycles changed resident memory by " + growth + " KiB");
        assertTrue(growth < SLACK_KIB);
    }

    private static void repeat(int cycles, Executable cycle) throws Throwable {
        for (int i = 0; i < cycles; i++) {
            cycle.execute();
        }
    }

    private static long residentKib() throws IOException {
        List<String> status = Files.readAllLines(Path.of("/proc/self/status"));
        String line = status.stream().filter(field -> field.startsWith("VmRSS:")).findFirst().orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }
}
