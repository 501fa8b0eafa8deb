package dev.pqskip;

import java.io.Serializable;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * What a refresh changes in the columns that an index remembers. Columns are named by their exact paths.
 *
 * @param added the columns to index from now on
 * @param dropped those that lose every kind of index; one that the index does not have fails the refresh
 * @param inherited those that only a new index gets, from the sidecars whose place it takes
 * @param fpp the rate of the added columns or, if there are none, of all; 0 for no change
 */
public record IndexChanges(List<WantedColumn> added, List<Column> dropped, List<WantedColumn> inherited, double fpp)
        implements Serializable {
    /** Leaves the columns as they are. */
    public static final IndexChanges NONE = new IndexChanges(List.of(), List.of(), List.of(), 0);

    /** Copies the lists. */
    public IndexChanges {
        added = List.copyOf(added);
        dropped = List.copyOf(dropped);
        inherited = List.copyOf(inherited);
    }

    /** These changes, with one more column to index. */
    public IndexChanges add(Column column, IndexKind kind) {
        var more = Stream.concat(added.stream(), Stream.of(new WantedColumn(column, kind, 0)));
        return withAdded(more.toList());
    }

    /** These changes, with one more column to drop. */
    public IndexChanges drop(Column column) {
        return new IndexChanges(added, Stream.concat(dropped.stream(), Stream.of(column)).toList(), inherited, fpp);
    }

    /** These changes, with other columns to index. */
    public IndexChanges withAdded(List<WantedColumn> added) {
        return new IndexChanges(added, dropped, inherited, fpp);
    }

    /** These changes, with other columns for a new index. */
    public IndexChanges withInherited(List<WantedColumn> inherited) {
        return new IndexChanges(added, dropped, inherited, fpp);
    }

    /** These changes, with a false-positive rate. */
    public IndexChanges withFpp(double fpp) {
        if (!(fpp > 0 && fpp < 1)) {
            throw new IllegalArgumentException("a rate lies between 0 and 1, and " + fpp + " does not");
        }
        return new IndexChanges(added, dropped, inherited, fpp);
    }

    /** Runs a call with the native form of these changes. */
    <T> T use(LongFunction<T> call) {
        return Convert.using(Native.changesNew(fpp), Native::changesFree, changes -> {
            added.forEach(wanted -> change(changes, Native.CHANGE_ADD, wanted));
            inherited.forEach(wanted -> change(changes, Native.CHANGE_INHERIT, wanted));
            dropped.forEach(column -> Native.changesApply(changes, Native.CHANGE_DROP, Convert.utf8(column.path()), 0, 0));
            return call.apply(changes);
        });
    }

    private static void change(long changes, int change, WantedColumn wanted) {
        Native.changesApply(changes, change, Convert.utf8(wanted.column().path()), wanted.kind().ordinal(), wanted.fpp());
    }
}
