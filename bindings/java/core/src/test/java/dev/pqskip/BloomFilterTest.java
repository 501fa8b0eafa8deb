package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** parquet-java's filter is the oracle. */
class BloomFilterTest {
    private static final int BYTES = 16 << 10;
    /** Batches start here in their arrays. */
    private static final int OFFSET = 3;

    private final BlockSplitBloomFilter theirs = new BlockSplitBloomFilter(BYTES);
    private final Random random = new Random(1);

    private interface Probe {
        boolean mayContain(BloomFilter filter, int index);
    }

    /** Inserts the first {@code count} values both ways, and checks twice as many both ways. */
    private void assertAgrees(int count, IntToLongFunction theirHash, ObjIntConsumer<BloomFilter> insertOne,
            Consumer<BloomFilter> insertBatch, Probe checkOne, Function<BloomFilter, BitSet> checkBatch)
            throws IOException {
        BlockSplitBloomFilter oracle = new BlockSplitBloomFilter(BYTES);
        try (BloomFilter single = BloomFilter.ofSize(BYTES); BloomFilter batched = BloomFilter.ofSize(BYTES)) {
            for (int i = OFFSET; i < OFFSET + count; i++) {
                oracle.insertHash(theirHash.applyAsLong(i));
                insertOne.accept(single, i);
            }
            insertBatch.accept(batched);
            assertArrayEquals(bitsetOf(oracle), single.bitset());
            assertArrayEquals(bitsetOf(oracle), batched.bitset());

            BitSet expected = new BitSet();
            for (int i = 0; i < 2 * count; i++) {
                expected.set(i, oracle.findHash(theirHash.applyAsLong(OFFSET + i)));
                assertEquals(expected.get(i), checkOne.mayContain(single, OFFSET + i));
            }
            assertEquals(expected, checkBatch.apply(batched));
        }
    }

    /** The largest count spans several pins. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 13, 17_001})
    void numbersAgreeBitForBit(int count) throws IOException {
        int size = OFFSET + 2 * count;
        int[] ints = random.ints(size).toArray();
        long[] longs = random.longs(size).toArray();
        double[] doubles = random.doubles(size, -1e9, 1e9).toArray();
        float[] floats = new float[size];
        IntStream.range(0, size).forEach(i -> floats[i] = (float) doubles[i]);

        assertAgrees(count, i -> theirs.hash(ints[i]),
                (f, i) -> f.insertInt(ints[i]), f -> f.insertInts(ints, OFFSET, count),
                (f, i) -> f.mayContainInt(ints[i]), f -> f.mayContainInts(ints, OFFSET, 2 * count));
        assertAgrees(count, i -> theirs.hash(longs[i]),
                (f, i) -> f.insertLong(longs[i]), f -> f.insertLongs(longs, OFFSET, count),
                (f, i) -> f.mayContainLong(longs[i]), f -> f.mayContainLongs(longs, OFFSET, 2 * count));
        assertAgrees(count, i -> theirs.hash(floats[i]),
                (f, i) -> f.insertFloat(floats[i]), f -> f.insertFloats(floats, OFFSET, count),
                (f, i) -> f.mayContainFloat(floats[i]), f -> f.mayContainFloats(floats, OFFSET, 2 * count));
        assertAgrees(count, i -> theirs.hash(doubles[i]),
                (f, i) -> f.insertDouble(doubles[i]), f -> f.insertDoubles(doubles, OFFSET, count),
                (f, i) -> f.mayContainDouble(doubles[i]), f -> f.mayContainDoubles(doubles, OFFSET, 2 * count));
        assertAgrees(count, i -> longs[i],
                (f, i) -> f.insertHash(longs[i]), f -> f.insertHashes(longs, OFFSET, count),
                (f, i) -> f.mayContainHash(longs[i]), f -> f.mayContainHashes(longs, OFFSET, 2 * count));
    }

    /** Long values make the shim end a pin early. */
    @ParameterizedTest
    @ValueSource(ints = {40, 3000})
    void binariesAgreeBitForBitInEveryLayout(int maxLength) throws IOException {
        int count = 1201;
        byte[][] values = Layouts.randomValues(random, OFFSET + 2 * count, maxLength);
        byte[][] inserted = Arrays.copyOfRange(values, OFFSET, OFFSET + count);
        byte[][] checked = Arrays.copyOfRange(values, OFFSET, values.length);
        for (Layouts layout : Layouts.values()) {
            assertAgrees(count, i -> theirs.hash(Binary.fromConstantByteArray(values[i])),
                    (f, i) -> f.insertBinary(values[i]), f -> f.insertBinaries(layout.of(inserted)),
                    (f, i) -> f.mayContainBinary(values[i]), f -> f.mayContainBinaries(layout.of(checked)));
        }
    }

