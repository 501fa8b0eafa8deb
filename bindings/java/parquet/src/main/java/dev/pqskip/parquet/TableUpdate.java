package dev.pqskip.parquet;

import dev.pqskip.Column;
import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.Index;
import dev.pqskip.IndexChanges;
import dev.pqskip.IndexPlace;
import dev.pqskip.ListedFile;
import dev.pqskip.PqskipException;
import dev.pqskip.Refresh;
import dev.pqskip.TableIndex;
import dev.pqskip.Task;
import dev.pqskip.WantedColumn;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** One attempt to bring a table's index up to date. The library plans it, and this does its I/O. */
final class TableUpdate {
    /** Tasks are cut so that each slot gets a few, within these bounds. */
    private static final int TASKS_PER_SLOT = 2;
    private static final int MAX_BATCH_FILES = 4096;
    private static final long MAX_BATCH_BYTES = 1L << 30;

    private final IndexPlace place;
    private final Sidecars sidecars;
    private final Configuration conf;
    private final StoredFile manifest;
    private final SortedMap<String, FileStatus> files;
    private final List<WantedColumn> unknown = new ArrayList<>();
    private final List<IndexTask.Problem> problems = new ArrayList<>();
    /** The manifest that this run builds on. */
    private Optional<HadoopFile> version;

    TableUpdate(IndexPlace place, Path folder, Sidecars sidecars, Configuration conf) throws IOException {
        this.place = place;
        this.sidecars = sidecars;
        this.conf = conf;
        this.manifest = new StoredFile(new Path(place.folder(), TableIndex.MANIFEST_NAME), conf);
        // The manifest comes first, so that no file which another run has added to it is taken for deleted.
        this.version = manifest.find();
        this.files = TableListing.of(folder, conf);
    }

    /** Empty if another writer replaced the manifest meanwhile. */
    Optional<TableIndexes.Update> attempt(IndexChanges named, TableIndexes.Runner runner) throws IOException {
        try (TableIndex earlier = openEarlier(named)) {
            IndexChanges changes = resolve(named, earlier == null ? List.of() : earlier.wantedColumns());
            if (version.isEmpty()) {
                changes = changes.withInherited(columnsOfSidecars());
            }
            if (earlier == null && changes.added().isEmpty() && !unknown.isEmpty() || version.isEmpty() && files.isEmpty()) {
                return Optional.of(report(new Refresh.Counts(0, 0, 0, 0, 0)));
            }
            try (Refresh refresh = Refresh.of(Optional.ofNullable(earlier), listing(), changes)) {
                return run(refresh, runner) ? Optional.of(report(refresh.counts())) : Optional.empty();
            }
        }
    }

    private boolean run(Refresh refresh, TableIndexes.Runner runner) throws IOException {
        Access access = Access.of(files.values(), manifest.path().getParent(), conf)
                .noWiderThan(version.map(HadoopFile::status).stream().toList());
        refresh.forgetUnlisted(place.prefix());
        refresh.checkFolder(stored().stream().map(it -> ListedFile.of(it.getPath().getName(), it.getLen(), FileTags.NONE)).toList());
        int tasks = runner.parallelism() == 1 ? 1 : runner.parallelism() * TASKS_PER_SLOT;
        long bytes = files.values().stream().mapToLong(FileStatus::getLen).sum();
        refresh.setBatch(Math.min(MAX_BATCH_FILES, files.size() / tasks + 1), Math.min(MAX_BATCH_BYTES, bytes / tasks + 1));
        for (boolean isDone = false; !isDone; ) {
            List<Task> round = refresh.nextRound();
            isDone = round.isEmpty();
            List<IndexTask.Result> results =
                    isDone ? List.of() : runner.run(round.stream().map(task -> new IndexTask(task, place, access)).toList());
            for (int i = 0; i < round.size(); i++) {
                problems.addAll(List.of(results.get(i).problems));
                if (results.get(i).report == null) {
                    refresh.fail(round.get(i), true);
                } else {
                    refresh.complete(round.get(i), results.get(i).report);
                }
            }
            if (!commit(refresh, access)) {
                delete(results.stream().map(result -> result.segment).toList());
                return false;
            }
        }
        tidy(refresh, access);
        return true;
    }

    /** Each round is stored, so that a run that is killed loses little. */
    private boolean commit(Refresh refresh, Access access) throws IOException {
        Optional<byte[]> bytes = refresh.manifest();
        if (bytes.isEmpty()) {
            if (!manifest.isStill(version)) {
                return false;
            }
        } else {
            if (!manifest.replace(version, bytes.get(), access)) {
                return false;
            }
            // Another run may have replaced it again already. The next attempt then takes in what both have done.
            version = manifest.find();
            if (version.isEmpty() || !Arrays.equals(TableIndexes.readAll(version.get()), bytes.get())) {
                version = Optional.empty();
            }
        }
        delete(refresh.takeRetired());
        return true;
    }

