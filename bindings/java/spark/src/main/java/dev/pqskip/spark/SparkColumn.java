package dev.pqskip.spark;

import static dev.pqskip.PhysicalType.BYTE_ARRAY;
import static dev.pqskip.PhysicalType.INT32;
import static dev.pqskip.PhysicalType.INT64;

import dev.pqskip.Column;
import dev.pqskip.ColumnType;
import dev.pqskip.Footer;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;

/** A column as a query names it, with the type that Spark reads it as. */
record SparkColumn(List<String> path, boolean ignoreCase, DataType type) implements Serializable {
    /** Each has twice the bits of the one before. */
    static final List<DataType> INTEGERS =
            List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

    private static final DecimalType UNSIGNED_LONG = DataTypes.createDecimalType(20, 0);

    SparkColumn field(StructField field) {
        return new SparkColumn(
                Stream.concat(path.stream(), Stream.of(field.name())).toList(), ignoreCase, field.dataType());
    }

    String name() {
        return String.join(".", path);
    }

    Column toColumn() {
        return new Column(path, ignoreCase);
    }

    /**
     * Whether Spark gives the values of this file's column as they are stored. It also reads many types as others that
     * cannot hold them, and then wraps, rescales or drops values.
     */
    boolean isReadAsStored(Footer footer) {
        Optional<Footer.Leaf> leaf;
        try {
            leaf = footer.findLeaf(toColumn());
        } catch (IllegalArgumentException groupOrAmbiguous) {
            return false;
        }
        DataType read = type instanceof ArrayType array ? array.elementType() : type;
        return leaf.filter(found -> lowerCase(found.column().path()).equals(lowerCase(path)))
                .filter(found -> found.isRepeated() == type instanceof ArrayType && holds(read, found.type()))
                .isPresent();
    }

    /** As Spark matches names. The native library may know the cases of more letters than this JVM does. */
    private static List<String> lowerCase(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    private static boolean holds(DataType read, ColumnType stored) {
        return switch (stored.logical()) {
            case NONE -> holdsPlain(read, stored);
            case INTEGER -> holdsIntegers(read, stored.isSigned() ? stored.bits() : stored.bits() + 1)
                    || stored.physical() == INT64 && !stored.isSigned() && UNSIGNED_LONG.equals(read);
            case DECIMAL -> read instanceof DecimalType decimal
                    && decimal.scale() >= stored.scale()
                    && decimal.precision() - decimal.scale() >= stored.precision() - stored.scale();
            case STRING, ENUM, JSON, BSON -> stored.physical() == BYTE_ARRAY && holdsPlain(read, stored);
            case DATE -> stored.physical() == INT32 && DataTypes.DateType.equals(read);
            case TIMESTAMP -> Literals.isTimestamp(read) && !stored.unit().equals(Optional.of(TimeUnit.NANOSECONDS));
            default -> false;
        };
    }

    private static boolean holdsPlain(DataType read, ColumnType stored) {
        return switch (stored.physical()) {
            case BOOLEAN -> DataTypes.BooleanType.equals(read);
            case INT32 -> holdsIntegers(read, Integer.SIZE);
            case INT64 -> holdsIntegers(read, Long.SIZE);
            case FLOAT -> DataTypes.FloatType.equals(read) || DataTypes.DoubleType.equals(read);
            case DOUBLE -> DataTypes.DoubleType.equals(read);
            case BYTE_ARRAY -> DataTypes.StringType.equals(read) || DataTypes.BinaryType.equals(read);
            case FIXED_LEN_BYTE_ARRAY -> DataTypes.BinaryType.equals(read);
            // Spark may shift it by a time zone, and cuts off its nanoseconds, so that no filter could serve it.
            case INT96 -> false;
        };
    }

    private static boolean holdsIntegers(DataType read, int signedBits) {
        return INTEGERS.contains(read) && Byte.SIZE << INTEGERS.indexOf(read) >= signedBits;
    }
}
