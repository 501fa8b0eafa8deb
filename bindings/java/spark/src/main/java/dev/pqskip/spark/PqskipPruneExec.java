package dev.pqskip.spark;

import java.util.List;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Stands above a pruned scan to show its metrics, since a scan's own are fixed. Rows pass through untouched.
 *
 * <p>It is public because Spark copies nodes by reflection.
 */
public final class PqskipPruneExec extends SparkPlan {
    private static final long serialVersionUID = 1;

    private final SparkPlan child;
    private PruneMetrics metrics;

    /** Called by Spark. */
    public PqskipPruneExec(SparkPlan child) {
        this.child = child;
    }

    /** Later rules copy the scan and replace its subqueries, so the format learns of it only now. */
    @Override
    public void doPrepare() {
        if (child instanceof FileSourceScanExec scan && scan.relation().fileFormat() instanceof PruningFormat format) {
            format.serve(scan, pruneMetrics());
        }
    }

    @Override
    public Map<String, SQLMetric> metrics() {
        return Map.from(CollectionConverters.asScala(pruneMetrics().byName()));
    }

    private synchronized PruneMetrics pruneMetrics() {
        if (metrics == null) {
            metrics = PruneMetrics.register(sparkContext());
        }
        return metrics;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return child.execute();
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return child.executeColumnar();
    }

    @Override
    public boolean supportsColumnar() {
        return child.supportsColumnar();
    }

    @Override
    public Option<Seq<String>> vectorTypes() {
        return child.vectorTypes();
    }

    @Override
    public Seq<Attribute> output() {
        return child.output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return child.outputOrdering();
    }

    /** Exchanges and subqueries are reused just as they are without this node. */
    @Override
    public SparkPlan doCanonicalize() {
        return child.canonicalized();
    }

    @Override
    public Seq<SparkPlan> children() {
        return CollectionConverters.asScala(List.of(child)).toList();
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new PqskipPruneExec(children.head());
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        Objects.checkIndex(index, 1);
        return child;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof PqskipPruneExec;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PqskipPruneExec node && child.equals(node.child);
    }

    @Override
    public int hashCode() {
        return child.hashCode();
    }
}
