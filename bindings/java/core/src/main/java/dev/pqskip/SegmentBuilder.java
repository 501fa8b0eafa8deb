package dev.pqskip;

import java.util.Optional;

/**
 * One attempt at a {@link Task}. Threads may read its files side by side.
 *
 * <p>For each file, feed the builder that {@link #fileDecoder} gives, and {@link #closeFile}. One that is not closed is
 * left to the next refresh. Then store what the {@link #writer} gives.
 */
public final class SegmentBuilder extends Handle {
    /** How much a builder may well hold before it spills. */
    public static final long SPILL_BYTES = 96 << 20;

    /**
     * Keys for your scratch file.
     *
     * @param offset where to write them
     * @param bytes the keys
     */
    public record Spill(long offset, byte[] bytes) {}

    /**
     * What the writer gives.
     *
     * @param bytes the segment's next bytes, or its report
     * @param isReport whether this is the last result, for {@link Refresh#complete} once the segment is stored
     */
    public record Piece(byte[] bytes, boolean isReport) {}

    private SegmentBuilder(long address) {
        super(address, Native::segmentFree);
    }

    /** Starts an attempt. */
    public static SegmentBuilder of(Task task) {
        return new SegmentBuilder(task.use(Native::segmentNew));
    }

    /** The name that the segment is to have in its index's folder. Each attempt has its own. */
    public String name() {
        return Convert.string(read(Native::segmentBuilderName));
    }

    /**
     * A decoder for the builder of one of the task's files, which is source 0. It is read only if it may be a copy of one
     * that was indexed.
     */
    public Decoder<IndexBuilder> fileDecoder(int file, Footer footer, ReadOptions options) {
        Convert.unsigned(file, "the file's place");
        long address = options.use(shape ->
                read(segment -> footer.read(of -> Native.segmentFileDecoder(segment, file, of, shape))));
        return new Decoder<>(address, decoder -> new IndexBuilder(Native.builderTake(decoder), footer));
    }

    /**
     * Puts a file in the segment, once its chunks are committed.
     *
     * @param tags taken afresh, after your last read of it
     * @throws IllegalStateException if they show that it has changed since it was listed
     */
    public void closeFile(int file, FileTags tags) {
        Convert.unsigned(file, "the file's place");
        tags.use(Convert.returningNothing(now -> write(segment -> Native.segmentCloseFile(segment, file, now))));
    }

    /** Gives up the keys that it holds, if they take more than this. Call it between batches to bound its memory. */
    public Optional<Spill> spill(long overBytes) {
        long[] offset = new long[1];
        byte[] bytes = read(segment -> Native.segmentSpill(segment, Convert.unsigned(overBytes, "the bytes"), offset));
        return Optional.ofNullable(bytes).map(keys -> new Spill(offset[0], keys));
    }

    /** A decoder for the pieces of the segment. It reads the sources that {@link Task} names, and segments. */
    public Decoder<Piece> writer(ReadOptions options) {
        return new Decoder<>(options.use(shape -> read(segment -> Native.segmentDecoder(segment, shape))), decoder -> {
            long[] isReport = new long[1];
            return new Piece(Native.segmentPieceTake(decoder, isReport), isReport[0] == 1);
        });
    }
}
