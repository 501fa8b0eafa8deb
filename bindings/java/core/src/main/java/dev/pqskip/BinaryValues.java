package dev.pqskip;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * A batch of BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96 values that stay in the reader's arrays.
 *
 * <p>Value {@code i} lies at {@code [start(i), end(i))} of {@code buffer(i)}. Nothing is promised about which values
 * share an array, or in what order they lie. The arrays are borrowed: they are never written, and must not change
 * while the batch is in use. A batch has no nulls.
 *
 * <p>A bad index or range throws {@link IndexOutOfBoundsException}, and a negative length
 * {@link IllegalArgumentException}.
 */
public final class BinaryValues {
    private final int size;
    private final IntFunction<byte[]> buffers;
    private final IntUnaryOperator starts;
    private final IntUnaryOperator ends;

    /** Set where one array holds the values end to end, which spares a batch three calls for each value. */
    final int[] offsets;

    /** Set where each value fills an array, for the same reason. */
    final byte[][] arrays;

    private BinaryValues(
            int size,
            IntFunction<byte[]> buffers,
            IntUnaryOperator starts,
            IntUnaryOperator ends,
            int[] offsets,
            byte[][] arrays) {
        this.size = (int) Convert.unsigned(size, "the number of values");
        this.buffers = Objects.requireNonNull(buffers);
        this.starts = Objects.requireNonNull(starts);
        this.ends = Objects.requireNonNull(ends);
        this.offsets = offsets;
        this.arrays = arrays;
    }

    /** Adapts a reader's own class: {@code BinaryValues.of(v.size(), v::buffer, v::start, v::end)}. */
    public static BinaryValues of(int size, IntFunction<byte[]> buffer, IntUnaryOperator start, IntUnaryOperator end) {
        return new BinaryValues(size, buffer, start, end, null, null);
    }

    /** Values that each fill an array. */
    public static BinaryValues of(byte[]... values) {
        return new BinaryValues(values.length, i -> values[i], i -> 0, i -> values[i].length, null, values);
    }

    /** The UTF-8 bytes of some strings. */
    public static BinaryValues ofStrings(String... values) {
        return of(Arrays.stream(values).map(Objects::requireNonNull).map(Convert::utf8).toArray(byte[][]::new));
    }

    /** Value {@code i} lies at {@code [offsets[i], offsets[i + 1])} of {@code data}. Later offsets are ignored. */
    public static BinaryValues ofOffsets(byte[] data, int[] offsets, int size) {
        Objects.requireNonNull(data);
        checkRange(1, size, Math.max(offsets.length, 1));
        return new BinaryValues(size, i -> data, i -> offsets[i], i -> offsets[i + 1], offsets, null);
    }

    /** Values of {@code width} bytes each, end to end at the start of {@code data}. */
    public static BinaryValues ofFixed(byte[] data, int width, int size) {
        long length = Convert.unsigned(width, "the width") * Convert.unsigned(size, "the number of values");
        Objects.checkFromIndexSize(0, length, data.length);
        return of(size, i -> data, i -> i * width, i -> (i + 1) * width);
    }

    /** How many values there are. */
    public int size() {
        return size;
    }

    /** The array that holds a value. */
    public byte[] buffer(int index) {
        return buffers.apply(Objects.checkIndex(index, size));
    }

    /** Where a value starts in its array. */
    public int start(int index) {
        return starts.applyAsInt(Objects.checkIndex(index, size));
    }

    /** Where a value ends in its array. */
    public int end(int index) {
        return ends.applyAsInt(Objects.checkIndex(index, size));
    }

    /** A value's length in bytes. */
    public int length(int index) {
        return end(index) - start(index);
    }

    /** Copies a value to {@code destination} at {@code offset}, and gives its length. If it does not fit, throws. */
    public int copyTo(int index, byte[] destination, int offset) {
        int length = length(index);
        System.arraycopy(buffer(index), start(index), destination, offset, length);
        return length;
    }

    /** Whether a value equals {@code length} bytes of {@code other}, from {@code offset}. */
    public boolean contentEquals(int index, byte[] other, int offset, int length) {
        checkRange(offset, length, other.length);
        byte[] buffer = buffer(index);
        int start = start(index);
        int end = end(index);
        Objects.checkFromToIndex(start, end, buffer.length);
        return Arrays.equals(buffer, start, end, other, offset, offset + length);
    }

    /** A copy of a value. */
    public byte[] getBinary(int index) {
        byte[] buffer = buffer(index);
        int end = end(index);
        return Arrays.copyOfRange(buffer, Objects.checkFromToIndex(start(index), end, buffer.length), end);
    }

    /** The rule for every offset and length in this package. */
    static void checkRange(int offset, int length, int capacity) {
        Convert.unsigned(length, "the length");
        Objects.checkFromIndexSize(offset, length, capacity);
    }
}
