package dev.pqskip.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.pqskip.FileTags;
import dev.pqskip.RowSet;
import dev.pqskip.parquet.HadoopFile;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Optional;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import scala.collection.immutable.Map;

/**
 * What the driver learnt of one version of a file from its table's index. It goes to the tasks that read the file.
 *
 * @param table the folder of the table
 * @param rows those that may match
 * @param isOneRowGroup whether they lie in one row group, so that a second split of the file would have nothing to read
 */
record IndexedRows(String table, long size, FileTags tags, RowSet rows, boolean isOneRowGroup) implements Serializable {
    /** Spark hands these values of a file on to each of its splits. */
    private static final String KEY = "pqskip.rows";

    static Optional<IndexedRows> of(PartitionedFile split) {
        return Optional.ofNullable((IndexedRows) split.otherConstantMetadataColumnValues().getOrElse(KEY, () -> null));
    }

    FileStatusWithMetadata attachTo(FileStatusWithMetadata file) {
        var metadata = new HashMap<>(asJava(file.metadata()));
        metadata.put(KEY, this);
        return new FileStatusWithMetadata(file.fileStatus(), Map.from(asScala(metadata)));
    }

    /** On most stores, Spark's listing drops the ETag that a file's own status has. */
    boolean isOf(HadoopFile file) {
        return size == file.size() && tags.equals(tags.etag().isPresent() ? file.tags() : file.tags().withEtag(null));
    }
}
