package dev.pqskip;

/** What a column's index serves. */
public enum IndexKind {
    /** Equality, IN and list containment, for any type. */
    BLOOM,
    /** Whole words of text, and the patterns that bound a word on both sides. */
    TOKENS,
    /** Any three or more bytes of text in a row, as in {@code LIKE '%needle%'}. */
    SUBSTRINGS,
    /** Ranges and tests for null, by the true bounds and null count of each page's rows. */
    BOUNDS;

    /** The false-positive rate that suits it. */
    public double defaultFpp() {
        return Native.kindDefaultFpp(ordinal());
    }
}
