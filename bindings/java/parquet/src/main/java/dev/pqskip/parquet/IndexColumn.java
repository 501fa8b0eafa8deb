package dev.pqskip.parquet;

import dev.pqskip.Column;
import dev.pqskip.IndexKind;
import dev.pqskip.WantedColumn;
import java.io.Serializable;
import java.util.Objects;
import java.util.OptionalDouble;

/**
 * A column that a sidecar is to have.
 *
 * @param column the column, which may be a list of plain values
 * @param kind what its index serves
 * @param fpp the false-positive rate for each key; if empty, the one that it was last indexed with, or its kind's default
 */
public record IndexColumn(Column column, IndexKind kind, OptionalDouble fpp) implements Serializable {
    /** Refuses a rate that does not lie between 0 and 1. */
    public IndexColumn {
        Objects.requireNonNull(column);
        Objects.requireNonNull(kind);
        if (!fpp.stream().allMatch(value -> value > 0 && value < 1)) {
            throw new IllegalArgumentException("a rate lies between 0 and 1, and " + fpp.getAsDouble() + " does not");
        }
    }

    /** A column with no rate of its own. */
    public static IndexColumn of(Column column, IndexKind kind) {
        return new IndexColumn(column, kind, OptionalDouble.empty());
    }

    /** This column at another false-positive rate. */
    public IndexColumn withFpp(double fpp) {
        return new IndexColumn(column, kind, OptionalDouble.of(fpp));
    }

    WantedColumn toWanted() {
        return new WantedColumn(column, kind, fpp.orElse(0));
    }

    /** What is serialized, since an {@link OptionalDouble} cannot be. */
    private record Stored(Column column, IndexKind kind, Double fpp) implements Serializable {
        private Object readResolve() {
            return fpp == null ? of(column, kind) : of(column, kind).withFpp(fpp);
        }
    }

    private Object writeReplace() {
        return new Stored(column, kind, fpp.isPresent() ? fpp.getAsDouble() : null);
    }
}
