package dev.pqskip.spark;

import static dev.pqskip.spark.SparkColumn.INTEGERS;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;

/** Tells which expressions of a scan are columns of its files. */
final class ScanColumns {
    private final Map<ExprId, SparkColumn> stored = new HashMap<>();

    ScanColumns(FileSourceScanExec scan) {
        boolean ignoreCase = !scan.relation().sparkSession().sessionState().conf().caseSensitiveAnalysis();
        // Partition values and the fields of _metadata come last, and may share a name with a stored column.
        for (int i = 0; i < scan.requiredSchema().length(); i++) {
            StructField field = scan.requiredSchema().apply(i);
            if (!field.name().equals(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME())) {
                stored.put(scan.output().apply(i).exprId(), SparkColumn.of(field, ignoreCase));
            }
        }
    }

    /** The column whose very values {@code expression} gives. */
    Optional<SparkColumn> find(Expression expression) {
        if (expression instanceof Attribute column) {
            return Optional.ofNullable(stored.get(column.exprId()));
        }
        if (expression instanceof GetStructField field) {
            String name = field.childSchema().apply(field.ordinal()).name();
            return find(field.child()).map(struct -> struct.field(name, field.dataType()));
        }
        if ((expression instanceof GetMapValue || expression instanceof ElementAt)
                && expression.children().head().dataType() instanceof MapType
                && expression.children().last() instanceof Literal key
                && key.value() != null
                && Literals.isUsable(key.value(), key.dataType())) {
            return find(expression.children().head()).map(map -> map.mapValue(Literals.scalarOf(key.value(), key.dataType())));
        }
        if (expression instanceof Cast cast && isExact(cast.child().dataType(), cast.dataType())) {
            return find(cast.child());
        }
        return Optional.empty();
    }

    /** The same for a test of a list's elements, which may be a field of each struct in a list. */
    Optional<SparkColumn> findList(Expression expression) {
        if (expression instanceof GetArrayStructFields field) {
            return findList(field.child()).map(list -> list.field(field.field().name(), field.dataType()));
        }
        if (expression instanceof Cast cast
                && cast.child().dataType() instanceof ArrayType from
                && cast.dataType() instanceof ArrayType to
                && (from.elementType().equals(to.elementType()) || isExact(from.elementType(), to.elementType()))) {
            return findList(cast.child());
        }
        return find(expression);
    }

    private static boolean isExact(DataType from, DataType to) {
        if (to instanceof DecimalType decimal) {
            return decimal.isWiderThan(from);
        }
        return INTEGERS.contains(from) && INTEGERS.indexOf(from) <= INTEGERS.indexOf(to)
                || DataTypes.FloatType.equals(from) && DataTypes.DoubleType.equals(to);
    }
}
