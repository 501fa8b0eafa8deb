package dev.pqskip;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The footers of many files, which {@link Pruner} prunes side by side. It owns its bytes.
 *
 * <p>Files are numbered as they were listed. In a dataset's decoders, file {@code i} is source {@code 2 * i}, and its
 * sidecar is source {@code 2 * i + 1}. A file that cannot be read fails nothing: it has a note, and is always kept.
 */
public final class Dataset extends Handle {
    /**
     * Where a row of the dataset lies.
     *
     * @param file its file
     * @param rowGroup its row group in that
     * @param rowInGroup its place in that
     */
    public record RowLocation(int file, int rowGroup, long rowInGroup) {}

    /**
     * A column of the union schema.
     *
     * @param column how a predicate names it
     * @param type the type that it has in the most files
     * @param isNullable whether it is nullable in some file, or is missing from one
     * @param isRepeated whether it lies in a list or a map
     * @param fileCount how many files have it
     * @param compressedBytes the stored size of its chunks
     * @param uncompressedBytes their size before compression
     */
    public record UnionColumn(
            Column column,
            ColumnType type,
            boolean isNullable,
            boolean isRepeated,
            int fileCount,
            long compressedBytes,
            long uncompressedBytes) {}

    /**
     * Files with the same columns, in the same order, with the same types and nullability.
     *
     * @param files their numbers, in order
     * @param columns for each of their leaves, its place in {@link Dataset#columns}
     * @param differences how they differ from the first group, which has the most files
     */
    public record DriftGroup(List<Integer> files, List<Integer> columns, List<Difference> differences) {}

    /**
     * One way in which a drift group differs from the first.
     *
     * @param kind which way
     * @param column its place in {@link Dataset#columns}, if it is about one
     * @param message a phrase such as "lacks region"
     */
    public record Difference(Kind kind, OptionalInt column, String message) {
        /** Later releases may add kinds. */
        public enum Kind {
            // In the order of the PQSKIP_DIFFERENCE_ constants.
            ADDED,
            MISSING,
            RETYPED,
            NULLABILITY,
            REORDERED
        }
    }

    /**
     * Something that a user should know about the files.
     *
     * @param kind what it is about
     * @param column its place in {@link Dataset#columns}, if it is about one
     * @param message the note in words, which may quote names
     * @param firstFile the first of the files that it is about
     * @param fileCount how many they are
     */
    public record Note(Kind kind, OptionalInt column, String message, int firstFile, int fileCount) {
        /** Later releases may add kinds. */
        public enum Kind {
            // In the order of the PQSKIP_NOTE_ constants.
            UNREADABLE,
            COLUMN_RETYPED,
            COLUMN_MISSING,
            WRITER_DISTRUSTED,
            NO_FILTERS,
            SMALL_ROW_GROUPS,
            LARGE_ROW_GROUPS
        }
    }

    private final List<ListedFile> files;

    private Dataset(long address, List<ListedFile> files) {
        super(address, Native::datasetFree);
        this.files = files;
    }

    /**
     * Reads the footers of some files, one range at a time.
     *
     * @throws IOException only if the thread was interrupted
     */
    public static Dataset open(List<ListedFile> files, Store store) throws IOException {
        return open(files, store, new byte[0], ReadOptions.DEFAULT);
    }

    /**
     * As {@link #open(List, Store)}, but reads only the footers that {@code cache}, an earlier {@link #encodeCache} or
     * an empty array, does not hold for the same name, size and tags. A cache that cannot be used is ignored, with a
     * {@link #cacheWarning}.
     */
    public static Dataset open(List<ListedFile> files, Store store, byte[] cache, ReadOptions options)
            throws IOException {
        List<ListedFile> listed = List.copyOf(files);
        Decoder.Sources sources = sources(listed, store);
        return decoder(listed, cache, options).runWith(sources);
    }

    /** A decoder for what {@link #open(List, Store, byte[], ReadOptions)} gives. A round may name very many files. */
    public static Decoder<Dataset> decoder(List<ListedFile> files, byte[] cache, ReadOptions options) {
        List<ListedFile> listed = List.copyOf(files);
        Objects.requireNonNull(cache);
        long address = ListedFile.use(listed, listing -> options.use(shape -> Native.datasetDecoder(listing, cache, shape)));
        return new Decoder<>(address, decoder -> new Dataset(Native.datasetTake(decoder), listed));
    }

    /** The files as they were listed, unreadable ones included. */
    public List<ListedFile> files() {
        return files;
    }

