package dev.pqskip;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/**
 * Makes a result from bytes that you read for it, for hosts that do their own, perhaps concurrent, I/O.
 *
 * <p>Call {@link #decode}, answer each range with {@link #push}, {@link #lend} or {@link #fail}, and repeat until it
 * needs none; then {@link #take} the result. Any thread may answer a range. One that gives a series of results goes on
 * like that until it needs nothing and {@link #hasResult} is false.
 *
 * @param <T> the result
 */
public final class Decoder<T> extends Handle {
    /** A longer range is read in pieces, since it may not fit an array. */
    private static final int PIECE_BYTES = 128 << 20;

    private final LongFunction<T> take;
    private volatile boolean hasResult;

    Decoder(long address, LongFunction<T> take) {
        super(address, Native::decoderFree);
        this.take = take;
    }

    /**
     * Goes as far as the pushed bytes allow, and gives every range that is known to be needed, sorted and disjoint.
     * Asking again before a push gives the same ranges. Once it has thrown, the decoder throws only that.
     */
    public List<Range> decode() {
        long[] cells = update(Native::decoderDecode);
        hasResult = cells != null && cells.length == 0;
        if (cells == null) {
            return List.of();
        }
        List<Range> ranges = new ArrayList<>(cells.length / 3);
        for (int i = 0; i < cells.length; i += 3) {
            ranges.add(new Range(cells[i], cells[i + 1], cells[i + 2]));
        }
        return ranges;
    }

    /**
     * Copies the buffer's remaining bytes as those of {@code range}, and leaves its position. Bytes may come in
     * advance, larger than asked, or in adjacent pieces. A length that differs from the range's is refused, and a
     * refused push changes nothing.
     */
    public void push(Range range, ByteBuffer bytes) {
        push(range, Loan.copying(bytes));
    }

    /**
     * As {@link #push}, but reads a direct buffer in place. Its memory must stay valid and unchanged until this
     * decoder is closed, and until its result is too, if that is a filter. It is never written.
     */
    public void lend(Range range, ByteBuffer direct) {
        push(range, Loan.lending(direct));
    }

    /**
     * Reports that a range cannot be read. A prune keeps whatever rested on it, and quotes {@code reason} in a
     * warning; a decoder that cannot do without it throws from {@link #decode}.
     */
    public void fail(Range range, String reason) {
        write(decoder ->
                Native.decoderFail(decoder, range.source(), range.offset(), range.length(), Convert.utf8(reason)));
    }

    /** Whether the last {@link #decode} made a result. */
    public boolean hasResult() {
        return hasResult;
    }

    /** The result, once {@link #decode} needs nothing more. It is given once, and outlives the decoder. */
    public T take() {
        return update(take);
    }

    /**
     * Runs the loop to its end, one range at a time, and closes the decoder.
     *
     * @param sources a reader for each source, in order
     * @throws IOException if the result cannot do without a range that failed, or if the thread was interrupted
     */
    public T run(RangeReader... sources) throws IOException {
        return runWith(Sources.of(sources));
    }

    /** Positioned reads of whatever a decoder asks for. */
    @FunctionalInterface
    public interface Sources {
        /** Fills all of {@code destination} with the bytes from {@code offset} of a source, or throws. */
        void readFully(long source, long offset, byte[] destination) throws IOException;

        /** A reader for each source, in order. */
        static Sources of(RangeReader... readers) {
            return (source, offset, destination) -> readers[Math.toIntExact(source)].readFully(offset, destination);
        }
    }

    /**
     * Takes the results of a series.
     *
     * @param <T> a result
     */
    @FunctionalInterface
    public interface Results<T> {
        /** Takes one. An exception ends the run. */
        void accept(T result) throws IOException;
    }

    /** As {@link #run(RangeReader...)}, for any number of sources. */
    public T runWith(Sources sources) throws IOException {
        List<T> results = new ArrayList<>();
        runEach(sources, results::add);
        if (results.size() != 1) {
            throw new IllegalStateException("the decoder gave " + results.size() + " results, and not one");
        }
        return results.get(0);
    }

    /** The same for a decoder that gives a series of results. */
    public void runEach(Sources sources, Results<T> results) throws IOException {
        IOException failure = null;
        try {
            for (List<Range> ranges = decode(); !ranges.isEmpty() || hasResult; ranges = decode()) {
                if (hasResult) {
                    results.accept(take());
                }
                for (Range range : ranges) {
                    try {
                        answer(range, sources);
                    } catch (IOException e) {
                        failure = unlessInterrupted(e);
                        fail(range, e.toString());
                    }
                }
            }
        } catch (PqskipException e) {
            if (e.kind() == PqskipException.Kind.READ_FAILED && failure != null) {
                throw failure;
            }
            throw e;
        } finally {
            close();
        }
    }

    /** Reads one range and pushes it. If this throws, {@link #fail} the range or give up. */
    public void answer(Range range, Sources sources) throws IOException {
        for (long done = 0; done < range.length(); done += PIECE_BYTES) {
            byte[] bytes = new byte[(int) Math.min(range.length() - done, PIECE_BYTES)];
            sources.readFully(range.source(), range.offset() + done, bytes);
            push(new Range(range.source(), range.offset() + done, bytes.length), ByteBuffer.wrap(bytes));
        }
    }

    private void push(Range range, Loan bytes) {
        write(decoder -> Native.decoderPush(decoder, range.source(), range.offset(), range.length(),
                bytes.source(), bytes.mode(), bytes.offset(), bytes.length()));
    }

    /** A cancelled task must stop, and not go on to keep everything. */
    static IOException unlessInterrupted(IOException e) throws IOException {
        boolean isInterrupt = e instanceof InterruptedIOException && !(e instanceof SocketTimeoutException);
        if (isInterrupt || Thread.currentThread().isInterrupted()) {
            throw e;
        }
        return e;
    }
}
