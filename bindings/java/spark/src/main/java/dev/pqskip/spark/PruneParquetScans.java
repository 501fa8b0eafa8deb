package dev.pqskip.spark;

import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Gives each filtered Parquet scan a {@link PruningFormat}, and a {@link PqskipPruneExec} above it.
 *
 * <p>It works on the physical plan, where a scan has all its filters. Spark hands a format only the simple ones.
 */
final class PruneParquetScans extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        if (!(plan instanceof FileSourceScanExec scan)) {
            return plan.mapChildren(this::apply);
        }
        try {
            return isWorthPruning(scan) ? new PqskipPruneExec(withPruningFormat(scan)) : scan;
        } catch (RuntimeException | LinkageError e) {
            log().warn("pqskip leaves a scan as it is: {}", e.toString());
            return scan;
        }
    }

    private static boolean isWorthPruning(FileSourceScanExec scan) {
        SQLConf conf = scan.relation().sparkSession().sessionState().conf();
        // A subclass, such as Delta's, may rename columns or read rows in a way of its own.
        return scan.relation().fileFormat().getClass() == ParquetFileFormat.class
                && Settings.isEnabled(conf)
                && conf.parquetFilterPushDown()
                && FilterTranslator.beforeSubqueries(scan).evidence() != Condition.Evidence.NONE;
    }

    private static SparkPlan withPruningFormat(FileSourceScanExec scan) {
        HadoopFsRelation plain = scan.relation();
        HadoopFsRelation pruning = plain.copy(
                plain.location(),
                plain.partitionSchema(),
                plain.dataSchema(),
                plain.bucketSpec(),
                new PruningFormat(),
                plain.options(),
                plain.sparkSession());
        // The scan's constructor differs between Spark's releases.
        SparkPlan copy = scan.makeCopy(IntStream.range(0, scan.productArity())
                .mapToObj(scan::productElement)
                .map(argument -> argument == plain ? pruning : argument)
                .toArray());
        copy.copyTagsFrom(scan);
        return copy;
    }
}
