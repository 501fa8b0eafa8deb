package dev.pqskip.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the driver knows of one pruned scan. Until the scan is about to run, nothing is pruned. */
final class ScanPruning implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(ScanPruning.class);

    private final transient HadoopFsRelation plain;
    private final transient List<JoinKey> keys;
    private final PruneMetrics metrics;
    private transient volatile FileSourceScanExec scan;
    private transient Optional<ScanJob> job;
    private transient volatile Set<Path> withOneRowGroup = Set.of();

    ScanPruning(HadoopFsRelation plain, List<JoinKey> keys) {
        this.plain = plain;
        this.keys = keys;
        this.metrics = PruneMetrics.register(plain.sparkSession().sparkContext());
    }

    PruneMetrics metrics() {
        return metrics;
    }

    void serve(FileSourceScanExec scan) {
        this.scan = scan;
    }

    /** Waits for the keys of joins. It is empty if the scan cannot be pruned. */
    synchronized Optional<ScanJob> job() {
        if (job == null && scan != null) {
            try {
                job = plan();
            } catch (RuntimeException | LinkageError e) {
                LOG.warn("pqskip leaves a scan as it is: {}", e.toString());
                job = Optional.empty();
            }
        }
        return job == null ? Optional.empty() : job;
    }

    /** What table indexes know of these files. */
    Map<Path, IndexedRows> lookUp(List<Path> roots, List<FileStatus> files) {
        if (job().isEmpty()) {
            return Map.of();
        }
        long start = System.nanoTime();
        try {
            double projectedShare = (double) scan.requiredSchema().defaultSize() / Math.max(plain.dataSchema().defaultSize(), 1);
            Map<Path, IndexedRows> known = IndexLookup.run(job().get(), roots, files, projectedShare);
            withOneRowGroup = known.keySet().stream().filter(file -> known.get(file).isOneRowGroup()).collect(Collectors.toSet());
            return known;
        } catch (RuntimeException | LinkageError e) {
            job().get().warn(roots.get(0), "its index is not used: " + e);
            return Map.of();
        } finally {
            metrics.time().add(System.nanoTime() - start);
            metrics.postFromDriver(plain.sparkSession().sparkContext());
        }
    }

    boolean isWorthSplitting(Path file) {
        return !withOneRowGroup.contains(file);
    }

    SparkPlan pruningCopyOf(FileSourceScanExec scan) {
        return copyOf(scan, plain.copy(
                new PruningListing(plain.location(), this),
                plain.partitionSchema(),
                plain.dataSchema(),
                plain.bucketSpec(),
                new PruningFormat(this),
                plain.options(),
                plain.sparkSession()));
    }

    SparkPlan plainCopyOf(FileSourceScanExec scan) {
        return copyOf(scan, plain);
    }

    private Optional<ScanJob> plan() {
        SparkSession session = plain.sparkSession();
        Configuration hadoopConf = session.sessionState().newHadoopConfWithOptions(plain.options());
        // Then a name in the query may belong to another column in the file.
        if (hadoopConf.getBoolean(SQLConf.PARQUET_FIELD_ID_READ_ENABLED().key(), false)
                && ParquetUtils.hasFieldIds(scan.requiredSchema())) {
            return Optional.empty();
        }
        FilterTranslator translator = new FilterTranslator(scan, true);
        List<Condition> all = new ArrayList<>(keys.stream().map(translator::of).toList());
        boolean knowsMore = all.stream().anyMatch(key -> key.evidence() != Condition.Evidence.NONE);
        for (Expression filter : asJava(scan.dataFilters())) {
            Condition condition = translator.of(filter);
            all.add(condition);
            knowsMore |= condition.evidence() != Condition.Evidence.NONE && !isPushedDown(filter, hadoopConf);
        }
        return Optional.of(new ScanJob(
                Condition.all(all.stream()),
                knowsMore,
                scan.requiredSchema(),
                Settings.of(session.sessionState().conf(), hadoopConf),
                JavaSparkContext.fromSparkContext(session.sparkContext()).broadcast(new SerializableConfiguration(hadoopConf)),
                metrics));
    }

    /** Whether Spark's reader will itself try this filter on the file's bloom filters and page indexes. */
    private static boolean isPushedDown(Expression filter, Configuration hadoopConf) {
        return hadoopConf.getBoolean(ParquetInputFormat.BLOOM_FILTERING_ENABLED, true)
                && DataSourceStrategy$.MODULE$.translateFilter(withoutSubqueries(filter), true).isDefined();
    }

    private static Expression withoutSubqueries(Expression filter) {
        if (!filter.containsPattern(TreePattern.PLAN_EXPRESSION())) {
            return filter;
        }
        return filter instanceof ScalarSubquery subquery
                ? subquery.toLiteral()
                : filter.mapChildren(ScanPruning::withoutSubqueries);
    }

    /** The scan's constructor differs between Spark's releases. */
    private static SparkPlan copyOf(FileSourceScanExec scan, HadoopFsRelation relation) {
        SparkPlan copy = scan.makeCopy(IntStream.range(0, scan.productArity())
                .mapToObj(scan::productElement)
                .map(argument -> argument == scan.relation() ? relation : argument)
                .toArray());
        copy.copyTagsFrom(scan);
        return copy;
    }
}
