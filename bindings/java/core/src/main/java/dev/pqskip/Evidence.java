package dev.pqskip;

/** What a prune may go by, in the order in which it does. */
public enum Evidence {
    // The PQSKIP_EVIDENCE_ constants are these ordinals' bits.

    /** Values that the whole file has. */
    CONSTANTS,
    /** pqskip's own index, of the table or in a sidecar. */
    INDEX,
    /** Each chunk's bounds and counts, in the footer. */
    STATISTICS,
    /** The file's own bloom filters. */
    BLOOM_FILTERS,
    /** Each page's bounds and counts. */
    PAGE_INDEX
}
