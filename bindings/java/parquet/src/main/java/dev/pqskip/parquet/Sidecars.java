package dev.pqskip.parquet;

import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.Index;
import dev.pqskip.Pruner;
import dev.pqskip.RangeReader;
import dev.pqskip.Verdicts;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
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
        FileTags tags = ignoreTags ? FileTags.IGNORED : file.tags();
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

    /** The same for a local file, with no call of Hadoop's. Sidecars on another file system are not found. */
    Verdicts prune(Pruner pruner, Footer footer, java.nio.file.Path file, RangeReader bytes) throws IOException {
        FileTags tags = ignoreTags ? FileTags.IGNORED : FileTags.of(file);
        java.nio.file.Path sidecar = indexDir == null
                ? Index.sidecarPath(file)
                : Index.sidecarPath(file, file.getFileSystem().getPath(indexDir.toUri().getPath()));
        try (FileChannel channel = FileChannel.open(sidecar)) {
            return pruner.prune(footer, bytes, RangeReader.of(channel), tags);
        } catch (NoSuchFileException e) {
            return pruner.prune(footer, bytes);
        } catch (IOException e) {
            return pruner.prune(footer, bytes, failing(e), tags);
        }
    }

    /**
     * Gives a file a current sidecar with the {@code wanted} columns, and with those that it had before. Nothing is
     * written if the file changes meanwhile. Several processes may update one file at once.
     *
     * @throws IllegalArgumentException if a column cannot have such an index
     */
    public Update update(Path file, Configuration conf, List<IndexColumn> wanted) throws IOException {
        try (HadoopFile data = HadoopFile.at(file, conf);
                Footer footer = Footer.read(data)) {
            return new SidecarUpdate(data, footer, sidecarOf(data)).run(wanted);
        }
    }

    private SidecarFile sidecarOf(HadoopFile file) throws IOException {
        String data = file.status().getPath().toString();
        String path = indexDir == null ? Index.sidecarPath(data) : Index.sidecarPath(data, indexDir.toString());
        return new SidecarFile(new Path(path), file.conf());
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
