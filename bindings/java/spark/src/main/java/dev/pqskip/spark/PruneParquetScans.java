package dev.pqskip.spark;

import static dev.pqskip.spark.Condition.Evidence.NONE;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * Puts a {@link PqskipPruneExec} above each Parquet scan that has a filter, or that feeds a broadcast join.
 *
 * <p>It works on the physical plan, where a scan has all its filters. Spark hands a format only the simple ones.
 */
final class PruneParquetScans extends Rule<SparkPlan> {
    private final boolean isForDisplay;

    private PruneParquetScans(boolean isForDisplay) {
        this.isForDisplay = isForDisplay;
    }

    static Rule<SparkPlan> forExecution() {
        return new PruneParquetScans(false);
    }

    /** Only marks the scans that {@link #forExecution} will prune. */
    static Rule<SparkPlan> forDisplay() {
        return new PruneParquetScans(true);
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        return apply(plan, List.of());
    }

    /**
     * Keys go down only through nodes that treat each row by itself. They never pass an exchange, whose output Spark
     * may reuse where there is no such join.
     */
    private SparkPlan apply(SparkPlan plan, List<JoinKey> keys) {
        if (plan instanceof PqskipPruneExec node) {
            return node.isForDisplay() ? apply(node.child, keys) : node;
        } else if (plan instanceof FileSourceScanExec scan) {
            return prune(scan, keys);
        } else if (plan instanceof BroadcastHashJoinExec join) {
            return applyBelow(join, keys);
        } else if (!asJava(plan.expressions()).stream().allMatch(Expression::deterministic)) {
            return plan.mapChildren(this::apply);
        } else if (plan instanceof ProjectExec project) {
            List<Expression> sources = asJava(project.projectList()).stream().map(Expression.class::cast).toList();
            return plan.mapChildren(child -> apply(child, below(plan, keys, sources)));
        } else if (plan instanceof UnionExec) {
            return plan.mapChildren(child -> apply(child, below(plan, keys, asJava(child.output()))));
        }
        return plan.mapChildren(child -> apply(child, plan instanceof FilterExec ? keys : List.of()));
    }

    private static List<JoinKey> below(SparkPlan plan, List<JoinKey> keys, List<? extends Expression> sources) {
        return keys.stream().map(key -> key.below(asJava(plan.output()), sources)).toList();
    }

    /** A broadcast join keeps or drops each streamed row by itself, so the keys of the joins above it pass through. */
    private SparkPlan applyBelow(BroadcastHashJoinExec join, List<JoinKey> above) {
        boolean buildsLeft = join.buildSide() == BuildLeft$.MODULE$;
        SparkPlan streamed = buildsLeft ? join.right() : join.left();
        List<JoinKey> keys = new ArrayList<>(above);
        keys.removeIf(key -> !key.subject().references().subsetOf(streamed.outputSet()));
        BroadcastKeys own = new BroadcastKeys(join.buildKeys());
        if (join.joinType() instanceof InnerLike || join.joinType() == LeftSemi$.MODULE$) {
            for (int i = 0; i < join.streamedKeys().length(); i++) {
                keys.add(new JoinKey(join.streamedKeys().apply(i), own, i));
            }
        }
        SparkPlan probing = apply(streamed, keys);
        SparkPlan built = apply(buildsLeft ? join.left() : join.right());
        built = own.isWanted() && !isForDisplay ? new PqskipJoinKeysExec(built, own) : built;
        return join.withNewChildren(asScala(buildsLeft ? List.of(built, probing) : List.of(probing, built)).toList());
    }

    private SparkPlan prune(FileSourceScanExec scan, List<JoinKey> offered) {
        try {
            if (!mayBePruned(scan)) {
                return scan;
            }
            FilterTranslator translator = new FilterTranslator(scan, false);
            List<JoinKey> keys = offered.stream().filter(key -> translator.of(key).evidence() != NONE).toList();
            List<Expression> others = new ArrayList<>(asJava(scan.dataFilters()));
            keys.forEach(key -> others.add(key.subject()));
            List<String> tests = new ArrayList<>();
            for (Expression filter : asJava(scan.dataFilters())) {
                Condition condition = translator.of(filter);
                if (condition.evidence() != NONE && !isImplied(filter, others)) {
                    condition.columns().map(SparkColumn::name).forEach(tests::add);
                }
            }
            keys.forEach(key -> translator.of(key).columns().forEach(column -> tests.add(column.name() + " IN join keys")));
            if (tests.isEmpty()) {
                return scan;
            }
            String description = tests.stream().distinct().collect(Collectors.joining(", ", "[", "]"));
            if (isForDisplay) {
                return new PqskipPruneExec(scan, description, Option.empty());
            }
            keys.forEach(key -> key.keys().markWanted());
            ScanPruning pruning = new ScanPruning(scan.relation(), keys);
            return new PqskipPruneExec(pruning.pruningCopyOf(scan), description, Option.apply(pruning));
        } catch (RuntimeException | LinkageError e) {
            log().warn("pqskip leaves a scan as it is: {}", e.toString());
            return scan;
        }
    }

    /** Spark adds IS NOT NULL beside most filters, and that alone is no reason to prune. */
    private static boolean isImplied(Expression filter, List<Expression> others) {
        return filter instanceof IsNotNull
                && others.stream().anyMatch(e -> !(e instanceof IsNotNull) && filter.references().subsetOf(e.references()));
    }

    private static boolean mayBePruned(FileSourceScanExec scan) {
        SQLConf conf = scan.relation().sparkSession().sessionState().conf();
        // A subclass, such as Delta's, may rename columns or read rows in a way of its own.
        return scan.relation().fileFormat().getClass() == ParquetFileFormat.class
                && Settings.isEnabled(conf)
                && conf.parquetFilterPushDown();
    }
}
