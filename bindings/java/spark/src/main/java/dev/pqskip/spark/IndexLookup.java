package dev.pqskip.spark;

import static dev.pqskip.Evidence.CONSTANTS;
import static dev.pqskip.Evidence.INDEX;

import dev.pqskip.Decoder;
import dev.pqskip.FileSet;
import dev.pqskip.FileTags;
import dev.pqskip.FileVerdicts;
import dev.pqskip.FoundIndex;
import dev.pqskip.IndexedFile;
import dev.pqskip.ListedFile;
import dev.pqskip.Pruner;
import dev.pqskip.Range;
import dev.pqskip.ReadOptions;
import dev.pqskip.Request;
import dev.pqskip.RowSet;
import dev.pqskip.parquet.HadoopFile;
import dev.pqskip.parquet.HadoopStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.ThreadUtils;

/** Asks the indexes of a scan's tables about its files, on the driver. It opens none of the files. */
final class IndexLookup {
    private static final long ADVANCE_BYTES = 1 << 20;
    private static final int READER_THREADS = 32;

    /** These run side by side, so merging them saves little time, and may cost more bytes than Spark's whole scan. */
    private static final int FEW_READS = 2 * READER_THREADS;
    /** If merged reads would take too many bytes, the gaps between them are cut by this factor. */
    private static final int GAP_STEP = 16;

    private record Covered(Path path, ListedFile listed, long[] rowCounts) {}

    private final ScanJob job;
    private final Allowance allowance = new Allowance(ADVANCE_BYTES);
    private final Map<Path, IndexedRows> known = new HashMap<>();

    private IndexLookup(ScanJob job) {
        this.job = job;
    }

    /**
     * What the indexes know, of the files that they cover.
     *
     * @param projectedShare about how much of each file Spark would read
     */
    static Map<Path, IndexedRows> run(ScanJob job, List<Path> roots, List<FileStatus> files, double projectedShare) {
        IndexLookup lookup = new IndexLookup(job);
        lookup.allowance.addShareOf((long) (projectedShare * files.stream().mapToLong(FileStatus::getLen).sum()));
        for (FoundIndex index : lookup.indexesOf(roots, files)) {
            lookup.coveredBy(index, files).forEach((columns, alike) -> lookup.ask(index, columns, alike));
        }
        return lookup.known;
    }

    /** The nearest come first. */
    private List<FoundIndex> indexesOf(List<Path> roots, List<FileStatus> files) {
        Set<Path> rootFiles = files.stream().map(FileStatus::getPath).filter(Set.copyOf(roots)::contains).collect(Collectors.toSet());
        return roots.stream()
                .map(root -> rootFiles.contains(root) ? root.getParent() : root)
                .distinct()
                .flatMap(folder -> job.indexOf(folder.toString()).stream())
                .distinct()
                .sorted(Comparator.comparing(index -> -index.table().length()))
                .toList();
    }

    private Map<FileColumns, List<Covered>> coveredBy(FoundIndex index, List<FileStatus> files) {
        Map<Long, FileColumns> bySchema = new HashMap<>();
        Map<FileColumns, List<Covered>> covered = new HashMap<>();
        long changed = 0;
        for (FileStatus file : files) {
            Optional<String> name = index.nameOf(file.getPath().toString());
            if (name.isEmpty() || known.containsKey(file.getPath())) {
                continue;
            }
            try {
                ListedFile listed = ListedFile.of(name.get(), file.getLen(), HadoopFile.tagsOf(file));
                FileTags tags = job.settings().sidecars().tagsToCheck(listed.tags());
                try (IndexedFile indexed = index.index().file(name.get(), file.getLen(), tags).orElse(null)) {
                    if (indexed != null) {
                        FileColumns columns = bySchema.computeIfAbsent(indexed.schemaId(), id -> FileColumns.of(job, indexed.leaves()));
                        covered.computeIfAbsent(columns, key -> new ArrayList<>())
                                .add(new Covered(file.getPath(), listed, indexed.rowCounts()));
                    }
                }
            } catch (IOException | IllegalStateException stale) {
                changed++;
            }
        }
        if (changed > 0) {
            job.warn(index.table(), changed + " files have changed since they were indexed; run the index job again");
        }
        return covered;
    }

    private void ask(FoundIndex index, FileColumns columns, List<Covered> files) {
        // Without tags the index is believed only once a footer is seen, which is left to the executors.
        if (job.settings().ignoreTags()) {
            files.forEach(file -> record(index, file, RowSet.ALL));
            return;
        }
        List<FileSet.Entry> entries = files.stream().map(file -> FileSet.Entry.of(file.listed)).toList();
        Decoder.Sources segments = index.sources(new HadoopStore(job.hadoopConf()), Decoder.Sources.of());
        Request request = columns.request().evidence(CONSTANTS, INDEX);
        Map<Integer, FileVerdicts> answers = new HashMap<>();
        ExecutorService readers = ThreadUtils.newDaemonFixedThreadPool(READER_THREADS, "pqskip-index");
        try (Pruner pruner = Pruner.of(job.condition().toPredicate(columns.usable()));
                FileSet set = FileSet.of(entries, new byte[0], index.index(), false)) {
            LongFunction<Decoder<FileVerdicts>> merging =
                    gap -> pruner.decoder(set, request.options(ReadOptions.DEFAULT.withRequestCost(gap)));
            long requestCost = job.settings().requestCost(new Path(index.folder()));
            long gap = needsFewReads(merging.apply(0)) ? 0 : allowance.affordableGap(requestCost);
            for (boolean isLast = false; !isLast && answers.size() < files.size(); gap /= GAP_STEP) {
                isLast = gap == 0;
                allowance.run(merging.apply(gap), segments, readers).forEach(answer -> answers.put(answer.file(), answer));
            }
        } finally {
            readers.shutdownNow();
        }
        for (int i = 0; i < files.size(); i++) {
            record(index, files.get(i), answers.containsKey(i) ? answers.get(i).rows() : RowSet.ALL);
        }
        answers.values().stream()
                .flatMap(answer -> answer.verdicts().stream())
                .flatMap(verdicts -> verdicts.warnings().stream())
                .findFirst()
                .ifPresent(warning -> job.warn(index.table(), warning));
    }

    /** Closes the decoder. */
    private static boolean needsFewReads(Decoder<?> decoder) {
        try (decoder) {
            List<Range> ranges = decoder.decode();
            for (; ranges.isEmpty() && decoder.hasResult(); ranges = decoder.decode()) {
                decoder.take();
            }
            return ranges.size() <= FEW_READS;
        }
    }

    private void record(FoundIndex index, Covered file, RowSet rows) {
        int keptGroups = 0;
        long firstRow = 0;
        for (long count : file.rowCounts) {
            keptGroups += rows.within(firstRow, firstRow + count).isEmpty() ? 0 : 1;
            firstRow += count;
        }
        known.put(file.path, new IndexedRows(index.table(), file.listed.size(), file.listed.tags(), rows, keptGroups == 1));
        if (rows.isEmpty()) {
            job.metrics().filesSkipped().add(1);
            job.metrics().skipped().add(file.rowCounts.length);
        }
    }
}