    private void tidy(Refresh refresh, Access access) throws IOException {
        for (FileStatus file : stored()) {
            Duration age = Duration.ofMillis(System.currentTimeMillis() - file.getModificationTime());
            if (refresh.isOrphan(file.getPath().getName(), age, false)) {
                delete(List.of(file.getPath().getName()));
            } else if (file.getPath().getName().startsWith("_")) {
                access.restrict(manifest.store(), file);
            }
        }
    }

    /** Null if there is none, or it is damaged and {@code changes} name the columns anew. */
    private TableIndex openEarlier(IndexChanges changes) throws IOException {
        if (version.isEmpty()) {
            return null;
        }
        try (HadoopFile bytes = version.get()) {
            manifest.checkIsOurs(bytes);
            return TableIndex.open(TableIndexes.readAll(bytes));
        } catch (PqskipException e) {
            if (changes.added().isEmpty() || e.kind() != PqskipException.Kind.CORRUPT) {
                throw new IOException("cannot tell what columns " + manifest.path() + " has: " + e.getMessage(), e);
            }
            return null;
        }
    }

    private IndexChanges resolve(IndexChanges changes, List<WantedColumn> indexed) {
        List<WantedColumn> added = new ArrayList<>();
        for (WantedColumn wanted : changes.added()) {
            var sameKind = indexed.stream().filter(column -> column.kind() == wanted.kind()).map(WantedColumn::column);
            ColumnNames.resolve(wanted.column(), sameKind.filter(column -> column.path().size() == wanted.column().path().size()))
                    .map(column -> new WantedColumn(column, wanted.kind(), wanted.fpp()))
                    .or(() -> findInFooters(wanted))
                    .ifPresentOrElse(added::add, () -> unknown.add(wanted));
        }
        List<Column> dropped = changes.dropped().stream()
                .map(name -> ColumnNames.resolve(name, indexed.stream().map(WantedColumn::column)).orElse(name))
                .toList();
        return ColumnNames.replace(changes, added, dropped);
    }

    /** The newest file is the likeliest to have a column. It is refused only if no file can have it indexed. */
    private Optional<WantedColumn> findInFooters(WantedColumn wanted) {
        IllegalArgumentException refusal = null;
        for (FileStatus status : files.values().stream().sorted(Comparator.comparing(file -> -file.getModificationTime())).toList()) {
            try (HadoopFile file = new HadoopFile(status.getPath().getFileSystem(conf), status, conf);
                    Footer footer = Footer.read(file)) {
                Optional<WantedColumn> found = ColumnNames.resolve(wanted, footer);
                if (found.isPresent()) {
                    return found;
                }
            } catch (IllegalArgumentException e) {
                refusal = e;
            } catch (IOException | PqskipException e) {
                problems.add(new IndexTask.Problem(status.getPath().toString(), e.toString()));
            }
        }
        if (refusal != null) {
            throw refusal;
        }
        return Optional.empty();
    }

    /** A table's first index takes over the columns of its files' sidecars. */
    private List<WantedColumn> columnsOfSidecars() throws IOException {
        Set<WantedColumn> columns = new LinkedHashSet<>();
        for (Path folder : files.values().stream().map(file -> sidecars.pathOf(file.getPath()).getParent()).distinct().toList()) {
            FileSystem store = new StoredFile(folder, conf).store();
            for (FileStatus status : list(store, folder)) {
                try (HadoopFile file = new HadoopFile(store, status, conf);
                        Index index = Index.readDirectory(file)) {
                    columns.addAll(index.wantedColumns());
                } catch (IOException | PqskipException notASidecar) {
                    continue;
                }
            }
        }
        return List.copyOf(columns);
    }

    private List<ListedFile> listing() throws IOException {
        List<ListedFile> listed = new ArrayList<>();
        for (Map.Entry<String, FileStatus> file : files.entrySet()) {
            listed.add(ListedFile.of(place.prefix() + file.getKey(), file.getValue().getLen(), HadoopFile.tagsOf(file.getValue())));
        }
        return listed;
    }

    private List<FileStatus> stored() throws IOException {
        return list(manifest.store(), manifest.path().getParent());
    }

    private static List<FileStatus> list(FileSystem store, Path folder) throws IOException {
        try {
            return List.of(store.listStatus(folder));
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    private void delete(List<String> segments) throws IOException {
        for (String name : segments) {
            manifest.store().delete(new Path(manifest.path().getParent(), name), false);
        }
    }

    private TableIndexes.Update report(Refresh.Counts counts) {
        return new TableIndexes.Update(counts, problems.stream().distinct().toList(), List.copyOf(unknown), files.size());
    }
}
