package dev.pqskip;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A split-block bloom filter, bit for bit as the Parquet format defines it.
 *
 * <p>Values are hashed as their column stores them, so pick the method by the column's physical type: 8- and 16-bit
 * integers are ints, and unsigned ones keep their bits. A check of one value costs a JNI call; a batch is many times
 * as fast. A batch check gives a {@link BitSet} whose bit {@code i} says whether its value {@code i} may be present.
 */
public final class BloomFilter extends Handle {
    private static final int BLOCK_BYTES = 32;

    private BloomFilter(long address) {
        super(address, Native::bloomFree);
    }

    /**
     * An empty filter of {@code bytes}, rounded up to a multiple of 32. Arrow C++ reads a filter only if its size is
     * a power of two, up to 128 MiB.
     */
    public static BloomFilter ofSize(long bytes) {
        return new BloomFilter(Native.bloomNew(Convert.unsigned(bytes, "the size")));
    }

    /** An empty filter of {@link #bytesFor} these arguments, rounded up to a power of two. */
    public static BloomFilter withCapacity(long distinct, double fpp) {
        return new BloomFilter(Native.bloomWithCapacity(Convert.unsigned(distinct, "the number of values"), fpp));
    }

    /** The smallest size that holds {@code distinct} values at an expected false-positive rate of {@code fpp}. */
    public static long bytesFor(long distinct, double fpp) {
        return Native.bloomBytesFor(Convert.unsigned(distinct, "the number of values"), fpp);
    }

    /** A copy of the filter whose header and bitset stand at the buffer's position, which does not move. */
    public static BloomFilter decode(ByteBuffer bytes) {
        return open(true, Loan.copying(bytes));
    }

    /**
     * As {@link #decode}, but reads a direct buffer in place. Its memory must stay valid and unchanged until the
     * filter is closed or first changed. It is never written.
     */
    public static BloomFilter decodeInPlace(ByteBuffer direct) {
        return open(true, Loan.lending(direct));
    }

    /** A filter with a copy of this bare bitset. Bytes after the last whole block are ignored. */
    public static BloomFilter fromBitset(ByteBuffer bitset) {
        return open(false, Loan.copying(bitset));
    }

    /** As {@link #fromBitset}, but reads a direct buffer in place, on the terms of {@link #decodeInPlace}. */
    public static BloomFilter fromBitsetInPlace(ByteBuffer direct) {
        return open(false, Loan.lending(direct));
    }

    /**
     * A decoder for the filter at {@code offset} of a file, which is source 0, for readers that parse footers
     * themselves. Pass the chunk's {@code bloom_filter_offset}, or 0 if it has none, and its
     * {@code bloom_filter_length}.
     *
     * <p>Unlike {@link Footer#filterDecoder}, it cannot apply the rules that need the footer. So do not use it for a
     * chunk that is encrypted or in another file, a BOOLEAN or BYTE_ARRAY decimal column, a leaf whose dot-joined path
     * is also another's, or a writer that leaves values out, and do not believe a filter with no bit set.
     */
    public static Decoder<Optional<BloomFilter>> decoder(long fileSize, long offset, OptionalInt length) {
        long known = length.isPresent() ? length.getAsInt() : Native.UNSET;
        return decoding(Native.bloomDecoderAt(Convert.unsigned(fileSize, "the file's size"), offset, known));
    }

    static Decoder<Optional<BloomFilter>> decoding(long address) {
        return new Decoder<>(address, decoder -> {
            long filter = Native.bloomTake(decoder);
            return filter == 0 ? Optional.empty() : Optional.of(new BloomFilter(filter));
        });
    }

    /** The hash that a filter keeps of a value's PLAIN bytes. Hash a value once to check it against many filters. */
    public static long hash(byte[] value, int offset, int length) {
        BinaryValues.checkRange(offset, length, value.length);
        return Native.bloomHash(value, offset, length);
    }

    /** The header and the bitset, as a Parquet file stores them. */
    public byte[] encode() {
        return read(Native::bloomEncode);
    }

    /** A copy of the bare bitset. */
    public byte[] bitset() {
        return read(Native::bloomBitset);
    }

