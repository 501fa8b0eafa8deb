package dev.pqskip.spark;

import dev.pqskip.WantedColumn;
import dev.pqskip.parquet.TableIndexes;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What an {@link IndexJob} did. Each file is counted once, however often its task ran.
 *
 * @param indexed how many files were read, or were known as copies of what was indexed
 * @param current how many were up to date, which includes those that an earlier attempt of a task wrote
 * @param withoutColumns how many files were passed over, since they have none of the columns
 * @param failed how many files could not be indexed; queries read those as they did before
 * @param failures the first {@value #MAX_FAILURES} of them, by path
 * @param unknownColumns the named columns that were found in no file
 */
public record IndexReport(
        long indexed,
        long current,
        long withoutColumns,
        long failed,
        List<Failure> failures,
        List<String> unknownColumns)
        implements Serializable {
    /** How many failures are listed. */
    public static final int MAX_FAILURES = 1000;

    /**
     * A file that could not be indexed.
     *
     * @param path the file
     * @param reason what went wrong
     */
    public record Failure(String path, String reason) implements Serializable {}

    /** Whether no file failed, and each named column was found. */
    public boolean isComplete() {
        return failed == 0 && unknownColumns.isEmpty();
    }

    static IndexReport nothingDone(List<WantedColumn> added) {
        return new IndexReport(0, 0, 0, 0, List.of(), namesOf(added));
    }

    static IndexReport of(TableIndexes.Update update) {
        Map<String, Failure> failures = new TreeMap<>();
        update.problems().forEach(it -> failures.putIfAbsent(it.path(), new Failure(it.path(), it.reason())));
        long indexed = update.counts().read() + update.counts().rebound();
        return new IndexReport(
                indexed,
                update.counts().current(),
                Math.max(update.fileCount() - indexed - update.counts().current() - failures.size(), 0),
                failures.size(),
                failures.values().stream().limit(MAX_FAILURES).toList(),
                namesOf(update.unknown()));
    }

    static List<String> namesOf(List<WantedColumn> columns) {
        return columns.stream().map(wanted -> wanted.column().toString()).distinct().toList();
    }

    IndexReport plus(IndexReport other) {
        return new IndexReport(
                indexed + other.indexed,
                current + other.current,
                withoutColumns + other.withoutColumns,
                failed + other.failed,
                other.failures.isEmpty()
                        ? failures
                        : Stream.concat(failures.stream(), other.failures.stream())
                                .sorted(Comparator.comparing(Failure::path))
                                .limit(MAX_FAILURES)
                                .toList(),
                unknownColumns.stream().filter(other.unknownColumns::contains).toList());
    }
}
