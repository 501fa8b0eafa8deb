package dev.pqskip;

import static dev.pqskip.TestFiles.LOGS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PrunerTest {
    private static final Predicate USER = Predicate.eq(Column.of("user_id"), Scalar.of(424242));
    private static final List<Integer> WITH_USER = List.of(2, 6);

    private final byte[] bytes = Files.readAllBytes(LOGS);

    @AutoClose
    private final Footer footer = Footer.read(RangeReader.of(bytes));

    @AutoClose
    private final Pruner pruner = Pruner.of(USER);

    PrunerTest() throws IOException {}

    static RangeReader failing(long size, IOException failure) {
        return new RangeReader() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public void readFully(long offset, byte[] destination) throws IOException {
                throw failure;
            }
        };
    }

    @Test
    void eachVerdictHasItsReason() throws IOException {
        Verdicts early = prune(Predicate.and(
                USER, Predicate.lt(Column.of("ts"), Scalar.of(Instant.parse("2025-01-01T04:00:00Z")))));
        assertEquals(8, early.rowGroupCount());
        assertEquals(List.of(2), early.kept());
        assertEquals(List.of(Reason.FILTER, Reason.MAY_MATCH, Reason.STATISTICS),
                List.of(early.reason(1), early.reason(2), early.reason(6)));
        assertEquals(List.of(), early.warnings());
        assertTrue(early.detail(6).isEmpty());

        assertEquals(Reason.NEVER_TRUE, prune(Predicate.eq(Column.of("ts"), Scalar.NULL)).reason(0));
        assertEquals(Reason.NO_FILTER, prune(Predicate.contains(Column.of("message"), "segfault")).reason(0));
        Verdicts missing = prune(Predicate.isNull(Column.of("région")));
        assertTrue(missing.keeps(0) && missing.detail(0).orElseThrow().contains("région"));
    }

    @Test
    void threadsShareAPruner() throws Exception {
        Callable<List<Integer>> prune = () -> pruner.prune(footer, RangeReader.of(bytes)).kept();
        for (Future<List<Integer>> kept : ForkJoinPool.commonPool().invokeAll(Stream.generate(() -> prune).limit(200).toList())) {
            assertEquals(WITH_USER, kept.get());
        }
    }

    @Test
    void theLoopTakesCopiedAndLentBytesAndOutlivesItsParents() throws IOException {
        try (FileChannel channel = FileChannel.open(LOGS); Decoder<Verdicts> decoder = pruner.decoder(footer)) {
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, bytes.length);
            footer.close();
            pruner.close();
            assertThrows(IllegalStateException.class, decoder::take);
            boolean lend = false;
            for (List<Range> ranges = decoder.decode(); !ranges.isEmpty(); ranges = decoder.decode()) {
                assertEquals(ranges, decoder.decode());
                for (Range range : ranges) {
                    ByteBuffer slice = mapped.slice((int) range.offset(), (int) range.length());
                    assertThrows(IllegalArgumentException.class, () -> decoder.lend(range, slice.slice(0, 1)));
                    lend = !lend;
                    if (lend) {
                        decoder.lend(range, slice);
                    } else {
                        decoder.push(range, slice);
                    }
                }
            }
            assertEquals(WITH_USER, decoder.take().kept());
            assertThrows(IllegalStateException.class, decoder::take);
            assertThrows(IllegalStateException.class, () -> decoder.push(new Range(0, 0, 1), ByteBuffer.allocate(1)));
        }
    }

    @Test
    void optionsShapeTheRequests() {
        assertEquals(8, firstRound(ReadOptions.DEFAULT.withRequestCost(0)).size());
        assertEquals(1, firstRound(ReadOptions.DEFAULT.withRequestCost(1 << 20)).size());
        assertEquals(1, firstRound(ReadOptions.DEFAULT.withRequestCost(0).withMaxBytesInFlight(1)).size());
        try (Decoder<Footer> decoder = Footer.decoder(1000, ReadOptions.DEFAULT.withFooterGuess(100))) {
            assertEquals(List.of(new Range(0, 900, 100)), decoder.decode());
            assertThrows(IndexOutOfBoundsException.class, () -> decoder.fail(new Range(1, 0, 1), "no such source"));
            decoder.fail(new Range(0, 900, 100), "😀 is down");
            PqskipException failure = assertThrows(PqskipException.class, decoder::decode);
            assertTrue(failure.kind() == PqskipException.Kind.READ_FAILED && failure.getMessage().contains("😀 is down"));
        }
    }

    @Test
    void aFailedOrShortReadKeepsWhatRestedOnIt() throws IOException {
        Verdicts timedOut = pruner.prune(footer, failing(bytes.length, new SocketTimeoutException("too slow")));
        assertEquals(8, timedOut.kept().size());
        assertEquals(Reason.READ_FAILED, timedOut.reason(0));
        assertTrue(timedOut.warnings().get(0).contains("too slow"));
        assertEquals(8, pruner.prune(footer, RangeReader.of(new byte[10])).kept().size());
        assertThrows(NoSuchFileException.class, () -> pruner.prune(Path.of("absent.parquet")));
    }

    @Test
    void aDamagedFilterKeepsItsRowGroup() throws IOException {
        bytes[(int) footer.chunk(4, 2).filterOffset().orElseThrow()] = 0;
        Verdicts verdicts = pruner.prune(footer, RangeReader.of(bytes));
        assertEquals(List.of(2, 4, 6), verdicts.kept());
        assertEquals(Reason.FILTER_DAMAGED, verdicts.reason(4));
    }

    @Test
    void anInterruptStopsThePrune() throws IOException {
        IOException cancelled = new InterruptedIOException();
        assertSame(cancelled, assertThrows(IOException.class, () -> pruner.prune(footer, failing(bytes.length, cancelled))));
        try (FileChannel channel = FileChannel.open(LOGS)) {
            Thread.currentThread().interrupt();
            assertThrows(ClosedByInterruptException.class, () -> pruner.prune(footer, RangeReader.of(channel)));
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    private Verdicts prune(Predicate predicate) throws IOException {
        try (Pruner other = Pruner.of(predicate)) {
            return other.prune(LOGS);
        }
    }

    private List<Range> firstRound(ReadOptions options) {
        try (Pruner shaped = Pruner.of(USER, options); Decoder<Verdicts> decoder = shaped.decoder(footer)) {
            return decoder.decode();
        }
    }
}
