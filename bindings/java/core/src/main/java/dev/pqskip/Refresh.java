package dev.pqskip;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Brings a table's index up to date.
 *
 * <p>Take the {@link #nextRound}, run its tasks side by side, and {@link #complete} or {@link #fail} each, until a round
 * has none. Replace the {@link #manifest} in one step, and only then delete the {@linkplain #takeRetired retired}
 * segments. Segments never change, so a run that stops anywhere leaves the index as its last manifest has it. Hold a
 * lock meanwhile, or replace only the manifest that you read.
 */
public final class Refresh extends Handle {
    /**
     * What a refresh has done so far.
     *
     * @param current files that needed nothing
     * @param read files that were new or changed, or lacked a column
     * @param rebound files that were known, by their bytes, as copies of what was indexed
     * @param forgotten files that are gone
     * @param mergedSegments segments that were merged into others
     */
    public record Counts(long current, long read, long rebound, long forgotten, long mergedSegments) {}

    private Refresh(long address) {
        super(address, Native::refreshFree);
    }

    /**
     * Starts a refresh.
     *
     * @param index empty for a table that has none yet, or whose manifest is damaged
     * @param files named by their paths within the table, with / between folders
     */
    public static Refresh of(Optional<TableIndex> index, List<ListedFile> files, IndexChanges changes) {
        return new Refresh(ListedFile.use(files, listing ->
                changes.use(wanted -> readOrNull(index, earlier -> Native.refreshNew(earlier, listing, wanted)))));
    }

    /** Forgets the unlisted files whose names start with {@code prefix}. The listing must be complete under it. */
    public void forgetUnlisted(String prefix) {
        write(refresh -> Native.refreshForgetUnlisted(refresh, prefix.getBytes(StandardCharsets.UTF_8)));
    }

    /** Takes the files in the index's own folder. What a missing segment held is read again. */
    public void checkFolder(List<ListedFile> stored) {
        ListedFile.use(stored, Convert.returningNothing(listing -> write(it -> Native.refreshCheckFolder(it, listing))));
    }

    /** Sets the most files, and bytes of them, in one task. Smaller tasks spread wider, and leave more to merge. */
    public void setBatch(int files, long bytes) {
        Convert.unsigned(Math.min(files, bytes), "the size of a batch");
        write(refresh -> Native.refreshSetBatch(refresh, files, bytes));
    }

    /** The next round's tasks, or none when all is done. Those of the last must have been answered. */
    public List<Task> nextRound() {
        return update(refresh -> IntStream.range(0, Native.refreshNextRound(refresh))
                .mapToObj(index -> new Task(Native.refreshTask(refresh, index)))
                .toList());
    }

    /** Takes in the segment that a task wrote, which you have stored. */
    public void complete(Task task, byte[] report) {
        Objects.requireNonNull(report);
        task.use(Convert.returningNothing(done -> write(refresh -> Native.refreshComplete(refresh, done, report))));
    }

    /** Notes that a task wrote no segment. If what it merges {@code isCorrupt}, those files are read again. */
    public void fail(Task task, boolean isCorrupt) {
        task.use(Convert.returningNothing(failed -> write(refresh -> Native.refreshFail(refresh, failed, isCorrupt))));
    }

    /** The manifest of what has been done, unless that is the last that was given or opened. */
    public Optional<byte[]> manifest() {
        return Optional.ofNullable(update(Native::refreshManifest));
    }

    /** The names of the segments that the last manifest no longer has. */
    public List<String> takeRetired() {
        return update(refresh -> Stream.generate(() -> Convert.string(Native.refreshNextRetired(refresh)))
                .takeWhile(Objects::nonNull)
                .toList());
    }

    /** Whether a file in the index's folder was left behind by a run, and may go once the last manifest is stored. */
    public boolean isOrphan(String name, Duration age, boolean holdsLock) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        return update(refresh -> Native.refreshIsOrphan(refresh, bytes, Math.max(age.toMillis(), 0), holdsLock));
    }

    /** The columns that the index has from now on. */
    public List<WantedColumn> wantedColumns() {
        return WantedColumn.drain(update(Native::refreshWantedColumns));
    }

    /** What it has done so far. */
    public Counts counts() {
        long[] cells = update(Native::refreshCounts);
        return new Counts(cells[0], cells[1], cells[2], cells[3], cells[4]);
    }
}
