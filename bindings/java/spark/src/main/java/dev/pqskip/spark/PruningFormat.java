package dev.pqskip.spark;

import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** Spark's Parquet format, for one scan, with a {@link PruningReader} around its reader. */
final class PruningFormat extends ParquetFileFormat {
    private static final long serialVersionUID = 1;

    private transient FileSourceScanExec scan;
    private transient PruneMetrics metrics;

    /** Names the scan that is about to run. Until then this format prunes nothing. */
    synchronized void serve(FileSourceScanExec scan, PruneMetrics metrics) {
        this.scan = scan;
        this.metrics = metrics;
    }

    @Override
    public synchronized Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
            SparkSession session,
            StructType dataSchema,
            StructType partitionSchema,
            StructType requiredSchema,
            Seq<Filter> filters,
            Map<String, String> options,
            Configuration hadoopConf) {
        Function1<PartitionedFile, Iterator<InternalRow>> plain = super.buildReaderWithPartitionValues(
                session, dataSchema, partitionSchema, requiredSchema, filters, options, hadoopConf);
        if (scan == null || findsColumnsById(requiredSchema, hadoopConf)) {
            return plain;
        }
        try {
            Condition condition = FilterTranslator.afterSubqueries(scan);
            Settings settings = Settings.of(session.sessionState().conf(), hadoopConf);
            var context = JavaSparkContext.fromSparkContext(session.sparkContext());
            var sharedConf = context.broadcast(new SerializableConfiguration(hadoopConf));
            return new PruningReader(plain, condition, settings, sharedConf, metrics);
        } catch (RuntimeException | LinkageError e) {
            log().warn("pqskip leaves a scan as it is: {}", e.toString());
            return plain;
        }
    }

    /** Then a name in the query may belong to another column in the file. */
    private static boolean findsColumnsById(StructType schema, Configuration hadoopConf) {
        return hadoopConf.getBoolean(SQLConf.PARQUET_FIELD_ID_READ_ENABLED().key(), false)
                && ParquetUtils.hasFieldIds(schema);
    }

    /** A pruned scan gives the same result as a plain one, so Spark may reuse either for the other. */
    @Override
    public boolean equals(Object other) {
        return super.equals(other);
    }

    @Override
    public int hashCode() {
        return ParquetFileFormat.class.hashCode();
    }
}
