package dev.pqskip.spark;

import dev.pqskip.RowSet;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.util.TaskCompletionListener;
import scala.Function1;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Prunes each split on its executor, and has Spark's own reader read what is left. Each task has its own copy. */
final class PruningReader extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>> implements Serializable {
    private static final long serialVersionUID = 1;

    @SuppressWarnings("serial") // Spark's functions are serializable.
    private final Function1<PartitionedFile, Iterator<InternalRow>> plain;

    private final ScanJob job;
    private transient SplitPruner pruner;

    PruningReader(Function1<PartitionedFile, Iterator<InternalRow>> plain, ScanJob job) {
        this.plain = plain;
        this.job = job;
    }

    @Override
    public Iterator<InternalRow> apply(PartitionedFile split) {
        SharedFile file;
        try {
            file = new SharedFile(split.toPath(), job.hadoopConf());
        } catch (IOException | RuntimeException e) {
            // Spark has its own ways with a file that is missing.
            return plain.apply(split);
        }
        try {
            Optional<SplitPruner.Kept> kept = prune(split, file);
            return kept.isPresent() ? read(split, file, kept.get()) : plain.apply(split);
        } finally {
            IOUtils.closeStream(file);
        }
    }

    private Optional<SplitPruner.Kept> prune(PartitionedFile split, SharedFile file) {
        long start = System.nanoTime();
        try {
            return Optional.of(pruner().prune(split, file));
        } catch (IOException | RuntimeException | LinkageError e) {
            job.warn(split.filePath(), "it is read without pruning: " + e);
            return Optional.empty();
        } finally {
            job.metrics().time().add(System.nanoTime() - start);
        }
    }

    private Iterator<InternalRow> read(PartitionedFile split, SharedFile file, SplitPruner.Kept kept) {
        RowSet rows = kept.rows().rows();
        long keptGroups = kept.groups().countWith(rows);
        job.metrics().kept().add(keptGroups);
        job.metrics().skipped().add(kept.groups().countWith(RowSet.ALL) - keptGroups);
        Optional<SplitGroups.Span> span = kept.groups().spanOf(rows);
        if (span.isEmpty()) {
            return Iterator.empty();
        }
        Iterator<InternalRow> records = plain.apply(file.lend(split, span.get().start(), span.get().end()));
        if (kept.groups().hasRowsBesides(rows)) {
            try {
                job.metrics().rowsSkipped().add(new OpenedReader(records).narrow(kept.rows()));
            } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
                job.warn(split.filePath(), "no pages are skipped in this release of Spark: " + e);
            }
        }
        return records;
    }

    private SplitPruner pruner() {
        if (pruner == null) {
            pruner = new SplitPruner(job);
            TaskCompletionListener free = task -> pruner.close();
            Optional.ofNullable(TaskContext.get()).ifPresent(task -> task.addTaskCompletionListener(free));
        }
        return pruner;
    }
}
