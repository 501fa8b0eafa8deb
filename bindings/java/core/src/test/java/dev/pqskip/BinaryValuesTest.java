package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BinaryValuesTest {
    private final byte[][] values = Layouts.randomValues(new Random(2), 4096, 30);

    @ParameterizedTest
    @EnumSource
    void everyAccessorGivesTheValue(Layouts layout) {
        BinaryValues batch = layout.of(values);
        assertEquals(values.length, batch.size());
        for (int i = 0; i < values.length; i++) {
            byte[] value = values[i];
            assertArrayEquals(value, Arrays.copyOfRange(batch.buffer(i), batch.start(i), batch.end(i)));
            assertArrayEquals(value, batch.getBinary(i));
            assertEquals(value.length, batch.length(i));

            byte[] padded = new byte[value.length + 3];
            assertEquals(value.length, batch.copyTo(i, padded, 2));
            assertArrayEquals(value, Arrays.copyOfRange(padded, 2, 2 + value.length));
            assertTrue(batch.contentEquals(i, padded, 2, value.length));
            assertFalse(batch.contentEquals(i, padded, 2, value.length + 1));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBatchCrossesNoMoreThanOncePerArray(Layouts layout) {
        List<Integer> crossings = new ArrayList<>();
        Batch.forEach(layout.of(values), batch -> crossings.add(batch.count));
        int most = layout == Layouts.AN_ARRAY_EACH ? values.length / 256 : Layouts.ARRAYS;
        assertTrue(crossings.size() <= most, crossings::toString);
        assertEquals(values.length, crossings.stream().mapToInt(count -> count).sum());
    }

    @ParameterizedTest
    @EnumSource(names = {"OFFSETS", "ONE_ARRAY", "PAGES"})
    void sharedArraysAreNotCopied(Layouts layout) {
        BinaryValues batch = layout.of(values);
        List<byte[]> arrays = List.of(batch.buffer(0), batch.buffer(100), batch.buffer(200));
        Batch.forEach(batch, part -> assertTrue(arrays.contains(part.data)));
    }

    @Test
    void fixedWidthValuesLieEndToEnd() {
        byte[] data = {1, 2, 3, 4, 5};
        BinaryValues pairs = BinaryValues.ofFixed(data, 2, 2);
        assertSame(data, pairs.buffer(1));
        assertArrayEquals(new byte[] {3, 4}, pairs.getBinary(1));
    }

    @Test
    void badIndicesAndRangesThrow() {
        BinaryValues one = BinaryValues.ofStrings("abc");
        byte[] target = new byte[4];
        List<Executable> outOfBounds = List.of(
                () -> one.buffer(1),
                () -> one.start(-1),
                () -> one.end(1),
                () -> one.length(1),
                () -> one.getBinary(1),
                () -> one.copyTo(0, target, 2),
                () -> one.copyTo(0, target, -1),
                () -> one.contentEquals(0, target, 2, 3),
                () -> one.contentEquals(0, target, Integer.MAX_VALUE, 3),
                () -> BinaryValues.ofOffsets(target, new int[2], 2),
                () -> BinaryValues.ofOffsets(target, new int[] {2, 9}, 1).getBinary(0),
                () -> BinaryValues.ofFixed(target, 1 << 16, 1 << 16),
                () -> Batch.forEach(BinaryValues.of(2, i -> new byte[1], i -> 0, i -> 2), batch -> {}));
        outOfBounds.forEach(call -> assertThrows(IndexOutOfBoundsException.class, call));
        assertArrayEquals(new byte[4], target);
        assertThrows(IllegalArgumentException.class, () -> one.contentEquals(0, target, 0, -1));
        assertThrows(IllegalArgumentException.class, () -> BinaryValues.ofOffsets(target, new int[2], -1));
        assertThrows(IllegalArgumentException.class, () -> BinaryValues.ofFixed(target, -1, 1));
    }
}
