package dev.pqskip.spark;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampNTZType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;

import dev.pqskip.Scalar;
import java.time.LocalDate;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/** Catalyst's values as scalars. */
final class Literals {
    private static final Set<DataType> PLAIN_TYPES =
            Set.of(BooleanType, ByteType, ShortType, IntegerType, LongType, FloatType, DoubleType, StringType, BinaryType);

    /**
     * Spark may move a stored date or time from before 1900 to another calendar, but never to this day or later. So a
     * literal from this day on compares with a stored value as it does with what Spark reads.
     */
    private static final long FIRST_SAFE_DAY = LocalDate.of(1900, 1, 3).toEpochDay();

    private Literals() {}

    static boolean isUsable(Object value, DataType type) {
        if (DateType.equals(type)) {
            return value == null || (Integer) value >= FIRST_SAFE_DAY;
        }
        if (isTimestamp(type)) {
            return value == null || (Long) value >= TimeUnit.DAYS.toMicros(FIRST_SAFE_DAY);
        }
        return type instanceof DecimalType || PLAIN_TYPES.contains(type);
    }

    /** The value {@link #isUsable}. */
    static Scalar scalarOf(Object value, DataType type) {
        if (value == null) {
            return Scalar.NULL;
        } else if (DateType.equals(type)) {
            return Scalar.date((Integer) value);
        } else if (isTimestamp(type)) {
            return Scalar.timestamp((Long) value, TimeUnit.MICROSECONDS);
        } else if (value instanceof Boolean flag) {
            return Scalar.of(flag.booleanValue());
        } else if (value instanceof Float number) {
            return Scalar.of(number.floatValue());
        } else if (value instanceof Double number) {
            return Scalar.of(number.doubleValue());
        } else if (value instanceof Decimal decimal) {
            return Scalar.of(decimal.toJavaBigDecimal());
        } else if (value instanceof UTF8String text) {
            return Scalar.string(text.getBytes());
        } else if (value instanceof byte[] bytes) {
            return Scalar.binary(bytes);
        }
        return Scalar.of(((Number) value).longValue());
    }

    static boolean isTimestamp(DataType type) {
        return TimestampType.equals(type) || TimestampNTZType.equals(type);
    }
}
