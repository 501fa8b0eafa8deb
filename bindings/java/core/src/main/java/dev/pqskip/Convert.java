package dev.pqskip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** Conversions around native calls. They stand apart from {@link Native} so that making a value loads no library. */
final class Convert {
    private Convert() {}

    static byte[] utf8(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    static byte[][] utf8(List<String> texts) {
        return texts.stream().map(Convert::utf8).toArray(byte[][]::new);
    }

    static String string(byte[] utf8) {
        return utf8 == null ? null : new String(utf8, UTF_8);
    }

    static List<String> strings(byte[][] utf8) {
        return Arrays.stream(utf8).map(Convert::string).toList();
    }

    /** Refuses a number that C would read as a huge unsigned one. */
    static long unsigned(long value, String what) {
        if (value < 0) {
            throw new IllegalArgumentException(what + " is negative: " + value);
        }
        return value;
    }

    static OptionalLong optional(long value) {
        return value == Native.UNSET ? OptionalLong.empty() : OptionalLong.of(value);
    }

    static OptionalInt optionalInt(long value) {
        return value == Native.UNSET ? OptionalInt.empty() : OptionalInt.of((int) value);
    }

    static LongFunction<Void> returningNothing(LongConsumer call) {
        return address -> {
            call.accept(address);
            return null;
        };
    }

    /** Runs a call with a native object that nothing else can reach, and then frees the object. */
    static <T> T using(long address, LongConsumer free, LongFunction<T> call) {
        try {
            return call.apply(address);
        } finally {
            free.accept(address);
        }
    }
}
