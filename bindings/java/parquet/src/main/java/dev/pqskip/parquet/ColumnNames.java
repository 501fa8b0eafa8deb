package dev.pqskip.parquet;

import dev.pqskip.Column;
import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.IndexBuilder;
import dev.pqskip.IndexChanges;
import dev.pqskip.ReadOptions;
import dev.pqskip.SegmentBuilder;
import dev.pqskip.Task;
import dev.pqskip.WantedColumn;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the columns that a user names, perhaps in any case, into the exact paths that an index remembers. */
final class ColumnNames {
    private ColumnNames() {}

    /** The start of one of {@code known} that {@code name} names. An exact match comes first. */
    static Optional<Column> resolve(Column name, Stream<Column> known) {
        int depth = name.path().size();
        return known.map(Column::path)
                .filter(path -> path.size() >= depth)
                .map(path -> path.subList(0, depth))
                .filter(path -> IntStream.range(0, depth).allMatch(i -> matches(name, i, path.get(i))))
                .min(Comparator.comparing(path -> !path.equals(name.path())))
                .map(Column::of);
    }

    /**
     * The column as this file names it, if it has it.
     *
     * @throws IllegalArgumentException if no predicate could use such an index of it
     */
    static Optional<WantedColumn> resolve(WantedColumn wanted, Footer footer) throws IOException {
        Optional<WantedColumn> found = resolve(wanted.column(), footer.leaves().stream().map(Footer.Leaf::column))
                .map(column -> new WantedColumn(column, wanted.kind(), wanted.fpp()));
        if (found.isPresent()) {
            // The start of a build, which reads nothing, has the library's own word on it.
            IndexChanges only = IndexChanges.NONE.withAdded(List.of(found.get()));
            Task trial = Task.forSidecar(footer.fileSize(), FileTags.NONE, Optional.empty(), only).orElseThrow();
            try (SegmentBuilder segment = SegmentBuilder.of(trial);
                    IndexBuilder builder = segment.fileDecoder(0, footer, ReadOptions.DEFAULT).run()) {
                for (IndexBuilder.Note refusal : builder.notes()) {
                    throw new IllegalArgumentException(refusal.message());
                }
            }
        }
        return found;
    }

    /** The changes with exact names. A rate is for the added columns, so it goes if none of them was found. */
    static IndexChanges replace(IndexChanges changes, List<WantedColumn> added, List<Column> dropped) {
        double fpp = added.isEmpty() && !changes.added().isEmpty() ? 0 : changes.fpp();
        return new IndexChanges(added, dropped, changes.inherited(), fpp);
    }

    private static boolean matches(Column name, int part, String stored) {
        return name.ignoreCase() ? name.path().get(part).equalsIgnoreCase(stored) : name.path().get(part).equals(stored);
    }
}
