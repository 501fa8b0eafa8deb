package dev.pqskip.spark;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What the SQL tab shows of one pruned scan. */
record PruneMetrics(
        SQLMetric filesSkipped, SQLMetric skipped, SQLMetric kept, SQLMetric rowsSkipped, SQLMetric warnings, SQLMetric time)
        implements Serializable {
    static PruneMetrics register(SparkContext context) {
        return new PruneMetrics(
                SQLMetrics.createMetric(context, "files skipped"),
                SQLMetrics.createMetric(context, "row groups skipped"),
                SQLMetrics.createMetric(context, "row groups kept"),
                SQLMetrics.createMetric(context, "rows skipped by pages"),
                SQLMetrics.createMetric(context, "splits with a warning"),
                SQLMetrics.createNanoTimingMetric(context, "pruning time", -1));
    }

    Map<String, SQLMetric> byName() {
        return Map.of(
                "filesSkipped", filesSkipped,
                "rowGroupsSkipped", skipped,
                "rowGroupsKept", kept,
                "rowsSkippedByPages", rowsSkipped,
                "splitsWithWarning", warnings,
                "pruningTime", time);
    }

    /** Tasks report theirs by themselves. */
    void postFromDriver(SparkContext context) {
        String execution = context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
        SQLMetrics.postDriverMetricUpdates(context, execution, asScala(List.of(filesSkipped, skipped, warnings, time)).toList());
    }
}
