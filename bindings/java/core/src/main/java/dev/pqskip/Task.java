package dev.pqskip;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * What is to go into one new segment of an index: files to read, or segments to merge. A {@link SegmentBuilder} runs it,
 * on any machine that has the same release. It is immutable.
 */
public final class Task implements Serializable {
    private static final long serialVersionUID = 1;

    /** The source of what its builder has spilled. */
    public static final long SCRATCH_SOURCE = 0;
    /** The source of the sidecar that it replaces. */
    public static final long SIDECAR_SOURCE = 1;

    private final byte[] encoded;

    /** Copies a native task, and frees it. */
    Task(long address) {
        encoded = Convert.using(address, Native::taskFree, Native::taskEncode);
    }

    /**
     * The task that writes a file's sidecar anew. Empty if that is current, or there is nothing to index.
     *
     * @param earlier the sidecar that the file has; its columns stay, and what is current of them is copied
     */
    public static Optional<Task> forSidecar(long size, FileTags tags, Optional<Index> earlier, IndexChanges changes) {
        Convert.unsigned(size, "the file's size");
        long address = tags.use(now -> changes.use(wanted ->
                Handle.readOrNull(earlier, index -> Native.taskForSidecar(size, now, index, wanted))));
        return address == 0 ? Optional.empty() : Optional.of(new Task(address));
    }

    /** The paths, within the table, of the files to read. A merge has none. */
    public List<String> files() {
        return Convert.strings(use(Native::taskFiles));
    }

    /** Runs a call with the native form of this task. */
    <T> T use(LongFunction<T> call) {
        return Convert.using(Native.taskDecode(encoded), Native::taskFree, call);
    }
}
