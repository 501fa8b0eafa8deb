package dev.pqskip;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The index of a table, as one manifest describes it. Open it once for many queries.
 *
 * <p>A refresh deletes the segments that it has merged. A prune that misses one keeps its files, so open the index
 * again when the manifest changes.
 */
public final class TableIndex extends Handle {
    /** The name of the manifest in the {@linkplain IndexPlace#folder folder} of an index. */
    public static final String MANIFEST_NAME = "_manifest";

    private TableIndex(long address) {
        super(address, Native::tableIndexFree);
    }

    /**
     * Opens the whole of a manifest.
     *
     * @throws PqskipException if it is damaged, or a later release wrote it
     */
    public static TableIndex open(byte[] manifest) {
        return new TableIndex(Native.tableIndexOpen(Objects.requireNonNull(manifest)));
    }

    /** The name, in its index's folder, of the segment that a decoder's source is. Empty for any other source. */
    public static Optional<String> segmentName(long source) {
        boolean isSegment = Long.compareUnsigned(source, Native.FIRST_SEGMENT_SOURCE) >= 0;
        return isSegment ? Optional.of(Convert.string(Native.segmentName(source))) : Optional.empty();
    }

    /** How many files it covers. */
    public int fileCount() {
        return read(Native::tableIndexFileCount);
    }

    /** The columns that it remembers. */
    public List<WantedColumn> wantedColumns() {
        return WantedColumn.drain(read(Native::tableIndexWantedColumns));
    }

    /**
     * Finds the file of this name within the table, which has this size and these tags now. Empty if it is not covered.
     *
     * @throws IllegalStateException if it has changed since it was indexed; prune it without the index
     */
    public Optional<IndexedFile> file(String name, long size, FileTags tags) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        Convert.unsigned(size, "the file's size");
        long address = tags.useUnlessIgnored(now -> read(index -> Native.tableIndexFile(index, bytes, size, now)));
        return address == 0 ? Optional.empty() : Optional.of(new IndexedFile(address));
    }
}
