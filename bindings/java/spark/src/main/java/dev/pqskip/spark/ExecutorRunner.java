package dev.pqskip.spark;

import dev.pqskip.parquet.IndexTask;
import dev.pqskip.parquet.TableIndexes;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.Utils;

/** Runs the tasks of a table's refresh on the executors. Only their plans and reports pass through the driver. */
record ExecutorRunner(JavaSparkContext context, Broadcast<SerializableConfiguration> hadoopConf)
        implements TableIndexes.Runner {
    /** Both cross as bytes, since the session's serializer may be Kryo, which cannot copy records. */
    @Override
    public List<IndexTask.Result> run(List<IndexTask> tasks) {
        Broadcast<SerializableConfiguration> conf = hadoopConf;
        List<byte[]> results = context.parallelize(tasks.stream().map(Utils::serialize).toList(), tasks.size())
                .map(task -> Utils.serialize(ExecutorRunner.<IndexTask>read(task).run(conf.value().value())))
                .collect();
        return results.stream().map(ExecutorRunner::<IndexTask.Result>read).toList();
    }

    @Override
    public int parallelism() {
        return context.defaultParallelism();
    }

    static <T> T read(byte[] bytes) {
        return Utils.deserialize(bytes, ExecutorRunner.class.getClassLoader());
    }
}
