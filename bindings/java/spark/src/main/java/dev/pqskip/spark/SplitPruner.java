package dev.pqskip.spark;

import dev.pqskip.Footer;
import dev.pqskip.Pruner;
import dev.pqskip.ReadOptions;
import dev.pqskip.RowSet;
import dev.pqskip.Verdicts;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/** Finds the rows to read in each split of one task. */
final class SplitPruner implements AutoCloseable {
    private static final long ADVANCE_BYTES = 32 << 10;
    /** The footer's length and then the footer, which is just what Spark reads. */
    private static final ReadOptions EXACT_FOOTER = ReadOptions.DEFAULT.withFooterGuess(8).withRequestCost(0);

    record Kept(SplitGroups groups, RowSet rows) {}

    private final ScanJob job;
    private final Allowance allowance = new Allowance(ADVANCE_BYTES);
    /** By the columns that a file can be asked about. */
    private final Map<Set<SparkColumn>, Pruner> pruners = new HashMap<>();

    SplitPruner(ScanJob job) {
        this.job = job;
    }

    Kept prune(PartitionedFile split, SharedFile file) throws IOException {
        try (Footer footer = Footer.read(file.remembered(), EXACT_FOOTER)) {
            var span = new SplitGroups.Span(split.start(), split.start() + split.length());
            var groups = new SplitGroups(footer, span, new int[0]);
            Set<SparkColumn> usable =
                    job.condition().columns().distinct().filter(c -> c.isReadAsStored(footer)).collect(Collectors.toSet());
            Pruner pruner = pruners.computeIfAbsent(usable, columns -> Pruner.of(job.condition().toPredicate(columns)));
            Verdicts verdicts = job.settings().sidecars().prune(pruner, footer, file.file());
            verdicts.warnings().stream().findFirst().ifPresent(warning -> job.warn(split.filePath(), warning));
            return new Kept(groups, RowSet.of(verdicts.kept().stream()
                    .map(footer::rowGroup)
                    .flatMapToLong(group -> LongStream.of(group.firstRow(), group.firstRow() + group.rowCount()))
                    .toArray()));
        }
    }

    @Override
    public void close() {
        pruners.values().forEach(Pruner::close);
    }
}
