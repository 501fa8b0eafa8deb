package dev.pqskip.spark;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What the SQL tab shows of one pruned scan. */
record PruneMetrics(SQLMetric skipped, SQLMetric kept, SQLMetric warnings, SQLMetric time) implements Serializable {
    static PruneMetrics register(SparkContext context) {
        return new PruneMetrics(
                SQLMetrics.createMetric(context, "row groups skipped"),
                SQLMetrics.createMetric(context, "row groups kept"),
                SQLMetrics.createMetric(context, "splits with a warning"),
                SQLMetrics.createNanoTimingMetric(context, "pruning time", -1));
    }

    Map<String, SQLMetric> byName() {
        return Map.of(
                "rowGroupsSkipped", skipped, "rowGroupsKept", kept, "splitsWithWarning", warnings, "pruningTime", time);
    }
}
