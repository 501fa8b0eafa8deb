package dev.pqskip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** A sidecar, opened to learn what it holds and whether it is current. A prune does not need one. */
public final class Index extends Handle {
    /**
     * One column of an index, of one kind.
     *
     * @param leaf its leaf in the file that was indexed
     * @param column how a predicate names it
     * @param kind what it serves
     * @param fpp the false-positive rate that it was built for
     * @param bytes the size of its filters
     * @param unindexedChunks how many of its chunks are not indexed, and so are always kept
     */
    public record Entry(int leaf, Column column, IndexKind kind, double fpp, long bytes, int unindexedChunks) {}

    /** How much of a file {@link #recognize} needs. */
    public static final int HEAD_BYTES = 24;

    private Index(long address) {
        super(address, Native::indexFree);
    }

    /**
     * The path or URI of a file's sidecar, as every host finds it: {@code _pqskip/<name>.pqskip} beside the file. Give
     * the path as it is listed, not percent-encoded.
     */
    public static String sidecarPath(String file) {
        return Convert.string(Native.sidecarPath(file.getBytes(UTF_8), null));
    }

    /**
     * The same where sidecars are kept in a folder of their own: {@code <indexDir>/<file>.pqskip}. The file's path must
     * be absolute, and a URI loses its scheme. An empty {@code indexDir} stands for none.
     */
    public static String sidecarPath(String file, String indexDir) {
        return Convert.string(Native.sidecarPath(file.getBytes(UTF_8), indexDir.getBytes(UTF_8)));
    }

    /** {@link #sidecarPath(String)} for a path. */
    public static Path sidecarPath(Path file) {
        return file.getFileSystem().getPath(sidecarPath(file.toString()));
    }

    /** {@link #sidecarPath(String, String)} for paths, which may be relative. */
    public static Path sidecarPath(Path file, Path indexDir) {
        String path = sidecarPath(file.toAbsolutePath().toString(), indexDir.toAbsolutePath().toString());
        return indexDir.getFileSystem().getPath(path);
    }

    /**
     * Reads a sidecar's directory, usually in one small range. That misses damage further on.
     *
     * @throws PqskipException if it is damaged, or of a newer format
     */
    public static Index readDirectory(RangeReader sidecar) throws IOException {
        return decoder(sidecar.size(), false, ReadOptions.DEFAULT).run(sidecar);
    }

    /** As {@link #readDirectory}, but reads all of the sidecar, and fails on any damage. */
    public static Index read(RangeReader sidecar) throws IOException {
        return decoder(sidecar.size(), true, ReadOptions.DEFAULT).run(sidecar);
    }

    /** A decoder for a sidecar, which is source 0: for all of it with {@code checkPages}, else for its directory. */
    public static Decoder<Index> decoder(long size, boolean checkPages, ReadOptions options) {
        Convert.unsigned(size, "the sidecar's size");
        return new Decoder<>(
                options.use(address -> Native.indexDecoder(size, checkPages, address)),
                decoder -> new Index(Native.indexTake(decoder)));
    }

    /** What is indexed, by leaf and then by kind. */
    public List<Entry> entries() {
        return read(index -> IntStream.range(0, Native.indexColumnCount(index)).mapToObj(i -> entry(index, i)).toList());
    }

    /** The columns that a refresh of this sidecar builds again. */
    public List<WantedColumn> wantedColumns() {
        return WantedColumn.drain(read(Native::indexWantedColumns));
    }

    /**
     * Returns if a file that starts with {@code head}, its first {@link #HEAD_BYTES}, is a sidecar or a manifest that
     * you may replace.
     *
     * @throws PqskipException if it is something else, or a later release wrote it
     */
    public static void recognize(byte[] head) {
        Native.indexRecognize(Objects.requireNonNull(head));
    }

    /** Empty if this is the index of the file with this footer and these tags, and otherwise what differs. */
    public Optional<String> staleness(Footer footer, FileTags tags) {
        byte[] difference = tags.useUnlessIgnored(
                address -> read(index -> footer.read(file -> Native.indexStaleness(index, file, address))));
        return Optional.ofNullable(Convert.string(difference));
    }

    private static Entry entry(long index, int entry) {
        long[] cells = Native.indexColumn(index, entry);
        Column column = Column.of(Convert.strings(Native.indexColumnPath(index, entry)));
        IndexKind kind = IndexKind.values()[(int) cells[1]];
        return new Entry((int) cells[0], column, kind, Native.indexColumnFpp(index, entry), cells[2], (int) cells[3]);
    }
}
