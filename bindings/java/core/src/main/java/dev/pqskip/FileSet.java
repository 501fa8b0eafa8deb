package dev.pqskip;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Files to prune, whose footers are read only when they are needed, and then kept. None is read of a file that its
 * constants or the table's index rule out. In its decoders, file {@code i} is source {@code 2 * i}, and its sidecar is
 * source {@code 2 * i + 1}. The rest are {@linkplain TableIndex#segmentName segments}.
 */
public final class FileSet extends Handle {
    /**
     * A file, with what is known of it before it is opened.
     *
     * @param file the file
     * @param constants the values that all its rows have
     */
    public record Entry(ListedFile file, Constants constants) {
        /** A file of which nothing more is known. */
        public static Entry of(ListedFile file) {
            return new Entry(file, Constants.NONE);
        }

        /** The same file with these constants. */
        public Entry with(Constants constants) {
            return new Entry(file, constants);
        }
    }

    private final List<ListedFile> files;

    private FileSet(long address, List<ListedFile> files) {
        super(address, Native::fileSetFree);
        this.files = files;
    }

    /** A set with no cache. It reads nothing. */
    public static FileSet of(List<Entry> entries) {
        return of(entries, new byte[0]);
    }

    /** A set that takes the footers which are still current from an earlier {@link #encodeCache}. */
    public static FileSet of(List<Entry> entries, byte[] cache) {
        return of(entries, cache, listing -> {});
    }

    /**
     * A set of files that are named by their paths within a table that has an index. A file that the index lacks is
     * pruned without it, and so is one that has changed, with a warning.
     *
     * @param ignoreTags whether to check the files as {@link FileTags#IGNORED} does
     */
    public static FileSet of(List<Entry> entries, byte[] cache, TableIndex index, boolean ignoreTags) {
        return of(entries, cache, listing ->
                index.read(Convert.returningNothing(address -> Native.listingUseIndex(listing, address, ignoreTags))));
    }

    private static FileSet of(List<Entry> entries, byte[] cache, LongConsumer withListing) {
        Objects.requireNonNull(cache);
        List<ListedFile> files = entries.stream().map(Entry::file).toList();
        Map<Constants, List<Integer>> byConstants = IntStream.range(0, files.size())
                .boxed()
                .collect(Collectors.groupingBy(file -> entries.get(file).constants));
        return new FileSet(ListedFile.use(files, listing -> {
            byConstants.forEach((constants, sharers) -> constants.use(Convert.returningNothing(address ->
                    sharers.forEach(file -> Native.listingSetConstants(listing, file, address)))));
            withListing.accept(listing);
            return Native.fileSetNew(listing, cache);
        }), files);
    }

    /** Its files, in order. */
    public List<ListedFile> files() {
        return files;
    }

    /** Reads its files and their sidecars for a decoder, by the names that they were listed with. */
    public Decoder.Sources sources(Store store) {
        return Dataset.sources(files, store);
    }

    /**
     * A file's footer, which you close.
     *
     * @throws IllegalStateException if it has been neither cached nor read
     * @throws PqskipException if the file is unreadable
     */
    public Footer footer(int file) {
        Objects.checkIndex(file, files.size());
        return new Footer(read(set -> Native.fileSetFooter(set, file)));
    }

    /** A cache of the footers that are known so far. */
    public byte[] encodeCache() {
        return read(Native::fileSetEncodeCache);
    }

    /** Whether the cache that it was made with holds just what a new one would. */
    public boolean isCacheCurrent() {
        return read(Native::fileSetCacheIsCurrent);
    }

    /** Why the cache that it was made with was ignored. */
    public Optional<String> cacheWarning() {
        return Optional.of(Convert.string(read(Native::fileSetCacheWarning))).filter(warning -> !warning.isEmpty());
    }
}
