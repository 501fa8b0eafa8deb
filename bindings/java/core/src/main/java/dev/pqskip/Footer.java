package dev.pqskip;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * What a Parquet file says about itself. It owns its bytes.
 *
 * <p>Its leaves are the columns that hold values. Leaves and row groups are numbered from 0 in the file's order, as
 * every Parquet reader numbers them.
 */
public final class Footer extends Handle {
    /**
     * A column that holds values.
     *
     * @param index its place among the leaves
     * @param path the names from the top-level field down to the leaf; a name may hold a dot
     * @param column how a predicate names it: for the element of a list of plain values, by the list
     * @param type how its values are stored, and what they mean
     * @param isNullable whether a row may have no value for it
     * @param isRepeated whether it lies in a list or a map
     */
    public record Leaf(
            int index, List<String> path, Column column, ColumnType type, boolean isNullable, boolean isRepeated) {
        static Leaf of(long schema, int index) {
            long[] cells = Native.schemaLeaf(schema, index);
            List<String> path = Convert.strings(Native.schemaLeafPath(schema, index, false));
            Column column = Column.of(Convert.strings(Native.schemaLeafPath(schema, index, true)));
            return new Leaf(index, path, column, ColumnType.of(cells), cells[9] == 1, cells[10] == 1);
        }

        /** Copies the leaves of a native schema, and frees it. */
        static List<Leaf> drain(long address) {
            return Convert.using(address, Native::schemaFree, schema ->
                    IntStream.range(0, Native.schemaLeafCount(schema)).mapToObj(index -> of(schema, index)).toList());
        }
    }

    /**
     * One row group.
     *
     * @param rowCount its rows
     * @param firstRow the number of its first row within the file
     * @param offset where its first chunk starts
     * @param compressedBytes the stored size of its chunks
     * @param uncompressedBytes their size before compression
     * @param declaredOffset the {@code file_offset} field as written, which some writers get wrong
     * @param declaredCompressedBytes the {@code total_compressed_size} field as written
     */
    public record RowGroup(
            long rowCount,
            long firstRow,
            long offset,
            long compressedBytes,
            long uncompressedBytes,
            OptionalLong declaredOffset,
            OptionalLong declaredCompressedBytes) {}

    /**
     * One leaf's data in one row group. A size or an offset that is missing or negative is 0.
     *
     * @param valueCount its values, nulls included
     * @param nullCount the {@code null_count} of its statistics
     * @param offset where its first page starts
     * @param compressedBytes its stored size
     * @param uncompressedBytes its size before compression
     * @param dataPageOffset where its first data page starts
     * @param dictionaryPageOffset the {@code dictionary_page_offset} field as written; some writers put 0 for none
     * @param filterOffset the {@code bloom_filter_offset} field as written
     * @param filterLength the {@code bloom_filter_length} field as written
     * @param filterStatus what the footer alone tells of its bloom filter
     * @param isExternal whether its data lies in another file
     * @param isEncrypted whether it is encrypted
     */
    public record Chunk(
            OptionalLong valueCount,
            OptionalLong nullCount,
            long offset,
            long compressedBytes,
            long uncompressedBytes,
            long dataPageOffset,
            OptionalLong dictionaryPageOffset,
            OptionalLong filterOffset,
            OptionalInt filterLength,
            FilterStatus filterStatus,
            boolean isExternal,
            boolean isEncrypted) {}

    /** What the footer alone tells of a chunk's bloom filter. */
    public enum FilterStatus {
        // In the order of the PQSKIP_FILTER_ constants.

        /** The chunk has none in this file. */
        ABSENT,
        /** It may be read and probed. */
        USABLE,
        /** No writer's filter of such a column proves anything. */
        IGNORED,
        /** Its writer is known to leave values out. */
        DISTRUSTED,
        /** Its offset or length cannot be right. */
        DAMAGED
    }

    private final long fileSize;
    private final long hash;
    private final long rowCount;
    private final int rowGroupCount;
    private final int leafCount;

    Footer(long address) {
        super(address, Native::footerFree);
        long[] facts = read(Native::footerFacts);
        fileSize = facts[0];
        hash = facts[1];
        rowCount = facts[2];
        rowGroupCount = (int) facts[3];
        leafCount = (int) facts[4];
    }

    /**
     * Reads a file's footer.
     *
     * @throws PqskipException if the file is not Parquet, or its footer is damaged, encrypted or past a limit
     */
    public static Footer read(RangeReader file) throws IOException {
        return read(file, ReadOptions.DEFAULT);
    }

