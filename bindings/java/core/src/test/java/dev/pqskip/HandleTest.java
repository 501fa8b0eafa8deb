package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HandleTest {
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stopThreads() {
        threads.shutdown();
    }

    @Test
    void aClosedHandleThrowsAndIsFreedOnce() {
        AtomicInteger frees = new AtomicInteger();
        Handle counted = new Handle(7, address -> frees.incrementAndGet()) {};
        counted.close();
        counted.close();
        assertEquals(1, frees.get());

        BloomFilter closed = BloomFilter.ofSize(32);
        closed.close();
        assertEquals("the BloomFilter is closed",
                assertThrows(IllegalStateException.class, () -> closed.mayContainLong(1)).getMessage());
        assertThrows(IllegalStateException.class, () -> closed.insertLong(1));
        try (BloomFilter open = BloomFilter.ofSize(32)) {
            assertThrows(IllegalStateException.class, () -> open.union(closed));
            assertThrows(IllegalStateException.class, () -> closed.union(open));
        }
    }

    @Test
    void aForgottenHandleIsFreed() throws InterruptedException {
        CountDownLatch freed = new CountDownLatch(1);
        new Handle(7, address -> freed.countDown()) {};
        do {
            System.gc();
        } while (!freed.await(10, TimeUnit.MILLISECONDS));
    }

    /** A filter this large is unmapped when it is freed, so a call that outlived it would crash. */
    @Test
    void aCloseThatRacesCallsGivesRightAnswersAndThenAnException() throws InterruptedException {
        long[] values = LongStream.range(0, 2000).toArray();
        for (int round = 0; round < 10; round++) {
            BloomFilter filter = BloomFilter.ofSize(40 << 20);
            filter.insertLongs(values, 0, values.length);
            CountDownLatch running = new CountDownLatch(2);
            List<CompletableFuture<Void>> callers = List.of(
                    untilClosed(running, () -> filter.insertLongs(values, 0, values.length)),
                    untilClosed(running, () ->
                            assertEquals(values.length, filter.mayContainLongs(values, 0, values.length).cardinality())));
            running.await();
            CompletableFuture<Void> secondClose = CompletableFuture.runAsync(filter::close, threads);
            filter.close();
            secondClose.join();
            callers.forEach(CompletableFuture::join);
        }
    }

    @Test
    void writersThatShareFiltersLoseNothingAndDoNotDeadlock() {
        try (BloomFilter a = BloomFilter.ofSize(4096); BloomFilter b = BloomFilter.ofSize(4096)) {
            List<CompletableFuture<Void>> writers = IntStream.range(0, 4)
                    .mapToObj(thread -> CompletableFuture.runAsync(() -> {
                        for (long value = thread; value < 2000; value += 4) {
                            a.insertLong(value);
                            (thread % 2 == 0 ? a : b).union(thread % 2 == 0 ? b : a);
                        }
                    }, threads))
                    .toList();
            writers.forEach(CompletableFuture::join);
            assertTrue(LongStream.range(0, 2000).allMatch(a::mayContainLong));
        }
    }

    private CompletableFuture<Void> untilClosed(CountDownLatch running, Runnable call) {
        return CompletableFuture.runAsync(() -> assertThrows(IllegalStateException.class, () -> {
            running.countDown();
            while (true) {
                call.run();
            }
        }), threads);
    }
}
