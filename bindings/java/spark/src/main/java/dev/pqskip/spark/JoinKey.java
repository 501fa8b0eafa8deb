package dev.pqskip.spark;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Says that a row counts only if {@code subject} is among the values of one key of a broadcast.
 *
 * @param index which of the join's keys it is
 */
record JoinKey(Expression subject, BroadcastKeys keys, int index) {
    /** Empty if they are not known. */
    Collection<Object> values() {
        return keys.valuesOf(index);
    }

    /** The same key in terms of a node's child, given what the node makes each of its columns of. */
    JoinKey below(List<? extends Attribute> output, List<? extends Expression> sources) {
        Map<ExprId, Expression> byId = new HashMap<>();
        for (int i = 0; i < output.size(); i++) {
            byId.putIfAbsent(output.get(i).exprId(), sources.get(i) instanceof Alias alias ? alias.child() : sources.get(i));
        }
        return new JoinKey(replace(subject, byId), keys, index);
    }

    private static Expression replace(Expression expression, Map<ExprId, Expression> byId) {
        return expression instanceof Attribute column
                ? byId.getOrDefault(column.exprId(), column)
                : expression.mapChildren(child -> replace(child, byId));
    }
}