    /** The size of the bitset. */
    public long sizeInBytes() {
        return (long) read(Native::bloomBlockCount) * BLOCK_BYTES;
    }

    /** The chance that a value which was not inserted checks as present, worked out from the bits that are set. */
    public double estimatedFpp() {
        return read(Native::bloomEstimatedFpp);
    }

    /** A copy that owns its bytes. */
    public BloomFilter copy() {
        return new BloomFilter(read(Native::bloomCopy));
    }

    /** Adds the values of {@code other}, whose size is that of this filter or a multiple of it. */
    public void union(BloomFilter other) {
        if (other == this) {
            write(filter -> Native.bloomUnion(filter, filter));
        } else if (locksBefore(other)) {
            write(filter -> other.read(source -> union(filter, source)));
        } else {
            other.read(source -> update(filter -> union(filter, source)));
        }
    }

    /** Shrinks the filter to {@code bytes}, a multiple of 32 that divides its size. No value is lost. */
    public void fold(long bytes) {
        write(filter -> Native.bloomFold(filter, Convert.unsigned(bytes, "the size")));
    }

    /** Folds the filter for as long as its estimated false-positive rate stays within {@code fpp}. */
    public void foldToFpp(double fpp) {
        write(filter -> Native.bloomFoldToFpp(filter, fpp));
    }

    /** Inserts an INT32. */
    public void insertInt(int value) {
        insertNumber(Native.INT, value);
    }

    /** {@link #insertInt} for {@code count} values from {@code offset}. */
    public void insertInts(int[] values, int offset, int count) {
        insertNumbers(Native.INT, values, values.length, offset, count);
    }

    /** Whether an INT32 may be present. */
    public boolean mayContainInt(int value) {
        return checkNumber(Native.INT, value);
    }

    /** {@link #mayContainInt} for {@code count} values from {@code offset}. */
    public BitSet mayContainInts(int[] values, int offset, int count) {
        return checkNumbers(Native.INT, values, values.length, offset, count);
    }

    /** Inserts an INT64. */
    public void insertLong(long value) {
        insertNumber(Native.LONG, value);
    }

    /** {@link #insertLong} for {@code count} values from {@code offset}. */
    public void insertLongs(long[] values, int offset, int count) {
        insertNumbers(Native.LONG, values, values.length, offset, count);
    }

    /** Whether an INT64 may be present. */
    public boolean mayContainLong(long value) {
        return checkNumber(Native.LONG, value);
    }

    /** {@link #mayContainLong} for {@code count} values from {@code offset}. */
    public BitSet mayContainLongs(long[] values, int offset, int count) {
        return checkNumbers(Native.LONG, values, values.length, offset, count);
    }

    /** Inserts a FLOAT. */
    public void insertFloat(float value) {
        insertNumber(Native.FLOAT, Float.floatToRawIntBits(value));
    }

    /** {@link #insertFloat} for {@code count} values from {@code offset}. */
    public void insertFloats(float[] values, int offset, int count) {
        insertNumbers(Native.FLOAT, values, values.length, offset, count);
    }

    /** Whether a FLOAT may be present. Either zero matches the other, and a NaN always may be. */
    public boolean mayContainFloat(float value) {
        return checkNumber(Native.FLOAT, Float.floatToRawIntBits(value));
    }

    /** {@link #mayContainFloat} for {@code count} values from {@code offset}. */
    public BitSet mayContainFloats(float[] values, int offset, int count) {
        return checkNumbers(Native.FLOAT, values, values.length, offset, count);
    }

    /** Inserts a DOUBLE. */
    public void insertDouble(double value) {
        insertNumber(Native.DOUBLE, Double.doubleToRawLongBits(value));
    }

    /** {@link #insertDouble} for {@code count} values from {@code offset}. */
    public void insertDoubles(double[] values, int offset, int count) {
        insertNumbers(Native.DOUBLE, values, values.length, offset, count);
    }

    /** Whether a DOUBLE may be present. Either zero matches the other, and a NaN always may be. */
    public boolean mayContainDouble(double value) {
        return checkNumber(Native.DOUBLE, Double.doubleToRawLongBits(value));
    }

