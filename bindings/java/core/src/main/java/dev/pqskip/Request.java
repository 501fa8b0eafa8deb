package dev.pqskip;

import java.util.List;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How much of a file to prune, and by what. It is immutable, and each method gives a new one.
 *
 * <p>A row is in scope if each call that narrows the request includes it. Nothing is read for the others.
 */
public final class Request {
    /** The whole file, by every kind of evidence. */
    public static final Request ALL = new Request(List.of(), null);

    private final List<LongConsumer> settings;
    /** Null for those of the pruner. */
    private final ReadOptions options;

    private Request(List<LongConsumer> settings, ReadOptions options) {
        this.settings = settings;
        this.options = options;
    }

    /** Covers only these row groups. One that the file does not have fails the prune. */
    public Request rowGroups(int... rowGroups) {
        long[] copy = IntStream.of(rowGroups).mapToLong(index -> Convert.unsigned(index, "a row group")).toArray();
        return plus(request -> Native.requestSetRowGroups(request, copy));
    }

    /** Covers only the row groups whose middle byte lies within these bytes, so that splits share them out. */
    public Request split(long offset, long length) {
        Convert.unsigned(Math.min(offset, length), "a split's offset or length");
        return plus(request -> Native.requestSetSplit(request, offset, length));
    }

    /** Covers only these rows, such as those that an earlier prune kept. */
    public Request rows(RowSet rows) {
        long[] bounds = rows.bounds();
        return plus(request -> Native.requestSetRows(request, bounds));
    }

    /** Uses only these kinds of evidence, so that your engine can leave out what it does itself. */
    public Request evidence(Evidence... kinds) {
        int bits = Stream.of(kinds).distinct().mapToInt(kind -> 1 << kind.ordinal()).sum();
        return plus(request -> Native.requestSetEvidence(request, bits));
    }

    /** Gives the values that every row of the file has. */
    public Request constants(Constants constants) {
        Objects.requireNonNull(constants);
        return plus(request -> constants.use(Convert.returningNothing(it -> Native.requestSetConstants(request, it))));
    }

    /**
     * Says that the file has a sidecar, which is source 1.
     *
     * @param tags those that the Parquet file has now
     */
    public Request sidecar(long size, FileTags tags) {
        Convert.unsigned(size, "the sidecar's size");
        Objects.requireNonNull(tags);
        return plus(request ->
                tags.useUnlessIgnored(Convert.returningNothing(it -> Native.requestSetSidecar(request, size, it))));
    }

    /** Gives the file's part of its table's index. The decoder may then ask for ranges of that index's segments. */
    public Request index(IndexedFile file) {
        Objects.requireNonNull(file);
        return plus(request -> file.read(Convert.returningNothing(it -> Native.requestSetIndexedFile(request, it))));
    }

    /** Checks the sidecars of a {@link FileSet} as {@link FileTags#IGNORED} does. */
    public Request ignoringTags() {
        return plus(Native::requestIgnoreTags);
    }

    /** Shapes this prune's reads, in place of the pruner's options. */
    public Request options(ReadOptions options) {
        return new Request(settings, Objects.requireNonNull(options));
    }

    /** Makes a decoder from the native forms of this request and of its options. */
    long start(long predicate, ReadOptions otherwise, LongBinaryOperator newDecoder) {
        return Convert.using(Native.requestNew(predicate), Native::requestFree, request -> {
            settings.forEach(setting -> setting.accept(request));
            return Objects.requireNonNullElse(options, otherwise).use(shape -> newDecoder.applyAsLong(request, shape));
        });
    }

    private Request plus(LongConsumer setting) {
        return new Request(Stream.concat(settings.stream(), Stream.of(setting)).toList(), options);
    }
}
