package dev.pqskip.spark;

import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** Spark's Parquet format, for one scan, with a {@link PruningReader} around its reader. */
final class PruningFormat extends ParquetFileFormat {
    private static final long serialVersionUID = 1;

    private final transient ScanPruning pruning;

    PruningFormat(ScanPruning pruning) {
        this.pruning = pruning;
    }

    @Override
    public boolean isSplitable(SparkSession session, Map<String, String> options, Path file) {
        return pruning.isWorthSplitting(file) && super.isSplitable(session, options, file);
    }

    @Override
    public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
            SparkSession session,
            StructType dataSchema,
            StructType partitionSchema,
            StructType requiredSchema,
            Seq<Filter> filters,
            Map<String, String> options,
            Configuration hadoopConf) {
        Function1<PartitionedFile, Iterator<InternalRow>> plain = super.buildReaderWithPartitionValues(
                session, dataSchema, partitionSchema, requiredSchema, filters, options, hadoopConf);
        Optional<ScanJob> job = pruning.job();
        return job.isPresent() ? new PruningReader(plain, job.get()) : plain;
    }
}
