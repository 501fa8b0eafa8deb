package dev.pqskip.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.pqskip.Column;
import dev.pqskip.IndexChanges;
import dev.pqskip.IndexKind;
import dev.pqskip.WantedColumn;
import dev.pqskip.parquet.TableIndexes;
import dev.pqskip.parquet.TableListing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Builds or refreshes the index of a table on the executors. It is immutable: each method gives a new job.
 *
 * <p>An index remembers its columns, so a job that names none covers the new and changed files. Columns are named as in
 * {@code Dataset.col}. Each method that takes several names also takes one, which PySpark can pass without an array.
 */
public final class IndexJob {
    private final List<String> paths;
    private final IndexChanges changes;
    private final boolean isPerFile;
    /** Null for the session's. */
    private final String indexDir;

    private IndexJob(List<String> paths, IndexChanges changes, boolean isPerFile, String indexDir) {
        this.paths = paths;
        this.changes = changes;
        this.isPerFile = isPerFile;
        this.indexDir = indexDir;
    }

    /** A job for these paths, which may be globs. A folder is part of its table's index, and a file gets a sidecar. */
    public static IndexJob of(String... paths) {
        if (paths.length == 0) {
            throw new IllegalArgumentException("no path was given");
        }
        return new IndexJob(List.of(paths), IndexChanges.NONE, false, null);
    }

    /** The same for one path. */
    public static IndexJob of(String path) {
        return of(new String[] {path});
    }

    /** Indexes the values of these columns, for {@code =}, {@code IN}, joins and {@code array_contains}. */
    public IndexJob bloom(String... columns) {
        return add(IndexKind.BLOOM, columns);
    }

    /** The same for one column. */
    public IndexJob bloom(String column) {
        return add(IndexKind.BLOOM, column);
    }

    /** Indexes the words of these columns, for patterns such as {@code '% word %'}. */
    public IndexJob tokens(String... columns) {
        return add(IndexKind.TOKENS, columns);
    }

    /** The same for one column. */
    public IndexJob tokens(String column) {
        return add(IndexKind.TOKENS, column);
    }

    /** Indexes all the text of these columns, for patterns such as {@code '%needle%'}. */
    public IndexJob substrings(String... columns) {
        return add(IndexKind.SUBSTRINGS, columns);
    }

    /** The same for one column. */
    public IndexJob substrings(String column) {
        return add(IndexKind.SUBSTRINGS, column);
    }

    /** Indexes the true bounds of these columns, for ranges where a file's own do not serve, as with INT96. */
    public IndexJob bounds(String... columns) {
        return add(IndexKind.BOUNDS, columns);
    }

    /** The same for one column. */
    public IndexJob bounds(String column) {
        return add(IndexKind.BOUNDS, column);
    }

    /** Takes every kind of index from a column. */
    public IndexJob drop(String column) {
        return with(changes.drop(parse(column)));
    }

    /** Sets the false-positive rate of the named columns or, if none is named, of all. */
    public IndexJob fpp(double fpp) {
        return with(changes.withFpp(fpp));
    }

    /** Gives each file a sidecar, in place of an index of the table. */
    public IndexJob perFile() {
        return new IndexJob(paths, changes, true, indexDir);
    }

    /** Keeps the indexes in this folder, whatever the session's {@code spark.pqskip.indexDir} says. */
    public IndexJob indexDir(String folder) {
        return new IndexJob(paths, changes, isPerFile, Objects.requireNonNull(folder));
    }

    /**
     * Runs the job. A file that cannot be indexed is reported, and does not stop the others.
     *
     * @throws IllegalArgumentException if a path does not exist, or a column cannot have such an index
     * @throws UncheckedIOException if a folder cannot be listed, or an index cannot be read or replaced
     */
    public IndexReport run(SparkSession spark) {
        SQLConf conf = spark.sessionState().conf();
        Configuration sessionConf = spark.sessionState().newHadoopConf();
        Settings settings = Settings.of(conf, sessionConf);
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        Broadcast<SerializableConfiguration> hadoopConf = context.broadcast(new SerializableConfiguration(sessionConf));
        try {
            return run(
                    conf.caseSensitiveAnalysis() ? changes : ignoringCase(changes),
                    indexDir == null ? settings : settings.withIndexDir(indexDir, sessionConf),
                    new ExecutorRunner(context, hadoopConf));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            hadoopConf.unpersist();
        }
    }

    private IndexReport run(IndexChanges named, Settings settings, ExecutorRunner runner) throws IOException {
        Configuration conf = runner.hadoopConf().value().value();
        IndexReport total = IndexReport.nothingDone(named.added());
        Set<String> single = new TreeSet<>();
        for (FileStatus match : expand(conf)) {
            if (match.isFile()) {
                single.add(match.getPath().toString());
            } else if (isPerFile) {
                TableListing.of(match.getPath(), conf).values().forEach(file -> single.add(file.getPath().toString()));
            } else {
                TableIndexes indexes = settings.sidecars().tableIndexes();
                total = total.plus(IndexReport.of(indexes.update(match.getPath(), conf, named, runner)));
            }
        }
        SidecarWriter writer = new SidecarWriter(named, settings, runner.hadoopConf());
        return single.isEmpty() ? total : total.plus(writer.writeAll(runner.context(), List.copyOf(single)));
    }

    /** A glob, such as {@code t/*}, passes over what a listing would. */
    private Set<FileStatus> expand(Configuration conf) throws IOException {
        Set<FileStatus> matches = new LinkedHashSet<>();
        for (String text : paths) {
            Path path = new Path(text);
            FileSystem store = path.getFileSystem(conf);
            if (store.exists(path)) {
                matches.add(store.getFileStatus(path));
                continue;
            }
            FileStatus[] found = store.globStatus(path, it -> !it.getName().startsWith("_") && !it.getName().startsWith("."));
            if (found == null || found.length == 0) {
                throw new IllegalArgumentException(text + " does not exist");
            }
            matches.addAll(List.of(found));
        }
        return matches;
    }

    private IndexJob add(IndexKind kind, String... names) {
        IndexChanges more = changes;
        for (String name : names) {
            more = more.add(parse(name), kind);
        }
        return with(more);
    }

    private IndexJob with(IndexChanges changes) {
        return new IndexJob(paths, changes, isPerFile, indexDir);
    }

    private static Column parse(String name) {
        return Column.of(asJava(UnresolvedAttribute.parseAttributeName(name)));
    }

    private static IndexChanges ignoringCase(IndexChanges changes) {
        var added = changes.added().stream().map(it -> new WantedColumn(it.column().ignoringCase(), it.kind(), it.fpp()));
        var dropped = changes.dropped().stream().map(Column::ignoringCase);
        return new IndexChanges(added.toList(), dropped.toList(), changes.inherited(), changes.fpp());
    }
}
