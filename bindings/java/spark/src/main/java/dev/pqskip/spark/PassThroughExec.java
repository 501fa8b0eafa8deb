package dev.pqskip.spark;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.collection.immutable.Seq;

/** A node that only watches. Rows pass through untouched, and Spark reuses a plan just as it does without it. */
abstract class PassThroughExec extends SparkPlan {
    private static final long serialVersionUID = 1;

    final SparkPlan child;

    PassThroughExec(SparkPlan child) {
        this.child = child;
    }

    /** Those of the constructor, which Spark calls by reflection to copy a node. */
    abstract List<Object> arguments();

    @Override
    public RDD<InternalRow> doExecute() {
        return child.execute();
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return child.executeColumnar();
    }

    @Override
    public <T> Broadcast<T> doExecuteBroadcast() {
        return child.executeBroadcast();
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

    @Override
    public SparkPlan doCanonicalize() {
        return child.canonicalized();
    }

    @Override
    public Seq<SparkPlan> children() {
        return asScala(List.of(child)).toList();
    }

    @Override
    public scala.collection.Iterator<Object> stringArgs() {
        return asScala(arguments().stream().filter(String.class::isInstance).iterator());
    }

    @Override
    public int productArity() {
        return arguments().size();
    }

    @Override
    public Object productElement(int index) {
        return arguments().get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public boolean equals(Object other) {
        return canEqual(other) && arguments().equals(((PassThroughExec) other).arguments());
    }

    @Override
    public int hashCode() {
        return arguments().hashCode();
    }
}
