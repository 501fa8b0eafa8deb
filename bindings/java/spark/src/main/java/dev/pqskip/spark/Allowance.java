package dev.pqskip.spark;

import dev.pqskip.Decoder;
import dev.pqskip.Range;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * How much pqskip may read on top of what Spark would: a small share of that, and whatever it has saved. So a query
 * that it cannot help costs little more. It is for one thread.
 */
final class Allowance {
    private static final int SHARE_DIVISOR = 25;
    /** Merging may waste this part of the allowance on one gap. */
    private static final int GAP_DIVISOR = 64;

    private long bytes;

    /** The {@code advance} lets small files be pruned at all. */
    Allowance(long advance) {
        this.bytes = advance;
    }

    void addShareOf(long sparksBytes) {
        bytes += sparksBytes / SHARE_DIVISOR;
    }

    void addSaving(long savedBytes) {
        bytes += Math.max(savedBytes, 0);
    }

    /** The widest gap that reads may be merged across, up to {@code requestCost}. */
    long affordableGap(long requestCost) {
        return Math.min(requestCost, bytes / GAP_DIVISOR);
    }

    /** Gives a decoder's results, and closes it. It stops before a round of reads that the allowance does not cover. */
    <T> List<T> run(Decoder<T> decoder, Decoder.Sources sources, Executor readers) {
        List<T> results = new ArrayList<>();
        try (decoder) {
            for (List<Range> ranges = decoder.decode(); !ranges.isEmpty() || decoder.hasResult(); ranges = decoder.decode()) {
                long cost = ranges.stream().mapToLong(Range::length).sum();
                if (cost > bytes) {
                    break;
                }
                bytes -= cost;
                if (decoder.hasResult()) {
                    results.add(decoder.take());
                }
                var reads = ranges.stream().map(range -> CompletableFuture.runAsync(() -> read(decoder, range, sources), readers));
                CompletableFuture.allOf(reads.toArray(CompletableFuture<?>[]::new)).join();
            }
        }
        return results;
    }

    /** What rests on a failed read is kept, with a warning. */
    private static void read(Decoder<?> decoder, Range range, Decoder.Sources sources) {
        try {
            decoder.answer(range, sources);
        } catch (IOException e) {
            decoder.fail(range, e.toString());
        }
    }
}
