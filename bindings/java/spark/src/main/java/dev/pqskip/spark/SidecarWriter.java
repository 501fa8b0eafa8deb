package dev.pqskip.spark;

import dev.pqskip.IndexChanges;
import dev.pqskip.WantedColumn;
import dev.pqskip.parquet.Sidecars;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.Utils;

/** Gives files their sidecars, in the tasks of an {@link IndexJob}. */
record SidecarWriter(IndexChanges changes, Settings settings, Broadcast<SerializableConfiguration> hadoopConf)
        implements Serializable {
    /** The sum is a task's result and not an accumulator, so a task that runs twice counts once. */
    IndexReport writeAll(JavaSparkContext context, List<String> files) {
        int tasks = Math.min(files.size(), 4 * context.defaultParallelism());
        JavaRDD<byte[]> reports = context.parallelize(files, tasks).mapPartitions(some -> {
            IndexReport sum = IndexReport.nothingDone(changes.added());
            while (some.hasNext()) {
                sum = sum.plus(write(some.next()));
            }
            return List.of(Utils.serialize(sum)).iterator();
        });
        return reports.collect().stream()
                .map(ExecutorRunner::<IndexReport>read)
                .reduce(IndexReport.nothingDone(changes.added()), IndexReport::plus);
    }

    private IndexReport write(String file) {
        try {
            List<WantedColumn> missing = new ArrayList<>();
            Sidecars.Outcome outcome = settings.sidecars().update(new Path(file), hadoopConf.value().value(), changes, missing::add);
            List<String> unknown = IndexReport.namesOf(missing);
            return switch (outcome) {
                case WRITTEN -> new IndexReport(1, 0, 0, 0, List.of(), unknown);
                case CURRENT -> new IndexReport(0, 1, 0, 0, List.of(), unknown);
                case NO_COLUMNS -> new IndexReport(0, 0, 1, 0, List.of(), unknown);
            };
        } catch (IOException | RuntimeException e) {
            var failure = new IndexReport.Failure(file, e.toString());
            return new IndexReport(0, 0, 0, 1, List.of(failure), IndexReport.namesOf(changes.added()));
        }
    }
}