    /** They are gathered in pieces, and a long one is passed in place, so a piece may start at any bit. */
    @Test
    void valuesWithAnArrayEachKeepTheirPlaces() {
        Random random = new Random(1);
        byte[][] values = new byte[3000][];
        BitSet inserted = new BitSet();
        try (BloomFilter filter = BloomFilter.withCapacity(values.length, 1e-6)) {
            for (int i = 0; i < values.length; i++) {
                values[i] = new byte[8 + random.nextInt(i > 1200 && i % 37 == 0 ? 40_000 : i < 600 ? 8 : 100)];
                random.nextBytes(values[i]);
                if (random.nextBoolean()) {
                    filter.insertBinary(values[i]);
                    inserted.set(i);
                }
            }
            assertEquals(inserted, filter.mayContainBinaries(BinaryValues.of(values)));
        }
    }

    /** JNI's own encoding differs for NUL and for characters outside the basic plane. */
    @Test
    void stringsAreHashedAsRealUtf8() throws IOException {
        String[] texts = {"", "", "", "a\0b", "😀", "é本", "a", "b", "😁"};
        assertAgrees(3, i -> theirs.hash(Binary.fromString(texts[i])),
                (f, i) -> f.insertString(texts[i]),
                f -> f.insertBinaries(BinaryValues.ofStrings(Arrays.copyOfRange(texts, OFFSET, 6))),
                (f, i) -> f.mayContainString(texts[i]),
                f -> f.mayContainBinaries(BinaryValues.ofStrings(Arrays.copyOfRange(texts, OFFSET, 9))));
    }

    @Test
    void eitherZeroMatchesTheOtherAndNanIsNeverRuledOut() {
        try (BloomFilter filter = BloomFilter.ofSize(BYTES)) {
            assertFalse(filter.mayContainDouble(0.0));
            assertTrue(filter.mayContainDouble(Double.NaN) && filter.mayContainFloat(Float.NaN));
            filter.insertDouble(-0.0);
            filter.insertFloat(-0.0f);
            assertTrue(filter.mayContainDouble(0.0) && filter.mayContainFloat(0.0f));
        }
    }

