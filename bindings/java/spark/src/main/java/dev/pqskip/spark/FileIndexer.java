package dev.pqskip.spark;

import dev.pqskip.Column;
import dev.pqskip.IndexKind;
import dev.pqskip.parquet.IndexColumn;
import dev.pqskip.parquet.Sidecars;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.util.SerializableConfiguration;
import scala.jdk.javaapi.CollectionConverters;

/**
 * An {@link IndexJob} as its tasks see it.
 *
 * @param fpp null for each column's own
 */
record FileIndexer(
        List<Wanted> columns,
        Double fpp,
        boolean ignoreCase,
        Settings settings,
        Broadcast<SerializableConfiguration> hadoopConf)
        implements Serializable {

    record Wanted(String name, List<String> path, IndexKind kind) implements Serializable {
        static Wanted parse(String name, IndexKind kind) {
            List<String> path = CollectionConverters.asJava(UnresolvedAttribute.parseAttributeName(name));
            return new Wanted(name, List.copyOf(path), kind);
        }
    }

    Iterator<IndexReport> indexAll(Iterator<String> files) {
        return sum(files, this::index);
    }

    Iterator<IndexReport> sum(Iterator<IndexReport> reports) {
        return sum(reports, Function.identity());
    }

    IndexReport nothingDone() {
        return new IndexReport(0, 0, 0, 0, List.of(), namesOf(columns));
    }

    private <T> Iterator<IndexReport> sum(Iterator<T> items, Function<T, IndexReport> report) {
        IndexReport total = nothingDone();
        while (items.hasNext()) {
            total = total.plus(report.apply(items.next()));
        }
        return List.of(total).iterator();
    }

    private IndexReport index(String file) {
        try {
            List<IndexColumn> wanted = columns.stream().map(this::toIndexColumn).toList();
            Sidecars.Update update = settings.sidecars().update(new Path(file), hadoopConf.value().value(), wanted);
            var missing = namesOf(columns.stream().filter(c -> update.missing().contains(toIndexColumn(c))).toList());
            return switch (update.outcome()) {
                case WRITTEN -> new IndexReport(1, 0, 0, 0, List.of(), missing);
                case CURRENT -> new IndexReport(0, 1, 0, 0, List.of(), missing);
                case NO_COLUMNS -> new IndexReport(0, 0, 1, 0, List.of(), missing);
            };
        } catch (IOException | RuntimeException e) {
            var failure = new IndexReport.Failure(file, e.toString());
            return new IndexReport(0, 0, 0, 1, List.of(failure), namesOf(columns));
        }
    }

    private IndexColumn toIndexColumn(Wanted wanted) {
        IndexColumn column = IndexColumn.of(new Column(wanted.path, ignoreCase), wanted.kind);
        return fpp == null ? column : column.withFpp(fpp);
    }

    private static List<String> namesOf(List<Wanted> columns) {
        return columns.stream().map(Wanted::name).distinct().toList();
    }
}
