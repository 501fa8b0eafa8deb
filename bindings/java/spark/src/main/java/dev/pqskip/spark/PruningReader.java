package dev.pqskip.spark;

import dev.pqskip.Footer;
import dev.pqskip.Pruner;
import dev.pqskip.RangeReader;
import dev.pqskip.ReadOptions;
import dev.pqskip.Verdicts;
import dev.pqskip.parquet.HadoopFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Prunes each split on its executor, and has Spark's own reader read what is left. Each task has its own copy. */
final class PruningReader extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>> implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(PruningReader.class);

    /** The scans that have logged their warning here. An executor holds one copy of a scan's broadcast. */
    private static final Set<SerializableConfiguration> WARNED =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    @SuppressWarnings("serial") // Spark's functions are serializable.
    private final Function1<PartitionedFile, Iterator<InternalRow>> plain;

    private final Condition condition;
    private final Settings settings;
    private final Broadcast<SerializableConfiguration> hadoopConf;
    private final PruneMetrics metrics;

    /** By the columns that a file can be asked about. */
    private transient Map<Set<SparkColumn>, Pruner> pruners;

    private record Narrowed(HadoopFile file, Runs runs) {}

    PruningReader(
            Function1<PartitionedFile, Iterator<InternalRow>> plain,
            Condition condition,
            Settings settings,
            Broadcast<SerializableConfiguration> hadoopConf,
            PruneMetrics metrics) {
        this.plain = plain;
        this.condition = condition;
        this.settings = settings;
        this.hadoopConf = hadoopConf;
        this.metrics = metrics;
    }

    @Override
    public Iterator<InternalRow> apply(PartitionedFile split) {
        Optional<Narrowed> narrowed = narrow(split);
        narrowed.map(Narrowed::runs).ifPresent(runs -> {
            metrics.skipped().add(runs.skipped());
            metrics.kept().add(runs.kept());
        });
        return narrowed.filter(found -> found.runs.skipped() > 0)
                .map(found -> read(split, found))
                .orElseGet(() -> plain.apply(split));
    }

    private Optional<Narrowed> narrow(PartitionedFile split) {
        long start = System.nanoTime();
        try (HadoopFile file = HadoopFile.at(split.toPath(), hadoopConf.value().value());
                Footer footer = Footer.read(file, settings.readOptions(split.toPath()))) {
            if (file.size() != split.fileSize()) {
                throw new IOException("its size has changed since it was listed");
            }
            var midpoints = new Midpoints(footer, new Runs.Run(split.start(), split.start() + split.length()));
            Set<SparkColumn> usable =
                    condition.columns().distinct().filter(c -> c.isReadAsStored(footer)).collect(Collectors.toSet());
            Pruner pruner = prunerFor(usable, settings.readOptions(split.toPath()));
            RangeReader filters = new SplitFilters(file, footer, midpoints, usable);
            Verdicts verdicts = condition.evidence() == Condition.Evidence.FILTERS
                    ? settings.sidecars().prune(pruner, footer, file, filters)
                    : pruner.prune(footer, filters);
            verdicts.warnings().stream()
                    .filter(warning -> !SplitFilters.caused(warning))
                    .findFirst()
                    .ifPresent(warning -> warn(split, warning));
            return Optional.of(new Narrowed(file, midpoints.narrow(verdicts)));
        } catch (IOException | RuntimeException | LinkageError e) {
            warn(split, "it is read without pruning: " + e);
            return Optional.empty();
        } finally {
            metrics.time().add(System.nanoTime() - start);
        }
    }

    /** Spark opens the file anew for each run, and the runs of one version would lose rows of another. */
    private Iterator<InternalRow> read(PartitionedFile split, Narrowed narrowed) {
        return new RunIterator<>(narrowed.runs.list(), run -> plain.apply(partOf(split, run)), () -> {
            try {
                narrowed.file.checkUnchanged();
            } catch (FileNotFoundException e) {
                LOG.debug("{} was deleted after it was opened", split.filePath());
            } catch (IOException e) {
                // Under ignoreCorruptFiles, Spark would take an I/O or runtime exception for the end of the file.
                throwUndeclared(new SparkException("pqskip cannot vouch for the row groups that it skipped", e));
            }
        });
    }

    @SuppressWarnings("unchecked")
    private static <E extends Exception> void throwUndeclared(Exception exception) throws E {
        throw (E) exception;
    }

    private static PartitionedFile partOf(PartitionedFile split, Runs.Run run) {
        return split.copy(
                split.partitionValues(),
                split.filePath(),
                run.start(),
                run.end() - run.start(),
                split.locations(),
                split.modificationTime(),
                split.fileSize(),
                split.otherConstantMetadataColumnValues());
    }

    private Pruner prunerFor(Set<SparkColumn> usable, ReadOptions options) {
        if (pruners == null) {
            pruners = new HashMap<>();
            TaskCompletionListener free = task -> pruners.values().forEach(Pruner::close);
            Optional.ofNullable(TaskContext.get()).ifPresent(task -> task.addTaskCompletionListener(free));
        }
        return pruners.computeIfAbsent(usable, columns -> Pruner.of(condition.toPredicate(columns), options));
    }

    private void warn(PartitionedFile split, String warning) {
        metrics.warnings().add(1);
        if (WARNED.add(hadoopConf.value())) {
            LOG.warn("{}: {}. This scan logs its further warnings at DEBUG.", split.filePath(), warning);
        } else {
            LOG.debug("{}: {}", split.filePath(), warning);
        }
    }
}
