package dev.pqskip.spark;

import dev.pqskip.Footer;
import dev.pqskip.RowSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The row groups of one split. parquet-java gives a split those whose midpoints it holds. */
final class SplitGroups {
    private static final int MAGIC_BYTES = 4;

    /** The bytes from {@code start} to just before {@code end}. */
    record Span(long start, long end) {
        boolean holds(long midpoint) {
            return start <= midpoint && midpoint < end;
        }
    }

    private record Group(int index, long midpoint, long firstRow, long rowCount, long projectedBytes) {
        boolean hasAnyOf(RowSet rows) {
            return !rows.within(firstRow, firstRow + rowCount).isEmpty();
        }
    }

    private final Span split;
    private final List<Group> groups = new ArrayList<>();
    /** Whether a row group claims to start where none can, which a release of parquet-java may yet mend. */
    private boolean isInDoubt;

    SplitGroups(Footer footer, Span split, int[] projectedLeaves) {
        this.split = split;
        long[] midpoints = new long[footer.rowGroupCount()];
        for (int i = 0; i < midpoints.length; i++) {
            Footer.Chunk first = footer.chunk(i, 0);
            if (first.isEncrypted()) {
                throw new UnsupportedOperationException("its first column is encrypted");
            }
            // Some writers put 0 for no dictionary, and parquet-java takes that as an offset too.
            long start = Math.min(first.dataPageOffset(), first.dictionaryPageOffset().orElse(Long.MAX_VALUE));
            Footer.RowGroup group = footer.rowGroup(i);
            midpoints[i] = start + group.declaredCompressedBytes().orElse(group.compressedBytes()) / 2;
            isInDoubt |= start < MAGIC_BYTES && group.rowCount() > 0;
        }
        IntStream.range(0, midpoints.length).filter(i -> isInDoubt || split.holds(midpoints[i])).forEach(i -> {
            long bytes = IntStream.of(projectedLeaves).mapToLong(leaf -> footer.chunk(i, leaf).compressedBytes()).sum();
            Footer.RowGroup group = footer.rowGroup(i);
            groups.add(new Group(i, midpoints[i], group.firstRow(), group.rowCount(), bytes));
        });
    }

    /** Those that Spark may read for this split. */
    int[] indices() {
        return groups.stream().mapToInt(Group::index).toArray();
    }

    /** How many of the split's own hold one of these rows. */
    long countWith(RowSet rows) {
        return with(rows).filter(group -> split.holds(group.midpoint)).count();
    }

    /** What it takes to read those that hold one of these rows. */
    long bytesWith(RowSet rows) {
        return with(rows).mapToLong(Group::projectedBytes).sum();
    }

    /** Whether any row of theirs is not among these. */
    boolean hasRowsBesides(RowSet rows) {
        return groups.stream().anyMatch(g -> rows.within(g.firstRow, g.firstRow + g.rowCount).rowCount() < g.rowCount);
    }

    /** The least of the split that has these rows, if it has any. */
    Optional<Span> spanOf(RowSet rows) {
        var midpoints = with(rows).mapToLong(Group::midpoint).summaryStatistics();
        if (midpoints.getCount() == 0) {
            return Optional.empty();
        }
        return Optional.of(isInDoubt ? split : new Span(midpoints.getMin(), midpoints.getMax() + 1));
    }

    private Stream<Group> with(RowSet rows) {
        return groups.stream().filter(group -> group.hasAnyOf(rows));
    }
}
