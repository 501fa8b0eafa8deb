package dev.pqskip.parquet;

import dev.pqskip.FileTags;
import dev.pqskip.IndexChanges;
import dev.pqskip.IndexFinder;
import dev.pqskip.IndexPlace;
import dev.pqskip.Refresh;
import dev.pqskip.TableIndex;
import dev.pqskip.WantedColumn;
import java.io.IOException;
import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Finds and refreshes the indexes of tables on any Hadoop file system. It is immutable. */
public final class TableIndexes implements Serializable {
    private static final long serialVersionUID = 1;

    /** The index of {@code /data/logs} is {@code /data/_logs.pqskip}. */
    public static final TableIndexes BESIDE_TABLES = new TableIndexes("");

    /** Manifests stay open between queries, by their paths, until they change or memory is short. */
    private static final Map<Path, Opened> OPENED = new LinkedHashMap<>(16, 0.75f, true);
    private static final int MAX_OPENED = 64;

    private record Opened(long size, FileTags tags, SoftReference<TableIndex> index) {}

    /** Runs the tasks of one round, perhaps on other machines. */
    public interface Runner {
        /** Runs them here, one after another. */
        static Runner inTurn(Configuration conf) {
            return tasks -> {
                List<IndexTask.Result> results = new ArrayList<>();
                for (IndexTask task : tasks) {
                    results.add(task.run(conf));
                }
                return results;
            };
        }

        /** The result of each task, in their order. */
        List<IndexTask.Result> run(List<IndexTask> tasks) throws IOException;

        /** How many tasks it can run at once. */
        default int parallelism() {
            return 1;
        }
    }

    /**
     * What an update did.
     *
     * @param counts the files by what became of them
     * @param problems the files that could not be indexed, which queries read as they did before
     * @param unknown the added columns that no file has, and that were left out
     * @param fileCount how many files the folder has
     */
    public record Update(
            Refresh.Counts counts, List<IndexTask.Problem> problems, List<WantedColumn> unknown, long fileCount) {}

    private final String indexDir;

    private TableIndexes(String indexDir) {
        this.indexDir = indexDir;
    }

    /** Indexes lie in a mirror of their tables' paths under {@code indexDir}, which may be on another file system. */
    public static TableIndexes under(Path indexDir) {
        return new TableIndexes(indexDir.toString());
    }

    /** A finder for one query. Give it qualified paths, and read segments through a {@link HadoopStore}. */
    public IndexFinder finder(Configuration conf) {
        return new IndexFinder(indexDir, path -> open(new StoredFile(new Path(path), conf)));
    }

    /** As the other {@code update}, in this thread. */
    public Update update(Path folder, Configuration conf, IndexChanges changes) throws IOException {
        return update(folder, conf, changes, Runner.inTurn(conf));
    }

    /**
     * Brings the index of a table, or its part for one folder, up to date. It reads only new and changed files, forgets
     * deleted ones, and merges segments. A run that is killed, or that meets another, leaves the index sound.
     *
     * @throws IllegalArgumentException if a column cannot have such an index, or there is nothing to index
     */
    public Update update(Path folder, Configuration conf, IndexChanges changes, Runner runner) throws IOException {
        Path qualified = folder.getFileSystem(conf).makeQualified(folder);
        Sidecars sidecars = indexDir.isEmpty() ? Sidecars.BESIDE_FILES : Sidecars.under(new Path(indexDir));
        for (int attempt = 0; attempt < StoredFile.MAX_ATTEMPTS; attempt++) {
            Optional<Update> update = new TableUpdate(placeOf(qualified, conf), qualified, sidecars, conf).attempt(changes, runner);
            if (update.isPresent()) {
                return update.get();
            }
        }
        throw new IOException("other writers keep replacing the index of " + folder);
    }

    static byte[] readAll(HadoopFile manifest) throws IOException {
        try (manifest) {
            if (manifest.size() > Integer.MAX_VALUE - 8) {
                throw new IOException(manifest.status().getPath() + " is past the 2 GiB limit of a Java array");
            }
            byte[] bytes = new byte[(int) manifest.size()];
            manifest.readFully(0, bytes);
            return bytes;
        }
    }

    private IndexPlace placeOf(Path folder, Configuration conf) throws IOException {
        for (IndexPlace place : IndexPlace.candidates(folder.toString(), indexDir)) {
            if (findUnlessForbidden(new StoredFile(new Path(place.folder(), TableIndex.MANIFEST_NAME), conf)).isPresent()) {
                return place;
            }
        }
        return IndexPlace.forNewIndex(folder.toString(), indexDir);
    }

    private static Optional<TableIndex> open(StoredFile manifest) throws IOException {
        Optional<HadoopFile> version = findUnlessForbidden(manifest);
        if (version.isEmpty()) {
            return Optional.empty();
        }
        synchronized (OPENED) {
            Opened opened = OPENED.get(manifest.path());
            TableIndex known = opened == null ? null : opened.index.get();
            if (known != null && opened.size == version.get().size() && opened.tags.equals(version.get().tags())) {
                return Optional.of(known);
            }
        }
        TableIndex index = TableIndex.open(readAll(version.get()));
        synchronized (OPENED) {
            OPENED.put(manifest.path(), new Opened(version.get().size(), version.get().tags(), new SoftReference<>(index)));
            if (OPENED.size() > MAX_OPENED) {
                OPENED.remove(OPENED.keySet().iterator().next());
            }
        }
        return Optional.of(index);
    }

    /** A user who may read a table need not be let into the folders above it. */
    private static Optional<HadoopFile> findUnlessForbidden(StoredFile manifest) throws IOException {
        try {
            return manifest.find();
        } catch (AccessDeniedException | org.apache.hadoop.security.AccessControlException e) {
            return Optional.empty();
        }
    }
}
