package dev.pqskip;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** What a file under a table's folder is to the table, by its name. */
public enum Membership {
    // In the order of the PQSKIP_MEMBERSHIP_ constants.

    /** It belongs. If it is not Parquet, it is damaged. */
    DATA,
    /** It belongs if it {@linkplain #startsAsParquet starts as Parquet}. If not, it is a README or the like. */
    DATA_IF_PARQUET,
    /** It is left out, as Spark, Hive and Arrow do. DuckDB and Polars would read it. */
    HIDDEN,
    /** It is left out, and may be Parquet. */
    HIDDEN_IF_PARQUET,
    /** It is an engine's or pqskip's own. Such a folder need not be listed. */
    MACHINERY;

    /** Judges a file by its path from the table's folder, with / between its parts. */
    public static Membership of(String path) {
        return values()[Native.membershipOf(path.getBytes(StandardCharsets.UTF_8))];
    }

    /** Whether a file whose first four bytes are {@code head} is Parquet, whole or damaged. */
    public static boolean startsAsParquet(byte[] head) {
        return Native.startsAsParquet(Objects.requireNonNull(head));
    }
}
