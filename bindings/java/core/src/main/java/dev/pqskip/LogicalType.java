package dev.pqskip;

/** What a leaf's values mean, from its logical type or, without one, its legacy converted type. */
public enum LogicalType {
    // In the order of the PQSKIP_LOGICAL_ constants.

    /** The physical type says it all. That includes a signed INT32 or INT64 of full width. */
    NONE,
    /** One whose values pqskip does not compare, such as INTERVAL or GEOMETRY. */
    OTHER,
    STRING,
    ENUM,
    JSON,
    BSON,
    UUID,
    FLOAT16,
    INTEGER,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP
}
