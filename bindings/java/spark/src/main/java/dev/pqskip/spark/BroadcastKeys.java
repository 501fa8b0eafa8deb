package dev.pqskip.spark;

import java.io.Serializable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.HashJoin$;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.LongHashedRelation;
import scala.collection.immutable.Seq;

/** The keys of one broadcast join, read on the driver from the very table that the join probes. */
final class BroadcastKeys implements Serializable {
    private static final long serialVersionUID = 1;

    /** More keys than this seldom rule anything out, and each task would have to hash them. */
    static final int MAX_KEYS = 100_000;

    private final transient Seq<Expression> buildKeys;
    private transient volatile SparkPlan broadcast;
    private transient boolean isWanted;

    BroadcastKeys(Seq<Expression> buildKeys) {
        this.buildKeys = buildKeys;
    }

    void markWanted() {
        isWanted = true;
    }

    boolean isWanted() {
        return isWanted;
    }

    void serve(SparkPlan broadcast) {
        this.broadcast = broadcast;
    }

    /** Waits for the broadcast, as the join has to. It gives no values if there are too many. */
    Collection<Object> valuesOf(int index) {
        if (broadcast == null) {
            return List.of();
        }
        HashedRelation table = broadcast.<HashedRelation>executeBroadcast().value().asReadOnlyCopy();
        // Integer keys are packed into one long.
        Expression key = table instanceof LongHashedRelation
                ? HashJoin$.MODULE$.extractKeyExprAt(buildKeys, index)
                : new BoundReference(index, buildKeys.apply(index).dataType(), true);
        Set<Object> values = new HashSet<>();
        for (var rows = table.keys(); rows.hasNext() && values.size() <= MAX_KEYS; ) {
            values.add(InternalRow.copyValue(key.eval(rows.next())));
        }
        return values.size() <= MAX_KEYS ? values : List.of();
    }
}
