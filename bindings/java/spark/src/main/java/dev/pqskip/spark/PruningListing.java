package dev.pqskip.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/** A scan's listing, less the files that their table's index rules out. Those get no task, and no request. */
final class PruningListing implements FileIndex {
    private final FileIndex plain;
    private final ScanPruning pruning;

    PruningListing(FileIndex plain, ScanPruning pruning) {
        this.plain = plain;
        this.pruning = pruning;
    }

    @Override
    public Seq<PartitionDirectory> listFiles(Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
        Seq<PartitionDirectory> listed = plain.listFiles(partitionFilters, dataFilters);
        List<FileStatus> all = asJava(listed).stream()
                .flatMap(partition -> asJava(partition.files()).stream())
                .map(FileStatusWithMetadata::fileStatus)
                .toList();
        Map<Path, IndexedRows> known = pruning.lookUp(asJava(rootPaths()), all);
        return known.isEmpty() ? listed : asScala(asJava(listed).stream().map(it -> narrow(it, known)).toList()).toList();
    }

    private static PartitionDirectory narrow(PartitionDirectory partition, Map<Path, IndexedRows> known) {
        List<FileStatusWithMetadata> kept = new ArrayList<>();
        for (FileStatusWithMetadata file : asJava(partition.files())) {
            IndexedRows indexed = known.get(file.getPath());
            if (indexed == null || !indexed.rows().isEmpty()) {
                kept.add(indexed == null ? file : indexed.attachTo(file));
            }
        }
        return new PartitionDirectory(partition.values(), asScala(kept).toList());
    }

    @Override
    public Seq<Path> rootPaths() {
        return plain.rootPaths();
    }

    @Override
    public String[] inputFiles() {
        return plain.inputFiles();
    }

    @Override
    public void refresh() {
        plain.refresh();
    }

    @Override
    public long sizeInBytes() {
        return plain.sizeInBytes();
    }

    @Override
    public StructType partitionSchema() {
        return plain.partitionSchema();
    }

    @Override
    public Option<Object> metadataOpsTimeNs() {
        return plain.metadataOpsTimeNs();
    }
}