    @Test
    void theStoredFormIsParquetJavasFromEveryKindOfBuffer() throws IOException {
        LongStream.range(0, 500).forEach(value -> theirs.insertHash(theirs.hash(value)));
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        Util.writeBloomFilterHeader(ParquetMetadataConverter.toBloomFilterHeader(theirs), stored);
        theirs.writeTo(stored);
        byte[] bytes = stored.toByteArray();

        ByteBuffer heap = ByteBuffer.allocate(bytes.length + 9).put(7, bytes).position(2).slice().position(5);
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length + 5).put(5, bytes).position(5);
        for (ByteBuffer buffer : List.of(heap, heap.asReadOnlyBuffer(), direct, direct.asReadOnlyBuffer())) {
            try (BloomFilter filter = BloomFilter.decode(buffer)) {
                assertArrayEquals(bytes, filter.encode());
                assertEquals(5, buffer.position());
            }
        }
        try (BloomFilter inPlace = BloomFilter.decodeInPlace(direct);
                BloomFilter bare = BloomFilter.fromBitset(ByteBuffer.wrap(bitsetOf(theirs)))) {
            assertArrayEquals(bytes, inPlace.encode());
            assertArrayEquals(bytes, bare.encode());
        }
    }

    @Test
    void onlyALentBufferIsReadInPlaceAndItIsNeverWritten() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(32);
        try (BloomFilter copied = BloomFilter.fromBitset(buffer);
                BloomFilter lent = BloomFilter.fromBitsetInPlace(buffer)) {
            buffer.put(0, (byte) 1);
            assertEquals(0, copied.bitset()[0]);
            assertEquals(1, lent.bitset()[0]);
            // This releases the loan, which -Xcheck:jni would report if it happened under a pin.
            lent.insertLongs(new long[] {1, 2, 3}, 0, 3);
            assertTrue(lent.mayContainLong(2));
            assertEquals(ByteBuffer.allocate(32).put(0, (byte) 1), buffer);
        }
        assertThrows(IllegalArgumentException.class, () -> BloomFilter.fromBitsetInPlace(ByteBuffer.allocate(32)));
    }

    @Test
    void aLentBufferLivesAsLongAsItsFilterAndNoLonger() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(BYTES);
        WeakReference<ByteBuffer> weak = new WeakReference<>(buffer);
        try (BloomFilter filter = BloomFilter.fromBitsetInPlace(buffer)) {
            buffer = null;
            System.gc();
            assertFalse(weak.refersTo(null));
            assertFalse(filter.mayContainLong(1));
        }
        System.gc();
        assertTrue(weak.refersTo(null));
    }

    @Test
    void unionAndFoldGiveTheFilterThatTheValuesWouldHaveMade() throws IOException {
        BlockSplitBloomFilter small = new BlockSplitBloomFilter(BYTES / 4);
        LongStream.range(0, 200).forEach(value -> small.insertHash(small.hash(value)));
        try (BloomFilter low = BloomFilter.ofSize(BYTES); BloomFilter high = BloomFilter.ofSize(2 * BYTES)) {
            LongStream.range(0, 100).forEach(low::insertLong);
            LongStream.range(100, 200).forEach(high::insertLong);
            low.union(high);
            low.union(low);
            try (BloomFilter folded = low.copy()) {
                folded.fold(BYTES / 4);
                assertArrayEquals(bitsetOf(small), folded.bitset());
            }
            assertEquals(BYTES, low.sizeInBytes());
            low.foldToFpp(0.01);
            assertTrue(low.sizeInBytes() < BYTES / 4 && low.estimatedFpp() <= 0.01 && low.estimatedFpp() > 0);
        }
    }

    @Test
    void capacityIsRoundedUpToAPowerOfTwo() {
        long bytes = BloomFilter.bytesFor(10_000, 0.01);
        // The format's own table gives 10.5 bits a value at this rate.
        assertEquals(10.5, bytes * 8 / 10_000.0, 0.1);
        try (BloomFilter filter = BloomFilter.withCapacity(10_000, 0.01)) {
            assertEquals(16 << 10, filter.sizeInBytes());
        }
    }

    @Test
    void badArgumentsThrow() {
        assertThrows(IllegalArgumentException.class, () -> BloomFilter.ofSize(-1));
        assertThrows(IllegalArgumentException.class, () -> BloomFilter.withCapacity(10, Double.NaN));
        assertEquals(PqskipException.Kind.LIMIT_EXCEEDED,
                assertThrows(PqskipException.class, () -> BloomFilter.ofSize(Long.MAX_VALUE)).kind());
        assertEquals(PqskipException.Kind.CORRUPT,
                assertThrows(PqskipException.class, () -> BloomFilter.decode(ByteBuffer.allocateDirect(9))).kind());
        try (BloomFilter filter = BloomFilter.ofSize(64)) {
            assertThrows(IndexOutOfBoundsException.class, () -> filter.insertLongs(new long[4], 2, 3));
            assertThrows(IndexOutOfBoundsException.class, () -> filter.mayContainInts(new int[4], -1, 1));
            assertThrows(IllegalArgumentException.class, () -> filter.mayContainInts(new int[4], 0, -1));
            assertThrows(NullPointerException.class, () -> filter.insertLongs(null, 0, 0));
            assertThrows(NullPointerException.class, () -> filter.insertBinaries(BinaryValues.of(new byte[1][])));
            assertThrows(IllegalArgumentException.class, () -> filter.fold(48));
            for (int[] offsets : new int[][] {{0, 5}, {-1, 2}, {3, 2}, {0, -1}}) {
                BinaryValues outside = BinaryValues.ofOffsets(new byte[4], offsets, 1);
                assertThrows(IndexOutOfBoundsException.class, () -> filter.insertBinaries(outside));
                assertThrows(IndexOutOfBoundsException.class, () -> filter.mayContainBinaries(outside));
            }
            assertArrayEquals(new byte[64], filter.bitset());
        }
    }

    private static byte[] bitsetOf(BlockSplitBloomFilter filter) throws IOException {
        ByteArrayOutputStream bitset = new ByteArrayOutputStream();
        filter.writeTo(bitset);
        return bitset.toByteArray();
    }
}
