package dev.pqskip.spark;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import scala.runtime.BoxedUnit;

/** Makes Spark's Parquet scans skip files, row groups and pages. Name this class in {@code spark.sql.extensions}. */
public final class PqskipExtensions implements SparkSessionExtensionsProvider {
    /** Called by Spark. */
    public PqskipExtensions() {}

    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        // This is the one hook that sees every physical scan, with or without adaptive execution.
        extensions.injectColumnar(session -> new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return PruneParquetScans.forExecution();
            }
        });
        // Adaptive execution calls that hook only as a stage starts, which is too late for EXPLAIN.
        extensions.injectQueryStagePrepRule(session -> PruneParquetScans.forDisplay());
        extensions.injectTableFunction(IndexFunction.description());
        return BoxedUnit.UNIT;
    }
}
