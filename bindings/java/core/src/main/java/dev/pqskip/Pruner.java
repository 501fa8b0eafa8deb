package dev.pqskip;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells which parts of a file cannot match a predicate: by pqskip's index, and by the file's own statistics, filters and
 * page indexes. Damage and failed reads past the footer do not fail a prune: whatever rested on them is kept, with a
 * warning.
 *
 * <p>It remembers how the literals were bound and hashed, so use one for all the files of a query, from any threads.
 */
public final class Pruner extends Handle {
    private final ReadOptions options;
    private final Map<String, IndexFinder> findersByIndexDir = new ConcurrentHashMap<>();

    private Pruner(long address, ReadOptions options) {
        super(address, Native::predicateFree);
        this.options = options;
    }

    /**
     * A pruner with the default options.
     *
     * @throws PqskipException if the predicate is past a limit
     */
    public static Pruner of(Predicate predicate) {
        return of(predicate, ReadOptions.DEFAULT);
    }

    /** As {@link #of(Predicate)}, with options for its reads. */
    public static Pruner of(Predicate predicate, ReadOptions options) {
        Objects.requireNonNull(options);
        return new Pruner(predicate.toNative(), options);
    }

    /**
     * Prunes a file with its table's index or, failing that, with the sidecar beside it.
     *
     * @throws PqskipException if the file is not Parquet, or its footer is damaged, encrypted or past a limit
     */
    public Verdicts prune(Path file) throws IOException {
        return pruneLocal(file, "", Index.sidecarPath(file));
    }

    /** As {@link #prune(Path)}, where indexes are kept in {@code indexDir}. */
    public Verdicts prune(Path file, Path indexDir) throws IOException {
        return pruneLocal(file, indexDir.toAbsolutePath().toString(), Index.sidecarPath(file, indexDir));
    }

    /**
     * Prunes a file with no sidecar.
     *
     * @throws IOException only if the thread was interrupted
     */
    public Verdicts prune(Footer footer, RangeReader file) throws IOException {
        return decoder(footer).run(file);
    }

    /**
     * Prunes a file with its sidecar. One that is stale, damaged or of a newer format is ignored, with a warning.
     *
     * @param tags those that the Parquet file has now
     * @throws IOException only if the thread was interrupted
     */
    public Verdicts prune(Footer footer, RangeReader file, RangeReader sidecar, FileTags tags) throws IOException {
        long sidecarSize;
        try {
            sidecarSize = sidecar.size();
        } catch (IOException e) {
            return pruneWithout(Decoder.unlessInterrupted(e), footer, file);
        }
        return decoder(footer, sidecarSize, tags).run(file, sidecar);
    }

    /**
     * Prunes every file of a dataset, each with its sidecar if it was listed with one.
     *
     * @throws IOException only if the thread was interrupted
     */
    public DatasetVerdicts prune(Dataset dataset, Store store) throws IOException {
        return prune(dataset, store, false);
    }

    /** The same, where {@code ignoreTags} checks sidecars as {@link FileTags#IGNORED} does. */
    public DatasetVerdicts prune(Dataset dataset, Store store, boolean ignoreTags) throws IOException {
        Decoder.Sources sources = Dataset.sources(dataset.files(), store);
        return decoder(dataset, ignoreTags).runWith(sources);
    }

    /** A decoder for the rows of a file, which is source 0, that may match. */
    public Decoder<Verdicts> decoder(Footer footer, Request request) {
        long address = read(predicate -> request.start(predicate, options, (asked, shape) ->
                footer.read(file -> Native.requestDecoder(asked, file, shape))));
        return new Decoder<>(address, decoder -> Verdicts.drain(Native.verdictsTake(decoder)));
    }

    /**
     * A decoder with a result for each file, in no fixed order. The request has no scope, sidecar or index of its own.
     * With only constants and the index for evidence, no footer is read.
     */
    public Decoder<FileVerdicts> decoder(FileSet files, Request request) {
        long address = read(predicate -> request.start(predicate, options, (asked, shape) ->
                files.read(set -> Native.fileSetPruneDecoder(set, asked, shape))));
        return new Decoder<>(address, FileVerdicts::take);
    }

    /** Whether a file with these constants may have a row that matches, if it stores no column that a folder names. */
    public boolean mayMatch(Constants constants) {
        return constants.use(address -> read(predicate -> Native.constantsMayMatch(address, predicate)));
    }

    /** A decoder for the prune of a dataset. Its files share their rounds of reads. */
    public Decoder<DatasetVerdicts> decoder(Dataset dataset, boolean ignoreTags) {
        int fileCount = dataset.files().size();
        long address = options.use(shape -> read(predicate ->
                dataset.read(files -> Native.datasetPruneDecoder(files, predicate, ignoreTags, shape))));
        return new Decoder<>(address, decoder -> DatasetVerdicts.drain(Native.datasetVerdictsTake(decoder), fileCount));
    }

    /** A decoder for the prune of a file, which is source 0. */
    public Decoder<Verdicts> decoder(Footer footer) {
        return decoder(footer, Native.UNSET, 0);
    }

    /** A decoder for the prune of a file, which is source 0, with its sidecar, which is source 1. */
    public Decoder<Verdicts> decoder(Footer footer, long sidecarSize, FileTags tags) {
        Convert.unsigned(sidecarSize, "the sidecar's size");
        return tags.useUnlessIgnored(address -> decoder(footer, sidecarSize, address));
    }

    private Decoder<Verdicts> decoder(Footer footer, long sidecarSize, long tags) {
        long address = options.use(shape -> read(predicate ->
                footer.read(file -> Native.pruneDecoder(file, predicate, sidecarSize, tags, shape))));
        return new Decoder<>(address, decoder -> Verdicts.drain(Native.verdictsTake(decoder)));
    }

    private Verdicts pruneLocal(Path file, String indexDir, Path sidecar) throws IOException {
        try (FileChannel channel = FileChannel.open(file);
                Footer footer = Footer.read(RangeReader.of(channel), options)) {
            RangeReader bytes = RangeReader.of(channel);
            FileTags tags = FileTags.of(file);
            Path path = file.toAbsolutePath().normalize();
            Optional<FoundIndex> found;
            Optional<IndexedFile> covered;
            try {
                found = findersByIndexDir.computeIfAbsent(indexDir, IndexFinder::local).find(path.getParent().toString());
                covered = found.flatMap(index -> index.file(path.toString(), footer.fileSize(), tags));
            } catch (IOException | IllegalStateException e) {
                return pruneWithSidecar(footer, bytes, sidecar, tags).withWarning(e.getMessage());
            }
            if (covered.isEmpty()) {
                return pruneWithSidecar(footer, bytes, sidecar, tags);
            }
            try (IndexedFile indexed = covered.get()) {
                var sources = found.get().sources(Store.LOCAL, Decoder.Sources.of(bytes));
                return decoder(footer, Request.ALL.index(indexed)).runWith(sources);
            }
        }
    }

    private Verdicts pruneWithSidecar(Footer footer, RangeReader file, Path sidecar, FileTags tags) throws IOException {
        try (FileChannel index = FileChannel.open(sidecar)) {
            return prune(footer, file, RangeReader.of(index), tags);
        } catch (NoSuchFileException e) {
            return prune(footer, file);
        } catch (IOException e) {
            return pruneWithout(Decoder.unlessInterrupted(e), footer, file);
        }
    }

    private Verdicts pruneWithout(IOException sidecarFailure, Footer footer, RangeReader file) throws IOException {
        return prune(footer, file).withWarning("cannot open the sidecar: " + sidecarFailure);
    }
}
