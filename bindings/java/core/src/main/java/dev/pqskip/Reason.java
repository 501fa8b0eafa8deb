package dev.pqskip;

/** Why a row group is skipped or kept. Later releases may add reasons, so decide by {@link #keeps}. */
public enum Reason {
    // In the order of the PQSKIP_REASON_ constants.

    /** Kept: all the evidence allows a match. */
    MAY_MATCH(true),
    /** Kept: a filter or an index might have ruled it out, but it has none that serves. */
    NO_FILTER(true),
    /** Kept: the predicate cannot be applied to this file. */
    PREDICATE_NOT_USABLE(true),
    /** Kept: its writer is known to get this evidence wrong. */
    WRITER_DISTRUSTED(true),
    /** Kept: the index is stale, damaged or of a newer format. */
    INDEX_IGNORED(true),
    /** Kept: its filter is damaged, or of an unknown kind. */
    FILTER_DAMAGED(true),
    /** Kept: a range could not be read. */
    READ_FAILED(true),
    /** Skipped: it has no rows. */
    NO_ROWS(false),
    /** Skipped: no value of the column's type can match, as in {@code x = NULL}. */
    NEVER_TRUE(false),
    /** Skipped by its bounds or its counts of nulls and NaN. */
    STATISTICS(false),
    /** Skipped by pqskip's index. */
    INDEX(false),
    /** Skipped by the file's own bloom filter. */
    FILTER(false),
    /** Skipped by a value that the whole file has. */
    CONSTANTS(false),
    /** Skipped by the bounds and counts of its pages. */
    PAGE_INDEX(false),
    /** Skipped: the request does not cover it. */
    OUT_OF_SCOPE(false);

    private final boolean keeps;

    Reason(boolean keeps) {
        this.keeps = keeps;
    }

    /** Whether a row group with this reason has to be read. */
    public boolean keeps() {
        return keeps;
    }
}
