package dev.pqskip.spark;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.List;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Map;

/**
 * Stands above a pruned scan to show it, and its metrics, since a scan's own are fixed.
 *
 * <p>It is public because Spark copies nodes by reflection.
 */
public final class PqskipPruneExec extends PassThroughExec {
    private static final long serialVersionUID = 1;

    private final String description;
    /** Empty in a plan that adaptive execution has yet to cut into stages. */
    private final Option<ScanPruning> pruning;

    /** Called by Spark. */
    public PqskipPruneExec(SparkPlan child, String description, Option<ScanPruning> pruning) {
        super(child);
        this.description = description;
        this.pruning = pruning;
    }

    boolean isForDisplay() {
        return pruning.isEmpty();
    }

    @Override
    List<Object> arguments() {
        return List.of(child, description, pruning);
    }

    /** Later rules copy the scan and replace its subqueries, so only now is it known. */
    @Override
    public void doPrepare() {
        if (pruning.isDefined() && child instanceof FileSourceScanExec scan) {
            pruning.get().serve(scan);
        }
    }

    @Override
    public Map<String, SQLMetric> metrics() {
        return Map.from(asScala(isForDisplay() ? java.util.Map.of() : pruning.get().metrics().byName()));
    }

    @Override
    public SparkPlan doCanonicalize() {
        return pruning.isDefined() && child instanceof FileSourceScanExec scan
                ? pruning.get().plainCopyOf(scan).canonicalized()
                : child.canonicalized();
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new PqskipPruneExec(children.head(), description, pruning);
    }
}
