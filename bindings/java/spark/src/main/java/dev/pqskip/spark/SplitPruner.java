package dev.pqskip.spark;

import static dev.pqskip.Evidence.BLOOM_FILTERS;
import static dev.pqskip.Evidence.CONSTANTS;
import static dev.pqskip.Evidence.INDEX;
import static dev.pqskip.Evidence.PAGE_INDEX;
import static dev.pqskip.Evidence.STATISTICS;

import dev.pqskip.Decoder;
import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.FoundIndex;
import dev.pqskip.IndexedFile;
import dev.pqskip.Pruner;
import dev.pqskip.ReadOptions;
import dev.pqskip.Request;
import dev.pqskip.RowSet;
import dev.pqskip.Verdicts;
import dev.pqskip.parquet.HadoopFile;
import dev.pqskip.parquet.HadoopStore;
import dev.pqskip.parquet.KeptRows;
import dev.pqskip.parquet.RememberedReads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/** Finds the rows to read in each split of one task. */
final class SplitPruner implements AutoCloseable {
    private static final long ADVANCE_BYTES = 128 << 10;
    /** The footer's length and then the footer, which is just what Spark reads. */
    private static final ReadOptions EXACT_FOOTER = ReadOptions.DEFAULT.withFooterGuess(8).withRequestCost(0);

    record Kept(SplitGroups groups, KeptRows rows) {}

    private final ScanJob job;
    private final Allowance allowance = new Allowance(ADVANCE_BYTES);
    private final Map<FileColumns, Pruner> pruners = new HashMap<>();

    SplitPruner(ScanJob job) {
        this.job = job;
    }

    Kept prune(PartitionedFile split, SharedFile file) throws IOException {
        Optional<IndexedRows> fromDriver = IndexedRows.of(split).filter(rows -> rows.isOf(file.file()));
        Optional<FoundIndex> index = fromDriver.flatMap(rows -> job.indexOf(rows.table()));
        try (Footer footer = Footer.read(file.remembered(), EXACT_FOOTER);
                IndexedFile indexed = index.map(found -> indexedFile(found, file.file(), footer)).orElse(null)) {
            Split opened = new Split(split, file, footer);
            return indexed == null ? opened.pruneAlone() : opened.prune(index.get(), indexed, fromDriver.get().rows());
        }
    }

    /** Null unless the index has this very file. */
    private IndexedFile indexedFile(FoundIndex index, HadoopFile file, Footer footer) {
        try {
            FileTags tags = job.settings().sidecars().tagsToCheck(file.tags());
            return index.file(file.status().getPath().toString(), file.size(), tags)
                    .filter(indexed -> indexed.hasFooter(footer))
                    .orElse(null);
        } catch (IllegalStateException stale) {
            return null;
        }
    }

    private final class Split {
        private final SharedFile file;
        private final Footer footer;
        private final int[] projected;
        private final SplitGroups groups;
        private final Pruner pruner;
        private final Request scope;

        Split(PartitionedFile split, SharedFile file, Footer footer) {
            this.file = file;
            this.footer = footer;
            List<Footer.Leaf> leaves = footer.leaves();
            projected = leaves.stream().filter(leaf -> job.reads(leaf.column().path())).mapToInt(Footer.Leaf::index).toArray();
            groups = new SplitGroups(footer, new SplitGroups.Span(split.start(), split.start() + split.length()), projected);
            FileColumns columns = FileColumns.of(job, leaves);
            pruner = pruners.computeIfAbsent(columns, key -> Pruner.of(job.condition().toPredicate(key.usable())));
            scope = columns.request().rowGroups(groups.indices());
        }

        /**
         * The driver has asked the index already. It is asked again if it is believed only once the footer is seen, or
         * for an OR, of which the footer may rule out one side and the index the other.
         */
        Kept prune(FoundIndex index, IndexedFile indexed, RowSet fromDriver) throws IOException {
            Request request = scope.index(indexed).rows(fromDriver);
            boolean asksIndex = job.settings().ignoreTags() || job.condition().hasAlternatives(false);
            List<Request> attempts = new ArrayList<>();
            if (job.knowsMoreThanSpark()) {
                attempts.add(asksIndex ? request : request.evidence(CONSTANTS, STATISTICS, BLOOM_FILTERS, PAGE_INDEX));
            }
            if (asksIndex) {
                attempts.add(request.evidence(CONSTANTS, INDEX, STATISTICS));
            }
            var sources = index.sources(new HadoopStore(job.hadoopConf()), Decoder.Sources.of(file.remembered()));
            return finish(byStatistics(request), attempts, Optional.of(indexed), sources);
        }

        /** For a file that no table index covers. */
        Kept pruneAlone() throws IOException {
            Verdicts free = byStatistics(scope);
            // Spark would skip the same, whatever a sidecar has to say against the statistics.
            boolean isSettled = free.rows().isEmpty() && !job.knowsMoreThanSpark();
            try (HadoopFile sidecar = isSettled ? null : sidecarOf(file.file())) {
                if (sidecar == null) {
                    List<Request> attempts = job.knowsMoreThanSpark() ? List.of(scope) : List.of();
                    return finish(free, attempts, Optional.empty(), Decoder.Sources.of(file.remembered()));
                }
                Request all = scope.sidecar(sidecar.size(), job.settings().sidecars().tagsToCheck(file.file().tags()));
                Request lean = all.evidence(CONSTANTS, INDEX, STATISTICS);
                var sources = Decoder.Sources.of(file.remembered(), new RememberedReads(sidecar));
                return finish(free, job.knowsMoreThanSpark() ? List.of(all, lean) : List.of(lean), Optional.empty(), sources);
            }
        }

        /** This takes no read, and is about what Spark would find by itself. */
        private Verdicts byStatistics(Request request) throws IOException {
            return pruner.decoder(footer, request.evidence(CONSTANTS, STATISTICS)).run(file.remembered());
        }

        /** Goes by the first of the {@code attempts} that the allowance covers, and otherwise by what was {@code free}. */
        private Kept finish(Verdicts free, List<Request> attempts, Optional<IndexedFile> indexed, Decoder.Sources sources)
                throws IOException {
            long plainBytes = groups.bytesWith(free.rows());
            allowance.addShareOf(plainBytes);
            Path path = file.file().status().getPath();
            long gap = allowance.affordableGap(job.settings().requestCost(path));
            ReadOptions options = ReadOptions.DEFAULT.withRequestCost(gap);
            Verdicts verdicts = free;
            for (int i = 0; i < attempts.size() && verdicts == free; i++) {
                Decoder<Verdicts> decoder = pruner.decoder(footer, attempts.get(i).options(options));
                verdicts = allowance.run(decoder, sources, Runnable::run).stream().findFirst().orElse(free);
            }
            allowance.addSaving(plainBytes - groups.bytesWith(verdicts.rows()));
            verdicts.warnings().stream().findFirst().ifPresent(warning -> job.warn(path, warning));
            return new Kept(groups, KeptRows.locate(footer, verdicts.rows(), projected, indexed, options, sources));
        }
    }

    /** Null if it has none. */
    private HadoopFile sidecarOf(HadoopFile file) {
        try {
            return job.sidecarOf(file).orElse(null);
        } catch (IOException e) {
            job.warn(file.status().getPath(), "cannot open its sidecar: " + e);
            return null;
        }
    }

    @Override
    public void close() {
        pruners.values().forEach(Pruner::close);
    }
}
