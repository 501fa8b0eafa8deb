package dev.pqskip.spark;

import static dev.pqskip.spark.SparkColumn.INTEGERS;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import scala.jdk.javaapi.CollectionConverters;

/** Tells which expressions of a scan are columns of its files. */
final class ScanColumns {
    private final Set<ExprId> stored;
    private final boolean ignoreCase;

    ScanColumns(FileSourceScanExec scan) {
        // Partition values and the fields of _metadata come last, and may share a name with a stored column.
        stored = CollectionConverters.asJava(scan.output()).stream()
                .limit(scan.requiredSchema().length())
                .filter(column -> !column.name().equals(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME()))
                .map(Attribute::exprId)
                .collect(Collectors.toSet());
        ignoreCase = !scan.relation().sparkSession().sessionState().conf().caseSensitiveAnalysis();
    }

    /** The column whose very values {@code expression} gives. */
    Optional<SparkColumn> find(Expression expression) {
        if (expression instanceof Attribute column && stored.contains(column.exprId())) {
            return Optional.of(new SparkColumn(List.of(column.name()), ignoreCase, column.dataType()));
        }
        if (expression instanceof GetStructField field) {
            return find(field.child()).map(struct -> struct.field(field.childSchema().apply(field.ordinal())));
        }
        if (expression instanceof Cast cast && isExact(cast.child().dataType(), cast.dataType())) {
            return find(cast.child());
        }
        return Optional.empty();
    }

    private static boolean isExact(DataType from, DataType to) {
        if (to instanceof DecimalType decimal) {
            return decimal.isWiderThan(from);
        }
        return INTEGERS.contains(from) && INTEGERS.indexOf(from) <= INTEGERS.indexOf(to)
                || DataTypes.FloatType.equals(from) && DataTypes.DoubleType.equals(to);
    }
}