    /** As {@link #read(RangeReader)}, with options. */
    public static Footer read(RangeReader file, ReadOptions options) throws IOException {
        return decoder(file.size(), options).run(file);
    }

    /** A decoder for the footer of a file, which is source 0. It needs one range, or two if its guess falls short. */
    public static Decoder<Footer> decoder(long fileSize, ReadOptions options) {
        Convert.unsigned(fileSize, "the file's size");
        return new Decoder<>(
                options.use(address -> Native.footerDecoder(fileSize, address)),
                decoder -> new Footer(Native.footerTake(decoder)));
    }

    /** The size of the file that the footer came from. */
    public long fileSize() {
        return fileSize;
    }

    /** The XXH3-64 of the footer's Thrift bytes. */
    public long hash() {
        return hash;
    }

    /** The writer's name and version, or the empty string. */
    public String createdBy() {
        return Convert.string(read(Native::footerCreatedBy));
    }

    /** Rows in the file. */
    public long rowCount() {
        return rowCount;
    }

    /** Row groups in the file. */
    public int rowGroupCount() {
        return rowGroupCount;
    }

    /** Leaves in the schema, which is how many chunks each row group has. */
    public int leafCount() {
        return leafCount;
    }

    /** Every leaf, in order. */
    public List<Leaf> leaves() {
        return Leaf.drain(read(Native::footerSchema));
    }

    /** One leaf. */
    public Leaf leaf(int index) {
        Objects.checkIndex(index, leafCount);
        return Convert.using(read(Native::footerSchema), Native::schemaFree, schema -> Leaf.of(schema, index));
    }

    /**
     * The leaf that a column names: the column itself or, for a list of plain values, its element. It is empty if the
     * file has no such column.
     *
     * @throws IllegalArgumentException if the column is a group of fields, or more than one has the name
     */
    public Optional<Leaf> findLeaf(Column column) {
        int index = column.use(address -> read(footer -> Native.footerFindLeaf(footer, address)));
        return index < 0 ? Optional.empty() : Optional.of(leaf(index));
    }

    /** One row group. */
    public RowGroup rowGroup(int index) {
        Objects.checkIndex(index, rowGroupCount);
        long[] cells = read(footer -> Native.footerRowGroup(footer, index));
        return new RowGroup(
                cells[0], cells[1], cells[2], cells[3], cells[4],
                Convert.optional(cells[5]), Convert.optional(cells[6]));
    }

    /** The chunk of one leaf in one row group. */
    public Chunk chunk(int rowGroup, int leaf) {
        checkChunk(rowGroup, leaf);
        long[] cells = read(footer -> Native.footerChunk(footer, rowGroup, leaf));
        return new Chunk(
                Convert.optional(cells[0]),
                Convert.optional(cells[1]),
                cells[2],
                cells[3],
                cells[4],
                cells[5],
                Convert.optional(cells[6]),
                Convert.optional(cells[7]),
                Convert.optionalInt(cells[8]),
                FilterStatus.values()[(int) cells[9]],
                cells[10] == 1,
                cells[11] == 1);
    }

    /**
     * A decoder for a chunk's bloom filter. The file is source 0.
     *
     * <p>Its result is empty where there is no filter that proves anything: unless the chunk's status is
     * {@link FilterStatus#USABLE}, and where no bit is set although the chunk may hold values. Damage is a
     * {@link PqskipException}; keep the row group.
     */
    public Decoder<Optional<BloomFilter>> filterDecoder(int rowGroup, int leaf) {
        checkChunk(rowGroup, leaf);
        return BloomFilter.decoding(read(footer -> Native.bloomChunkDecoder(footer, rowGroup, leaf)));
    }

    /**
     * A decoder for the pages of {@code leaves} in each row group that has any of {@code rows}. The file is source 0. It
     * reads offset indexes or, where the file has none, what its index has recorded in their place.
     */
    public Decoder<List<ChunkPages>> pageDecoder(
            RowSet rows, int[] leaves, Optional<IndexedFile> indexed, ReadOptions options) {
        long[] checked = IntStream.of(leaves).mapToLong(leaf -> Objects.checkIndex(leaf, leafCount)).toArray();
        long address = options.use(shape -> Handle.readOrNull(indexed, file ->
                read(footer -> Native.pagesDecoder(footer, rows.bounds(), checked, file, shape))));
        return new Decoder<>(address, decoder -> ChunkPages.drain(Native.pagesTake(decoder)));
    }

    private void checkChunk(int rowGroup, int leaf) {
        Objects.checkIndex(rowGroup, rowGroupCount);
        Objects.checkIndex(leaf, leafCount);
    }
}