    /**
     * A new handle to a file's footer. Nothing is copied.
     *
     * @throws PqskipException the file's own error, if it is unreadable
     */
    public Footer footer(int file) {
        Objects.checkIndex(file, files.size());
        return new Footer(read(dataset -> Native.datasetFooter(dataset, file)));
    }

    /** Whether a file's footer could be read. */
    public boolean isReadable(int file) {
        return facts(file)[1] != Native.UNSET;
    }

    /** Whether the cache answered for a file, so that it was not read. */
    public boolean isFromCache(int file) {
        return facts(file)[2] == 1;
    }

    /** The number of a file's first row within the dataset. An unreadable file counts as one of no rows. */
    public long firstRow(int file) {
        return facts(file)[0];
    }

    /** Rows in the readable files. They are numbered from 0, in the order of the listing. */
    public long rowCount() {
        return read(Native::datasetRowCount);
    }

    /** Finds a row by its number. */
    public RowLocation locateRow(long row) {
        Objects.checkIndex(row, rowCount());
        long[] cells = read(dataset -> Native.datasetLocateRow(dataset, row));
        return new RowLocation((int) cells[0], (int) cells[1], cells[2]);
    }

    /** A cache of the footers. It leaves out files without tags, and those whose read failed. */
    public byte[] encodeCache() {
        return read(Native::datasetEncodeCache);
    }

    /** Whether the cache that this was opened with holds just what a new one would, and need not be written. */
    public boolean isCacheCurrent() {
        return read(Native::datasetCacheIsCurrent);
    }

    /** Why the cache that this was opened with was ignored. */
    public Optional<String> cacheWarning() {
        return Optional.of(Convert.string(read(Native::datasetCacheWarning))).filter(warning -> !warning.isEmpty());
    }

    /** Every column that any readable file has, in the order in which they first appear. */
    public List<UnionColumn> columns() {
        return read(dataset -> listOf(Native.datasetColumnCount(dataset), index -> {
            long[] cells = Native.datasetColumn(dataset, index);
            long[] totals = Native.datasetColumnTotals(dataset, index);
            Column column = Column.of(Convert.strings(Native.datasetColumnPath(dataset, index)));
            return new UnionColumn(
                    column, ColumnType.of(cells), cells[9] == 1, cells[10] == 1, (int) totals[0], totals[1], totals[2]);
        }));
    }

    /** The readable files by their schemas, the largest group first. */
    public List<DriftGroup> driftGroups() {
        return read(dataset -> listOf(Native.datasetGroupCount(dataset), group -> driftGroup(dataset, group)));
    }

    /** What a user should know about the files, the gravest first. */
    public List<Note> notes() {
        return read(dataset -> listOf(Native.datasetNoteCount(dataset), index -> {
            long[] cells = new long[4];
            String message = Convert.string(Native.datasetNote(dataset, index, cells));
            Note.Kind kind = Note.Kind.values()[(int) cells[0]];
            return new Note(kind, Convert.optionalInt(cells[1]), message, (int) cells[2], (int) cells[3]);
        }));
    }

    static Decoder.Sources sources(List<ListedFile> files, Store store) {
        Objects.requireNonNull(store);
        return (source, offset, destination) -> {
            ListedFile file = files.get((int) (source / 2));
            store.readFully(source % 2 == 0 ? file.name() : file.sidecar().orElseThrow().name(), offset, destination);
        };
    }

    private static DriftGroup driftGroup(long dataset, int group) {
        List<Integer> files =
                Arrays.stream(Native.datasetGroupFiles(dataset, group)).mapToObj(Math::toIntExact).toList();
        int leaves;
        try (Footer footer = new Footer(Native.datasetFooter(dataset, files.get(0)))) {
            leaves = footer.leafCount();
        }
        List<Difference> differences = listOf(Native.datasetDifferenceCount(dataset, group), index -> {
            long[] cells = new long[2];
            String message = Convert.string(Native.datasetDifference(dataset, group, index, cells));
            return new Difference(Difference.Kind.values()[(int) cells[0]], Convert.optionalInt(cells[1]), message);
        });
        List<Integer> columns = listOf(leaves, leaf -> Native.datasetGroupColumn(dataset, group, leaf));
        return new DriftGroup(files, columns, differences);
    }

    private long[] facts(int file) {
        Objects.checkIndex(file, files.size());
        return read(dataset -> Native.datasetFile(dataset, file));
    }

    private static <T> List<T> listOf(int count, IntFunction<T> item) {
        return IntStream.range(0, count).mapToObj(item).toList();
    }
}