    /** {@link #mayContainDouble} for {@code count} values from {@code offset}. */
    public BitSet mayContainDoubles(double[] values, int offset, int count) {
        return checkNumbers(Native.DOUBLE, values, values.length, offset, count);
    }

    /** Inserts a value by its {@link #hash}. */
    public void insertHash(long value) {
        insertNumber(Native.HASH, value);
    }

    /** {@link #insertHash} for {@code count} values from {@code offset}. */
    public void insertHashes(long[] values, int offset, int count) {
        insertNumbers(Native.HASH, values, values.length, offset, count);
    }

    /** Whether the value with this {@link #hash} may be present. */
    public boolean mayContainHash(long value) {
        return checkNumber(Native.HASH, value);
    }

    /** {@link #mayContainHash} for {@code count} values from {@code offset}. */
    public BitSet mayContainHashes(long[] values, int offset, int count) {
        return checkNumbers(Native.HASH, values, values.length, offset, count);
    }

    /** Inserts a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96. */
    public void insertBinary(byte[] value) {
        insertHash(hash(value, 0, value.length));
    }

    /** {@link #insertBinary} for each value. */
    public void insertBinaries(BinaryValues values) {
        Batch.forEach(values, batch ->
                write(filter -> Native.bloomInsertRanges(filter, batch.data, batch.starts, batch.ends, batch.count)));
    }

    /** Whether a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96 may be present. */
    public boolean mayContainBinary(byte[] value) {
        return mayContainHash(hash(value, 0, value.length));
    }

    /** {@link #mayContainBinary} for each value. */
    public BitSet mayContainBinaries(BinaryValues values) {
        byte[] present = Batch.bitmapFor(values.size());
        Batch.forEach(values, batch -> batch.scatter(read(filter -> {
            byte[] bitmap = Batch.bitmapFor(batch.count);
            Native.bloomCheckRanges(filter, batch.data, batch.starts, batch.ends, batch.count, bitmap);
            return bitmap;
        }), present));
        return BitSet.valueOf(present);
    }

    /** Inserts a string, as UTF-8. */
    public void insertString(String value) {
        insertBinary(Convert.utf8(Objects.requireNonNull(value)));
    }

    /** Whether a string may be present. */
    public boolean mayContainString(String value) {
        return mayContainBinary(Convert.utf8(Objects.requireNonNull(value)));
    }

    /**
     * Whether the chunk of {@code leaf} whose filter this is may hold {@code value}, which is bound to the leaf's type
     * as in a predicate. A value that cannot be bound to it is an error.
     */
    public boolean mayContain(Footer footer, int leaf, Scalar value) {
        Scalar.Packed packed = Scalar.pack(List.of(value));
        Objects.checkIndex(leaf, footer.leafCount());
        return read(filter ->
                footer.read(address -> Native.bloomCheckScalar(filter, address, leaf, packed.cells(), packed.data())));
    }

    private static BloomFilter open(boolean hasHeader, Loan bytes) {
        return new BloomFilter(
                Native.bloomOpen(hasHeader, bytes.source(), bytes.mode(), bytes.offset(), bytes.length()));
    }

    private static Void union(long filter, long other) {
        Native.bloomUnion(filter, other);
        return null;
    }

    private void insertNumber(int type, long bits) {
        write(filter -> Native.bloomInsertNumber(filter, type, bits));
    }

    private boolean checkNumber(int type, long bits) {
        return read(filter -> Native.bloomCheckNumber(filter, type, bits));
    }

    private void insertNumbers(int type, Object values, int capacity, int offset, int count) {
        BinaryValues.checkRange(offset, count, capacity);
        write(filter -> Native.bloomInsertNumbers(filter, type, values, offset, count));
    }

    private BitSet checkNumbers(int type, Object values, int capacity, int offset, int count) {
        BinaryValues.checkRange(offset, count, capacity);
        return BitSet.valueOf(this.<byte[]>read(filter -> {
            byte[] bitmap = Batch.bitmapFor(count);
            Native.bloomCheckNumbers(filter, type, values, offset, count, bitmap);
            return bitmap;
        }));
    }
}
