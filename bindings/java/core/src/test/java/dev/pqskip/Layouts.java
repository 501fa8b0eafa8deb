package dev.pqskip;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/** The ways in which a reader may lay out the same values. */
enum Layouts {
    OFFSETS,
    ONE_ARRAY,
    AN_ARRAY_EACH,
    PAGES,
    ALTERNATING,
    LONG_AND_SHORT_RUNS;

    static final int ARRAYS = 3;

    static byte[][] randomValues(Random random, int count, int maxLength) {
        byte[][] values = new byte[count][];
        for (int i = 0; i < count; i++) {
            values[i] = new byte[random.nextInt(maxLength + 1)];
            random.nextBytes(values[i]);
        }
        return values;
    }

    BinaryValues of(byte[][] values) {
        return switch (this) {
            case OFFSETS -> withOffsets(values);
            case ONE_ARRAY -> spread(values, i -> 0);
            case AN_ARRAY_EACH -> BinaryValues.of(values);
            case PAGES -> spread(values, i -> i / 100 % ARRAYS);
            case ALTERNATING -> spread(values, i -> i % ARRAYS);
            case LONG_AND_SHORT_RUNS -> spread(values, i -> i % 100 < 70 ? 0 : 1 + i % 2);
        };
    }

    private static BinaryValues withOffsets(byte[][] values) {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        int[] offsets = new int[values.length + 5];
        for (int i = 0; i < values.length; i++) {
            data.writeBytes(values[i]);
            offsets[i + 1] = data.size();
        }
        return BinaryValues.ofOffsets(data.toByteArray(), offsets, values.length);
    }

    /** Stores the values backwards, with gaps between them. */
    private static BinaryValues spread(byte[][] values, IntUnaryOperator arrayOf) {
        ByteArrayOutputStream[] streams = new ByteArrayOutputStream[ARRAYS];
        Arrays.setAll(streams, i -> new ByteArrayOutputStream());
        int[] starts = new int[values.length];
        for (int i = values.length - 1; i >= 0; i--) {
            ByteArrayOutputStream stream = streams[arrayOf.applyAsInt(i)];
            stream.write(0xff);
            starts[i] = stream.size();
            stream.writeBytes(values[i]);
        }
        byte[][] arrays = Arrays.stream(streams).map(ByteArrayOutputStream::toByteArray).toArray(byte[][]::new);
        return BinaryValues.of(
                values.length, i -> arrays[arrayOf.applyAsInt(i)], i -> starts[i], i -> starts[i] + values[i].length);
    }
}
