package dev.pqskip;

import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Those of some {@link BinaryValues} that lie in one array, and so cross to native code in one call. */
final class Batch {
    /** A run of values in one array that is shorter than both of these is cheaper to copy than to pin. */
    private static final int RUN_VALUES = 32;
    private static final int RUN_BYTES = 2048;
    private static final int SCRATCH_BYTES = 256 << 10;

    byte[] data;
    int[] starts;
    int[] ends;
    int count;
    /** Each value's index in the whole. Null if this is the whole. */
    private int[] indices;

    private Batch(byte[] data, int[] starts, int[] ends, int count) {
        this.data = data;
        this.starts = starts;
        this.ends = ends;
        this.count = count;
    }

    /**
     * Passes on every value once, in at most one batch for each backing array. Values that share their array with
     * few neighbours are gathered into a scratch array instead. The native side checks the ranges that are not.
     */
    static void forEach(BinaryValues values, Consumer<Batch> action) {
        int size = values.size();
        if (size == 0) {
            return;
        }
        byte[] first = Objects.requireNonNull(values.buffer(0), "a value's buffer");
        if (values.offsets != null) {
            action.accept(new Batch(first, values.offsets, Arrays.copyOfRange(values.offsets, 1, size + 1), size));
            return;
        }
        Batch whole = new Batch(first, new int[size], new int[size], size);
        byte[][] buffers = new byte[size][];
        boolean isOneArray = true;
        for (int i = 0; i < size; i++) {
            byte[] buffer = Objects.requireNonNull(values.buffer(i), "a value's buffer");
            if (buffer != first) {
                buffers[i] = buffer;
                isOneArray = false;
            }
            whole.starts[i] = values.start(i);
            whole.ends[i] = values.end(i);
        }
        if (isOneArray) {
            action.accept(whole);
        } else {
            whole.split(buffers, action);
        }
    }

    /** Sets the bits of the whole from this batch's {@code bitmap}. */
    void scatter(byte[] bitmap, BitSet whole) {
        BitSet bits = BitSet.valueOf(bitmap);
        if (indices == null) {
            whole.or(bits);
            return;
        }
        for (int i = bits.nextSetBit(0); i >= 0; i = bits.nextSetBit(i + 1)) {
            whole.set(indices[i]);
        }
    }

    static byte[] bitmapFor(int count) {
        return new byte[(count + 7) >>> 3];
    }

    /** A null among {@code buffers} stands for {@link #data}. */
    private void split(byte[][] buffers, Consumer<Batch> action) {
        Map<byte[], Batch> inPlace = new IdentityHashMap<>();
        Batch scratch = part(new byte[RUN_BYTES]);
        for (int from = 0, to; from < count; from = to) {
            byte[] buffer = buffers[from] == null ? data : buffers[from];
            long bytes = 0;
            for (to = from; to < count && buffers[to] == buffers[from]; to++) {
                bytes += ends[to] - Objects.checkFromToIndex(starts[to], ends[to], buffer.length);
            }
            if (to - from >= RUN_VALUES || bytes >= RUN_BYTES) {
                Batch batch = inPlace.computeIfAbsent(buffer, Batch::part);
                for (int i = from; i < to; i++) {
                    batch.add(i, starts[i], ends[i]);
                }
                continue;
            }
            if (scratch.usedBytes() + bytes > SCRATCH_BYTES) {
                action.accept(scratch);
                scratch.count = 0;
            }
            for (int i = from; i < to; i++) {
                scratch.addCopy(i, buffer, starts[i], ends[i] - starts[i]);
            }
        }
        if (scratch.count > 0) {
            action.accept(scratch);
        }
        inPlace.values().forEach(action);
    }

    private static Batch part(byte[] data) {
        Batch batch = new Batch(data, new int[8], new int[8], 0);
        batch.indices = new int[8];
        return batch;
    }

    private void add(int index, int start, int end) {
        if (count == indices.length) {
            int capacity = (int) Math.min(4L * count, Integer.MAX_VALUE - 8);
            starts = Arrays.copyOf(starts, capacity);
            ends = Arrays.copyOf(ends, capacity);
            indices = Arrays.copyOf(indices, capacity);
        }
        starts[count] = start;
        ends[count] = end;
        indices[count++] = index;
    }

    private void addCopy(int index, byte[] source, int start, int length) {
        int used = usedBytes();
        if (used + length > data.length) {
            data = Arrays.copyOf(data, Math.min(4 * data.length, SCRATCH_BYTES));
        }
        System.arraycopy(source, start, data, used, length);
        add(index, used, used + length);
    }

    private int usedBytes() {
        return count == 0 ? 0 : ends[count - 1];
    }
}
