package dev.pqskip;

import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * How a leaf's values are stored, and what they mean. A part that the type does not have is 0, false or empty.
 *
 * @param physical how they are stored
 * @param logical what they mean
 * @param length of a FIXED_LEN_BYTE_ARRAY: its length
 * @param bits of an INTEGER: its width
 * @param isSigned of an INTEGER: whether it is signed
 * @param precision of a DECIMAL: its precision
 * @param scale of a DECIMAL: its scale
 * @param unit of a TIME or a TIMESTAMP: its unit
 * @param isUtc of a TIME or a TIMESTAMP: whether it is adjusted to UTC
 */
public record ColumnType(
        PhysicalType physical,
        LogicalType logical,
        int length,
        int bits,
        boolean isSigned,
        int precision,
        int scale,
        Optional<TimeUnit> unit,
        boolean isUtc) {

    /** From the first nine properties of a leaf, in the order in which the shim lists them. */
    static ColumnType of(long[] cells) {
        return new ColumnType(
                PhysicalType.values()[(int) cells[0]],
                LogicalType.values()[(int) cells[1]],
                (int) cells[2],
                (int) cells[3],
                cells[4] == 1,
                (int) cells[5],
                (int) cells[6],
                cells[7] == Native.UNSET ? Optional.empty() : Optional.of(Scalar.UNITS.get((int) cells[7])),
                cells[8] == 1);
    }
}
