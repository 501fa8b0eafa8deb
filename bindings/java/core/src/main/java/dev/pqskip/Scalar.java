package dev.pqskip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * A literal with a type of its own. It is immutable, and copies any array that it is given.
 *
 * <p>It is bound anew to each file's column, exactly or not at all. A file where it cannot be bound is kept, with a
 * warning.
 */
public final class Scalar implements Serializable {
    private static final long serialVersionUID = 1;

    private static final byte[] NO_BYTES = {};
    /** In the order of the PQSKIP_UNIT_ constants. */
    static final List<TimeUnit> UNITS =
            List.of(TimeUnit.SECONDS, TimeUnit.MILLISECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS);

    /** SQL's NULL. A comparison with it is neither true nor false. */
    public static final Scalar NULL = number(Native.SCALAR_NULL, 0);

    private final int kind;
    private final long number;
    /** A decimal's scale, or a time's unit. */
    private final int detail;
    private final byte[] bytes;

    private Scalar(int kind, long number, int detail, byte[] bytes) {
        this.kind = kind;
        this.number = number;
        this.detail = detail;
        this.bytes = bytes;
    }

    /** A boolean. */
    public static Scalar of(boolean value) {
        return number(Native.SCALAR_BOOLEAN, value ? 1 : 0);
    }

    /** An exact integer, for an integer, decimal or floating-point column of any width. */
    public static Scalar of(long value) {
        return number(Native.SCALAR_INTEGER, value);
    }

    /** The integer from 0 to 2<sup>64</sup> - 1 that has these bits. */
    public static Scalar unsigned(long bits) {
        return number(Native.SCALAR_UNSIGNED, bits);
    }

    /** A half-precision float, from its bits. */
    public static Scalar float16(short bits) {
        return number(Native.SCALAR_FLOAT16, bits);
    }

    /** A float. Against an integer or decimal column it stands for every value that rounds to it. */
    public static Scalar of(float value) {
        return number(Native.SCALAR_FLOAT, Float.floatToRawIntBits(value));
    }

    /** A double. Against an integer or decimal column it stands for every value that rounds to it. */
    public static Scalar of(double value) {
        return number(Native.SCALAR_DOUBLE, Double.doubleToRawLongBits(value));
    }

    /** An exact number of any width. */
    public static Scalar of(BigDecimal value) {
        return new Scalar(Native.SCALAR_DECIMAL, 0, value.scale(), value.unscaledValue().toByteArray());
    }

    /** A date, in days since 1970. */
    public static Scalar date(int days) {
        return number(Native.SCALAR_DATE, days);
    }

    /** A date. */
    public static Scalar of(LocalDate date) {
        if ((int) date.toEpochDay() != date.toEpochDay()) {
            throw new IllegalArgumentException(date + " is outside the range of a Parquet date");
        }
        return date((int) date.toEpochDay());
    }

    /** A time of day, in seconds or a finer unit since midnight. */
    public static Scalar time(long value, TimeUnit unit) {
        return temporal(Native.SCALAR_TIME, value, unit);
    }

    /** A time of day, exact to the nanosecond. */
    public static Scalar of(LocalTime time) {
        return time(time.toNanoOfDay(), TimeUnit.NANOSECONDS);
    }

    /**
     * A timestamp, in seconds or a finer unit since 1970. It is compared with the stored number: no time zone is
     * applied. Against a finer column it stands for every value that truncates or rounds to it, so give it in your
     * engine's own unit.
     */
    public static Scalar timestamp(long value, TimeUnit unit) {
        return temporal(Native.SCALAR_TIMESTAMP, value, unit);
    }

    /** A {@link #timestamp} in the finest unit that can count this far: nanoseconds from 1678 to 2261. */
    public static Scalar of(Instant instant) {
        for (int i = UNITS.size() - 1; i >= 0; i--) {
            TimeUnit unit = UNITS.get(i);
            long perSecond = unit.convert(1, TimeUnit.SECONDS);
            if (Math.abs(instant.getEpochSecond()) < Long.MAX_VALUE / perSecond
                    && instant.getNano() % unit.toNanos(1) == 0) {
                return timestamp(instant.getEpochSecond() * perSecond + instant.getNano() / unit.toNanos(1), unit);
            }
        }
        throw new IllegalArgumentException(instant + " is too far from 1970 for its precision");
    }

    /** A timestamp in the 12 bytes of an INT96. */
    public static Scalar int96(byte[] plain) {
        if (plain.length != 12) {
            throw new IllegalArgumentException("an INT96 has 12 bytes, not " + plain.length);
        }
        return bytes(Native.SCALAR_INT96, plain.clone());
    }

    /** Text, for a STRING, ENUM, JSON or binary column. It is compared as UTF-8, byte by byte. */
    public static Scalar of(String text) {
        return bytes(Native.SCALAR_STRING, text.getBytes(UTF_8));
    }

    /** Text from its bytes, which need not be UTF-8. */
    public static Scalar string(byte[] text) {
        return bytes(Native.SCALAR_STRING, text.clone());
    }

    /** Bytes, for a text, binary, fixed-length binary or UUID column. */
    public static Scalar binary(byte[] value) {
        return bytes(Native.SCALAR_BINARY, value.clone());
    }

    /** A UUID. */
    public static Scalar of(UUID uuid) {
        ByteBuffer buffer = ByteBuffer.allocate(16);
        buffer.putLong(uuid.getMostSignificantBits()).putLong(uuid.getLeastSignificantBits());
        return bytes(Native.SCALAR_UUID, buffer.array());
    }

    /** A value as the column stores it: its PLAIN bytes with no length prefix, or one byte for a BOOLEAN. */
    public static Scalar raw(byte[] plain) {
        return bytes(Native.SCALAR_RAW, plain.clone());
    }

    /** Whether the two were written alike. The integer 1 is not the decimal 1.0. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Scalar scalar
                && kind == scalar.kind
                && number == scalar.number
                && detail == scalar.detail
                && Arrays.equals(bytes, scalar.bytes);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, number, detail, Arrays.hashCode(bytes));
    }

    /** Scalars as they cross to native code, all in one call. */
    record Packed(long[] cells, byte[] data) implements Serializable {}

    static Packed pack(List<Scalar> scalars) {
        long[] cells = new long[scalars.size() * Native.CELLS];
        int cell = 0;
        int end = 0;
        for (Scalar scalar : scalars) {
            end = Math.addExact(end, scalar.bytes.length);
            cells[cell++] = scalar.kind;
            cells[cell++] = scalar.number;
            cells[cell++] = scalar.detail;
            cells[cell++] = end;
        }
        ByteBuffer data = ByteBuffer.allocate(end);
        scalars.forEach(scalar -> data.put(scalar.bytes));
        return new Packed(cells, data.array());
    }

    private static Scalar number(int kind, long number) {
        return new Scalar(kind, number, 0, NO_BYTES);
    }

    private static Scalar bytes(int kind, byte[] bytes) {
        return new Scalar(kind, 0, 0, bytes);
    }

    private static Scalar temporal(int kind, long value, TimeUnit unit) {
        if (!UNITS.contains(unit)) {
            throw new IllegalArgumentException("the unit is " + unit + ", and must be SECONDS or finer");
        }
        return new Scalar(kind, value, UNITS.indexOf(unit), NO_BYTES);
    }
}
