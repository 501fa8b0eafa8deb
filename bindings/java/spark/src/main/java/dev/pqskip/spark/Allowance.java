package dev.pqskip.spark;

import dev.pqskip.Decoder;
import dev.pqskip.Range;
import dev.pqskip.ReadOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * How much pqskip may read on top of what Spark would: a small share of that, and whatever it has saved. So a query
 * that it cannot help costs little more. It is for one thread.
 */
final class Allowance {
    private static final int SHARE_DIVISOR = 25;
    /** Merging may waste this part of the allowance on one gap. */
    private static final int GAP_DIVISOR = 64;

    interface Sources {
        /** Reads each range for the decoder. */
        void answer(Decoder<?> decoder, List<Range> ranges) throws IOException;
    }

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

    /** Options that merge reads as far as the allowance affords, and at most across {@code requestCost}. */
    ReadOptions options(long requestCost) {
        return ReadOptions.DEFAULT.withRequestCost(Math.min(requestCost, bytes / GAP_DIVISOR));
    }

    /** Runs a decoder and closes it. It gives up before a round of reads that the allowance does not cover. */
    <T> Optional<T> run(Decoder<T> decoder, Sources sources) throws IOException {
        try (decoder) {
            for (List<Range> ranges = decoder.decode(); !ranges.isEmpty(); ranges = decoder.decode()) {
                long cost = ranges.stream().mapToLong(Range::length).sum();
                if (cost > bytes) {
                    return Optional.empty();
                }
                bytes -= cost;
                sources.answer(decoder, ranges);
            }
            return Optional.of(decoder.take());
        }
    }
}
