package dev.pqskip;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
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
    /** Values with an array each are gathered in pieces that stay in the processor's first cache. */
    private static final int PIECE_VALUES = 512;
    private static final int PIECE_BYTES = 16 << 10;
    private static final int PAIR_BYTES = 2 * Long.BYTES;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    byte[] data;
    int[] starts;
    int[] ends;
    int count;
    /** Each value's index in the whole, in ascending order. Null if they follow on from {@link #firstIndex}. */
    private int[] indices;
    private int firstIndex;

    private Batch(byte[] data, int[] starts, int[] ends, int count) {
        this.data = data;
        this.starts = starts;
        this.ends = ends;
        this.count = count;
    }

    /**
     * Passes on every value once, in at most one batch for each backing array. Values that share their array with
     * few neighbours are gathered into a scratch array instead. The native side checks ranges too.
     */
    static void forEach(BinaryValues values, Consumer<Batch> action) {
        int size = values.size();
        if (size == 0) {
            return;
        }
        if (values.arrays != null) {
            gather(values.arrays, action);
            return;
        }
        byte[] first = Objects.requireNonNull(values.buffer(0), "a value's buffer");
        if (values.offsets != null) {
            action.accept(new Batch(first, values.offsets, Arrays.copyOfRange(values.offsets, 1, size + 1), size));
            return;
        }
        Batch whole = new Batch(first, new int[size], new int[size], size);
        byte[][] buffers = null;
        long bytes = 0;
        for (int i = 0; i < size; i++) {
            byte[] buffer = Objects.requireNonNull(values.buffer(i), "a value's buffer");
            if (buffer != first) {
                buffers = buffers == null ? new byte[size][] : buffers;
                buffers[i] = buffer;
            }
            whole.starts[i] = values.start(i);
            whole.ends[i] = values.end(i);
            bytes += whole.ends[i] - Objects.checkFromToIndex(whole.starts[i], whole.ends[i], buffer.length);
        }
        if (buffers == null) {
            action.accept(whole);
        } else {
            whole.split(buffers, bytes, action);
        }
    }

    /** Sets the bits of the whole from this batch's {@code bitmap}. */
    void scatter(byte[] bitmap, byte[] whole) {
        if (indices == null || indices[count - 1] == count - 1) {
            for (int i = 0, at = firstIndex >>> 3; i < bitmap.length; i++, at++) {
                int bits = (bitmap[i] & 0xff) << (firstIndex & 7);
                whole[at] |= (byte) bits;
                if (bits > 0xff) {
                    whole[at + 1] |= (byte) (bits >>> 8);
                }
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            whole[indices[i] >>> 3] |= (byte) ((bitmap[i >>> 3] >>> (i & 7) & 1) << (indices[i] & 7));
        }
    }

    static byte[] bitmapFor(int count) {
        return new byte[(count + 7) >>> 3];
    }

    /** For values that each fill an array. A long one is passed in place. */
    private static void gather(byte[][] arrays, Consumer<Batch> action) {
        int capacity = Math.min(arrays.length, PIECE_VALUES);
        byte[] scratch = new byte[Math.min(capacity * RUN_BYTES, PIECE_BYTES)];
        Batch piece = new Batch(scratch, new int[capacity], new int[capacity], 0);
        for (; piece.firstIndex < arrays.length; piece.firstIndex += piece.count) {
            piece.data = scratch;
            piece.count = piece.copyFrom(arrays);
            if (piece.count == 0) {
                piece.data = arrays[piece.firstIndex];
                piece.ends[piece.count++] = piece.data.length;
            }
            action.accept(piece);
        }
    }

    /** Copies values until one is long or does not fit, and tells how many. */
    private int copyFrom(byte[][] arrays) {
        int fitting = layOut(arrays);
        byte[] destination = data;
        int[] places = starts;
        for (int i = 0, first = firstIndex; i < fitting; i++) {
            copy(arrays[first + i], destination, places[i]);
        }
        return fitting;
    }

    /** In a loop this short, the cache misses of many arrays overlap. */
    private int layOut(byte[][] arrays) {
        int most = Math.min(starts.length, arrays.length - firstIndex);
        for (int i = 0, used = 0; i < most; i++) {
            int length = Objects.requireNonNull(arrays[firstIndex + i], "a value's buffer").length;
            if (length >= RUN_BYTES || length > data.length - used) {
                return i;
            }
            starts[i] = used;
            used += length;
            ends[i] = used;
        }
        return most;
    }

    /** A key's length is as good as random, so it is copied in overlapping parts, with few branches on its length. */
    private static void copy(byte[] value, byte[] destination, int start) {
        int lastPair = value.length - PAIR_BYTES;
        if (lastPair >= 0 && lastPair <= 2 * PAIR_BYTES) {
            copyPair(value, 0, destination, start);
            copyPair(value, lastPair >>> 1, destination, start);
            copyPair(value, lastPair, destination, start);
        } else if (lastPair < 0 && value.length >= Long.BYTES) {
            copyWord(value, 0, destination, start);
            copyWord(value, value.length - Long.BYTES, destination, start);
        } else {
            System.arraycopy(value, 0, destination, start, value.length);
        }
    }

    private static void copyPair(byte[] value, int at, byte[] destination, int start) {
        copyWord(value, at, destination, start);
        copyWord(value, at + Long.BYTES, destination, start);
    }

    private static void copyWord(byte[] value, int at, byte[] destination, int start) {
        WORDS.set(destination, start + at, (long) WORDS.get(value, at));
    }

    /** A null among {@code buffers} stands for {@link #data}. */
    private void split(byte[][] buffers, long allBytes, Consumer<Batch> action) {
        Map<byte[], Batch> inPlace = new IdentityHashMap<>();
        Batch scratch = null;
        for (int from = 0, to; from < count; from = to) {
            byte[] buffer = buffers[from] == null ? data : buffers[from];
            long bytes = 0;
            for (to = from; to < count && buffers[to] == buffers[from]; to++) {
                bytes += ends[to] - starts[to];
            }
            if (to - from >= RUN_VALUES || bytes >= RUN_BYTES) {
                Batch batch = inPlace.computeIfAbsent(buffer, array -> part(array, RUN_VALUES));
                for (int i = from; i < to; i++) {
                    batch.add(i, starts[i], ends[i]);
                }
                continue;
            }
            if (scratch == null) {
                scratch = part(new byte[(int) Math.min(allBytes, SCRATCH_BYTES)], count - from);
            } else if (scratch.usedBytes() + bytes > scratch.data.length) {
                action.accept(scratch);
                scratch.count = 0;
            }
            for (int i = from; i < to; i++) {
                scratch.addCopy(i, buffer, starts[i], ends[i] - starts[i]);
            }
        }
        if (scratch != null) {
            action.accept(scratch);
        }
        inPlace.values().forEach(action);
    }

    private static Batch part(byte[] data, int capacity) {
        Batch batch = new Batch(data, new int[capacity], new int[capacity], 0);
        batch.indices = new int[capacity];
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
        System.arraycopy(source, start, data, used, length);
        add(index, used, used + length);
    }

    private int usedBytes() {
        return count == 0 ? 0 : ends[count - 1];
    }
}
