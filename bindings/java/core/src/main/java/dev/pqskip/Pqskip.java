package dev.pqskip;

/**
 * Facts about the native library. Calling either method loads it, or throws {@link UnsatisfiedLinkError} with the
 * cause, so a host can find out at its start whether pqskip is usable.
 */
public final class Pqskip {
    private Pqskip() {}

    /** The release, such as {@code 1.1.0}. */
    public static String version() {
        int version = Native.version();
        return version / 1_000_000 + "." + version / 1000 % 1000 + "." + version % 1000;
    }

    /** The SIMD kernel in use: {@code portable}, {@code avx2}, {@code avx512} or {@code neon}. */
    public static String kernel() {
        return Convert.string(Native.kernelName());
    }
}
