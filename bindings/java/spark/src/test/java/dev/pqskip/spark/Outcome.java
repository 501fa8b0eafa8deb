package dev.pqskip.spark;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import scala.jdk.javaapi.CollectionConverters;

/** The rows of a query, as sorted text, and the plan that ran. */
record Outcome(List<String> rows, List<SparkPlan> nodes) {
    static Outcome of(Dataset<Row> query) {
        List<String> rows = query.collectAsList().stream().map(row -> row.mkString(",")).sorted().toList();
        return new Outcome(rows, nodesOf(query.queryExecution().executedPlan()).toList());
    }

    long skipped() {
        return metric("rowGroupsSkipped");
    }

    long kept() {
        return metric("rowGroupsKept");
    }

    long warnings() {
        return metric("splitsWithWarning");
    }

    long scannedRows() {
        var scans = nodes.stream().filter(FileSourceScanExec.class::isInstance);
        return scans.mapToLong(scan -> scan.metrics().apply("numOutputRows").value()).sum();
    }

    boolean isPruned() {
        return nodes.stream().anyMatch(PqskipPruneExec.class::isInstance);
    }

    long metric(String name) {
        return nodes.stream()
                .filter(node -> node.metrics().contains(name))
                .mapToLong(node -> node.metrics().apply(name).value())
                .sum();
    }

    private static Stream<SparkPlan> nodesOf(SparkPlan plan) {
        if (plan instanceof AdaptiveSparkPlanExec adaptive) {
            return nodesOf(adaptive.executedPlan());
        }
        if (plan instanceof QueryStageExec stage) {
            return nodesOf(stage.plan());
        }
        Stream<SparkPlan> children = CollectionConverters.asJava(plan.children()).stream();
        return Stream.concat(Stream.of(plan), children.flatMap(Outcome::nodesOf));
    }
}
