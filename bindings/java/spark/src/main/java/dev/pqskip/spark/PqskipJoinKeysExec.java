package dev.pqskip.spark;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;

/**
 * Stands above the broadcast side of a join, and lends its keys to the scans of the other side.
 *
 * <p>It is public because Spark copies nodes by reflection.
 */
public final class PqskipJoinKeysExec extends PassThroughExec {
    private static final long serialVersionUID = 1;

    private final BroadcastKeys keys;

    /** Called by Spark. */
    public PqskipJoinKeysExec(SparkPlan child, BroadcastKeys keys) {
        super(child);
        this.keys = keys;
    }

    @Override
    List<Object> arguments() {
        return List.of(child, keys);
    }

    /** Later rules replace the exchange, and a second run of it might give other rows. */
    @Override
    public void doPrepare() {
        keys.serve(child);
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new PqskipJoinKeysExec(children.head(), keys);
    }
}
