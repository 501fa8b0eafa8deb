package dev.pqskip;

/** What a column's index serves. */
public enum IndexKind {
    /** Equality, IN and list containment, for any type. */
    BLOOM,
    /** Whole words of text, and the patterns that bound a word on both sides. */
    TOKENS,
    /** Runs of three or more ASCII letters and digits anywhere in text, as in {@code LIKE '%needle%'}. */
    SUBSTRINGS
}
