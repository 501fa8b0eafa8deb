package dev.pqskip.spark;

import static dev.pqskip.PhysicalType.BYTE_ARRAY;
import static dev.pqskip.PhysicalType.INT32;
import static dev.pqskip.PhysicalType.INT64;

import dev.pqskip.Column;
import dev.pqskip.ColumnType;
import dev.pqskip.Footer;
import dev.pqskip.PhysicalType;
import dev.pqskip.Scalar;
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
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;

/**
 * A column as a query names it.
 *
 * @param path its name among a file's leaves, where a map has the fields {@code key} and {@code value}
 * @param type what Spark reads it as
 * @param keys those of each map that it lies in
 * @param hasDefault whether Spark gives something other than null for a file that lacks its top-level field
 */
record SparkColumn(Column column, List<String> path, DataType type, List<SparkColumn> keys, boolean hasDefault)
        implements Serializable {
    /** Each has twice the bits of the one before. */
    static final List<DataType> INTEGERS =
            List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

    private static final DecimalType UNSIGNED_LONG = DataTypes.createDecimalType(20, 0);

    static SparkColumn of(StructField field, boolean ignoreCase) {
        List<String> path = List.of(field.name());
        boolean hasDefault = field.getExistenceDefaultValue().isDefined();
        return new SparkColumn(new Column(path, ignoreCase), path, field.dataType(), List.of(), hasDefault);
    }

    /** A field of this struct, or of the structs in this list. */
    SparkColumn field(String name, DataType fieldType) {
        return new SparkColumn(column.field(name), plus(path, name), fieldType, keys, hasDefault);
    }

    /** The keys of this map, for a test of the map itself. */
    SparkColumn mapKeys() {
        DataType keyType = DataTypes.createArrayType(((MapType) type).keyType());
        return new SparkColumn(column, plus(path, "key"), keyType, keys, hasDefault);
    }

    SparkColumn mapValue(Scalar key) {
        DataType valueType = ((MapType) type).valueType();
        return new SparkColumn(column.mapValue(key), plus(path, "value"), valueType, plus(keys, mapKeys()), hasDefault);
    }

    String name() {
        return String.join(".", path);
    }

    /** Whether Spark reads only nulls for it, since the file is older than its top-level field. */
    boolean isMissing(List<Footer.Leaf> leaves) {
        List<String> root = asSparkMatches(path.subList(0, 1));
        return !hasDefault && leaves.stream().noneMatch(leaf -> asSparkMatches(leaf.path().subList(0, 1)).equals(root));
    }

    /**
     * Whether Spark gives the values of this file's column as they are stored. It also reads many types as others that
     * cannot hold them, and then wraps, rescales or drops values.
     */
    boolean isReadAsStored(List<Footer.Leaf> leaves, boolean shiftsInt96) {
        List<String> name = asSparkMatches(path);
        List<Footer.Leaf> found = leaves.stream().filter(leaf -> asSparkMatches(leaf.column().path()).equals(name)).toList();
        DataType read = type instanceof ArrayType array ? array.elementType() : type;
        return found.size() == 1
                && found.get(0).isRepeated() == (type instanceof ArrayType || !keys.isEmpty())
                && holds(read, found.get(0).type())
                && !(shiftsInt96 && found.get(0).type().physical() == PhysicalType.INT96)
                && keys.stream().allMatch(key -> key.isReadAsStored(leaves, shiftsInt96));
    }

    /** The native library may know the cases of more letters than this JVM does. */
    private List<String> asSparkMatches(List<String> names) {
        return column.ignoreCase() ? names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList() : names;
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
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
            // Spark cuts off its nanoseconds, for which a literal in microseconds allows.
            case INT96 -> Literals.isTimestamp(read);
        };
    }

    private static boolean holdsIntegers(DataType read, int signedBits) {
        return INTEGERS.contains(read) && Byte.SIZE << INTEGERS.indexOf(read) >= signedBits;
    }
}
