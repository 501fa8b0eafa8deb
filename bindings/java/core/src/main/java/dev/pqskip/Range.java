package dev.pqskip;

/**
 * Bytes that a {@link Decoder} needs.
 *
 * @param source which file; each decoder says how it numbers them
 * @param offset the first byte, from the start of the file
 * @param length how many bytes
 */
public record Range(long source, long offset, long length) {
    /** Refuses negative numbers. */
    public Range {
        Convert.unsigned(source, "the source");
        Convert.unsigned(offset, "the offset");
        Convert.unsigned(length, "the length");
    }
}
