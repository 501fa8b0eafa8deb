package dev.pqskip.parquet;

import dev.pqskip.Decoder;
import dev.pqskip.IndexPlace;
import dev.pqskip.PqskipException;
import dev.pqskip.Store;
import dev.pqskip.TableIndex;
import dev.pqskip.Task;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The work for one new segment of a table's index. It may run on any machine, and more than once. */
public final class IndexTask implements Serializable {
    private static final long serialVersionUID = 1;

    /**
     * Why a file could not be indexed, or not by every column.
     *
     * @param path the file
     * @param reason what went wrong
     */
    public record Problem(String path, String reason) implements Serializable {}

    /** What came of a task. It describes the segment, and holds none of it. */
    public static final class Result implements Serializable {
        private static final long serialVersionUID = 1;

        /** Null if the segments to merge proved damaged, or are gone. */
        final byte[] report;
        final String segment;
        final Problem[] problems;

        private Result(byte[] report, String segment, List<Problem> problems) {
            this.report = report;
            this.segment = segment;
            this.problems = problems.toArray(Problem[]::new);
        }
    }

    private final Task task;
    private final String table;
    private final String folder;
    private final Access access;

    IndexTask(Task task, IndexPlace place, Access access) {
        this.task = task;
        this.table = place.table();
        this.folder = place.folder();
        this.access = access;
    }

    /**
     * Reads the files, or the segments to merge, and stores the new segment. A file that fails does not stop the others.
     *
     * @throws IOException if the segment cannot be written
     */
    public Result run(Configuration conf) throws IOException {
        List<Problem> problems = new ArrayList<>();
        try (TaskRun run = new TaskRun(task, conf)) {
            List<String> names = task.files();
            for (int place = 0; place < names.size(); place++) {
                String file = table + "/" + names.get(place);
                try {
                    run.read(place, new Path(file)).forEach(note -> problems.add(new Problem(file, note)));
                } catch (InterruptedIOException | ClosedByInterruptException e) {
                    throw e;
                } catch (IOException | RuntimeException e) {
                    problems.add(new Problem(file, e.toString()));
                }
            }
            return store(run, conf, problems);
        }
    }

    private Result store(TaskRun run, Configuration conf, List<Problem> problems) throws IOException {
        Store store = new HadoopStore(conf);
        Decoder.Sources segments = (source, offset, destination) ->
                store.readFully(folder + "/" + TableIndex.segmentName(source).orElseThrow(), offset, destination);
        try {
            byte[] report = new StoredFile(new Path(folder, run.name()), conf).create(access, out -> run.write(segments, out));
            return new Result(report, run.name(), problems);
        } catch (PqskipException | FileNotFoundException e) {
            boolean isBadInput = !(e instanceof PqskipException error) || error.kind() == PqskipException.Kind.CORRUPT;
            if (!isBadInput || !task.files().isEmpty()) {
                throw e;
            }
            return new Result(null, run.name(), problems);
        }
    }
}
