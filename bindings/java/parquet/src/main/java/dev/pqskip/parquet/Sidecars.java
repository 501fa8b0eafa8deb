package dev.pqskip.parquet;

import dev.pqskip.Column;
import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.Index;
import dev.pqskip.IndexChanges;
import dev.pqskip.Pruner;
import dev.pqskip.RangeReader;
import dev.pqskip.Request;
import dev.pqskip.Verdicts;
import dev.pqskip.WantedColumn;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Finds, uses and builds the sidecars of files on any Hadoop file system. It is immutable. */
public final class Sidecars implements Serializable {
    private static final long serialVersionUID = 1;

    /** Each sidecar is {@code _pqskip/<name>.pqskip} beside its file. */
    public static final Sidecars BESIDE_FILES = new Sidecars(null, false);

    /** What {@link #update} did with a sidecar. */
    public enum Outcome {
        /** It was written. */
        WRITTEN,
        /** It was up to date. */
        CURRENT,
        /** None was written, since the file has none of the columns. */
        NO_COLUMNS
    }

    /**
     * The result of {@link #update}.
     *
     * @param outcome what became of the sidecar
     * @param missing the wanted columns that the file does not have
     */
    public record Update(Outcome outcome, List<IndexColumn> missing) {}

    private final Path indexDir;
    private final boolean ignoreTags;

    private Sidecars(Path indexDir, boolean ignoreTags) {
        this.indexDir = indexDir;
        this.ignoreTags = ignoreTags;
    }

    /** Sidecars lie in a mirror of their files' paths under {@code indexDir}, which may be on another file system. */
    public static Sidecars under(Path indexDir) {
        return new Sidecars(Objects.requireNonNull(indexDir), false);
    }

    /**
     * For data that was copied along with its sidecars: a prune then takes one whose file has the same size and footer,
     * whatever its modification time and ETag.
     */
    public Sidecars ignoringTags() {
        return new Sidecars(indexDir, true);
    }

    /** Prunes a file, with its sidecar if it has one. One that cannot be used is ignored, with a warning. */
    public Verdicts prune(Pruner pruner, Footer footer, HadoopFile file) throws IOException {
        return prune(pruner, footer, file, file);
    }

    /** The same, where {@code bytes} reads the file, and {@code file} only names it and gives its tags. */
    public Verdicts prune(Pruner pruner, Footer footer, HadoopFile file, RangeReader bytes) throws IOException {
        FileTags tags = tagsToCheck(file.tags());
        HadoopFile sidecar;
        try {
            sidecar = sidecarOf(file).open();
        } catch (FileNotFoundException e) {
            return pruner.prune(footer, bytes);
        } catch (IOException e) {
            return pruner.prune(footer, bytes, failing(e), tags);
        }
        try (sidecar) {
            return pruner.prune(footer, bytes, sidecar, tags);
        }
    }

    /**
     * Gives a file a current sidecar with the {@code wanted} columns, and with those that it had before. Nothing is
     * written if the file changes meanwhile. Several processes may update one file at once.
     *
     * @throws IllegalArgumentException if a column cannot have such an index
     */
    public Update update(Path file, Configuration conf, List<IndexColumn> wanted) throws IOException {
        List<WantedColumn> added = wanted.stream().map(IndexColumn::toWanted).toList();
        List<WantedColumn> missing = new ArrayList<>();
        Outcome outcome = update(file, conf, IndexChanges.NONE.withAdded(added), missing::add);
        return new Update(outcome, wanted.stream().filter(column -> missing.contains(column.toWanted())).toList());
    }

    /** The same for any changes. {@code onMissing} is told of each added column that the file does not have. */
    public Outcome update(Path file, Configuration conf, IndexChanges changes, Consumer<WantedColumn> onMissing)
            throws IOException {
        try (HadoopFile data = HadoopFile.at(file, conf)) {
            List<WantedColumn> added = new ArrayList<>();
            List<Column> dropped = new ArrayList<>();
            if (!changes.added().isEmpty() || !changes.dropped().isEmpty()) {
                try (Footer footer = Footer.read(data)) {
                    for (WantedColumn wanted : changes.added()) {
                        ColumnNames.resolve(wanted, footer).ifPresentOrElse(added::add, () -> onMissing.accept(wanted));
                    }
                    for (Column name : changes.dropped()) {
                        dropped.add(ColumnNames.resolve(name, footer.leaves().stream().map(Footer.Leaf::column)).orElse(name));
                    }
                }
            }
            IndexChanges exact = ColumnNames.replace(changes, added, dropped);
            for (int attempt = 0; attempt < StoredFile.MAX_ATTEMPTS; attempt++) {
                Optional<Outcome> outcome = new SidecarUpdate(data, sidecarOf(data)).attempt(exact);
                if (outcome.isPresent()) {
                    return outcome.get();
                }
            }
            throw new IOException("other writers keep replacing the sidecar of " + file);
        }
    }

    /** The table indexes that are kept in the same way. */
    public TableIndexes tableIndexes() {
        return indexDir == null ? TableIndexes.BESIDE_TABLES : TableIndexes.under(indexDir);
    }

    /** What to check an index against, for a file that has these tags now. */
    public FileTags tagsToCheck(FileTags tags) {
        return ignoreTags ? FileTags.IGNORED : tags;
    }

    String localIndexDir() {
        return indexDir == null ? "" : java.nio.file.Path.of(indexDir.toUri().getPath()).toAbsolutePath().toString();
    }

    /** Where the sidecar of a file with this qualified path lies, if it has one. */
    public Path pathOf(Path file) {
        String data = file.toString();
        return new Path(indexDir == null ? Index.sidecarPath(data) : Index.sidecarPath(data, indexDir.toString()));
    }

    /** The sidecar of a file, for a {@link Request} of your own. It may be stale or damaged. */
    public Optional<HadoopFile> find(HadoopFile file) throws IOException {
        try {
            return Optional.of(sidecarOf(file).open());
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    private StoredFile sidecarOf(HadoopFile file) throws IOException {
        return new StoredFile(pathOf(file.status().getPath()), file.conf());
    }

    /** A prune turns this failure into a warning. */
    private static RangeReader failing(IOException failure) {
        return new RangeReader() {
            @Override
            public long size() throws IOException {
                throw failure;
            }

            @Override
            public void readFully(long offset, byte[] destination) throws IOException {
                throw failure;
            }
        };
    }
}
