package dev.pqskip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** The functions of the shim in bindings/jni. Callers check every range, and hold the lock of every handle. */
final class Native {
    // The element types of a batch.
    static final int INT = 0;
    static final int LONG = 1;
    static final int FLOAT = 2;
    static final int DOUBLE = 3;
    static final int HASH = 4;

    // How bytes are handed over.
    static final int COPY_ARRAY = 0;
    static final int COPY_BUFFER = 1;
    static final int LEND_BUFFER = 2;

    static {
        NativeLoader.load();
    }

    private Native() {}

    /** The shim calls this to throw a failed call's error. */
    private static void raise(int status, byte[] message) {
        throw PqskipException.forStatus(status, string(message));
    }

    static byte[] utf8(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    static String string(byte[] utf8) {
        return utf8 == null ? null : new String(utf8, UTF_8);
    }

    static List<String> strings(byte[][] utf8) {
        return Arrays.stream(utf8).map(Native::string).toList();
    }

    /** Refuses a number that C would read as a huge unsigned one. */
    static long unsigned(long value, String what) {
        if (value < 0) {
            throw new IllegalArgumentException(what + " is negative: " + value);
        }
        return value;
    }

    static native byte[] kernelName();

    static native long bloomNew(long bytes);
    static native long bloomWithCapacity(long distinct, double fpp);
    static native long bloomBytesFor(long distinct, double fpp);
    static native long bloomOpen(boolean hasHeader, Object source, int mode, int offset, int length);
    static native byte[] bloomEncode(long filter);
    static native byte[] bloomBitset(long filter);
    static native int bloomBlockCount(long filter);
    static native double bloomEstimatedFpp(long filter);
    static native long bloomCopy(long filter);
    static native void bloomUnion(long filter, long other);
    static native void bloomFold(long filter, long bytes);
    static native void bloomFoldToFpp(long filter, double fpp);
    static native long bloomHash(byte[] value, int offset, int length);
    static native void bloomInsertNumber(long filter, int type, long bits);
    static native boolean bloomCheckNumber(long filter, int type, long bits);
    static native void bloomInsertNumbers(long filter, int type, Object values, int offset, int count);
    static native void bloomCheckNumbers(long filter, int type, Object values, int offset, int count, byte[] bitmap);
    static native void bloomInsertRanges(long filter, byte[] data, int[] starts, int[] ends, int count);
    static native void bloomCheckRanges(long filter, byte[] data, int[] starts, int[] ends, int count, byte[] bitmap);
    static native void bloomFree(long filter);

    static native byte[][] tokensOf(byte[] literal, boolean leftPinned, boolean rightPinned);
    static native long tokenFilterNew(long items, double rate);
    static native long tokenFilterDecode(Object source, int mode, int offset, int length, int[] consumed);
    static native byte[] tokenFilterEncode(long filter);
    static native long tokenFilterBitCount(long filter);
    static native int tokenFilterHashCount(long filter);
    static native void tokenFilterAdd(long filter, byte[] item, int length);
    static native void tokenFilterAddTexts(long filter, byte[] data, int[] starts, int[] ends, int count);
    static native boolean tokenFilterCheck(long filter, byte[] item);
    static native boolean tokenFilterCheckLiteral(long filter, byte[] literal, boolean leftPinned, boolean rightPinned);
    static native void tokenFilterFree(long filter);
    static native long tokenBuilderNew(double rate);
    static native void tokenBuilderAdd(long builder, byte[] item, int length);
    static native void tokenBuilderAddTexts(long builder, byte[] data, int[] starts, int[] ends, int count);
    static native long tokenBuilderDistinctCount(long builder);
    static native long tokenBuilderBuild(long builder);
    static native void tokenBuilderFree(long builder);
}
