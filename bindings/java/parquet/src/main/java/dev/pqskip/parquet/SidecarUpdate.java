package dev.pqskip.parquet;

import dev.pqskip.Column;
import dev.pqskip.Footer;
import dev.pqskip.Index;
import dev.pqskip.IndexBuilder;
import dev.pqskip.IndexKind;
import dev.pqskip.PqskipException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;

/** Decides what one file's sidecar is to hold, and builds it unless it holds that already. */
record SidecarUpdate(HadoopFile file, Footer footer, SidecarFile sidecar) {
    private record Section(int leaf, IndexKind kind) {}

    private record Earlier(List<Index.Entry> entries, boolean isCurrent) {}

    Sidecars.Update run(List<IndexColumn> wanted) throws IOException {
        Earlier earlier = readEarlier(wanted.isEmpty());
        Map<Section, Double> plan = new HashMap<>();
        Map<Section, Double> sound = new HashMap<>();
        for (Index.Entry entry : earlier.entries) {
            findAgain(entry).ifPresent(section -> plan.put(section, entry.fpp()));
            if (earlier.isCurrent && entry.unindexedChunks() == 0) {
                sound.put(new Section(entry.leaf(), entry.kind()), entry.fpp());
            }
        }
        List<IndexColumn> missing = new ArrayList<>();
        for (IndexColumn column : wanted) {
            find(column.column(), column.kind())
                    .ifPresentOrElse(
                            at -> plan.put(at, column.fpp().orElse(plan.getOrDefault(at, IndexBuilder.DEFAULT_FPP))),
                            () -> missing.add(column));
        }
        Sidecars.Outcome outcome;
        if (plan.isEmpty() && earlier.entries.isEmpty()) {
            outcome = Sidecars.Outcome.NO_COLUMNS;
        } else if (earlier.isCurrent && plan.equals(sound)) {
            outcome = Sidecars.Outcome.CURRENT;
        } else {
            sidecar.replace(build(plan));
            outcome = Sidecars.Outcome.WRITTEN;
        }
        return new Sidecars.Update(outcome, List.copyOf(missing));
    }

    /** With {@code isOnlySource}, nothing else names columns, so a sidecar that cannot tell its own is an error. */
    private Earlier readEarlier(boolean isOnlySource) throws IOException {
        try (HadoopFile bytes = sidecar.open();
                Index index = Index.readDirectory(bytes)) {
            return new Earlier(index.entries(), index.staleness(footer, file.tags()).isEmpty());
        } catch (FileNotFoundException e) {
            return new Earlier(List.of(), false);
        } catch (PqskipException e) {
            if (isOnlySource || e.kind() == PqskipException.Kind.READ_FAILED) {
                throw new IOException("cannot tell what columns the sidecar has: " + e.getMessage(), e);
            }
            return new Earlier(List.of(), false);
        }
    }

    private Optional<Section> find(Column column, IndexKind kind) {
        return footer.findLeaf(column).map(leaf -> new Section(leaf.index(), kind));
    }

    /** A file that was replaced may have lost the column, or given it a type that cannot have this index. */
    private Optional<Section> findAgain(Index.Entry entry) {
        try (IndexBuilder trial = IndexBuilder.of(footer, file.tags())) {
            Optional<Section> found = find(entry.column(), entry.kind());
            found.ifPresent(section -> trial.addColumn(section.leaf, section.kind, entry.fpp()));
            return found;
        } catch (IllegalArgumentException | PqskipException e) {
            return Optional.empty();
        }
    }

    private byte[] build(Map<Section, Double> plan) throws IOException {
        ParquetReadOptions options = HadoopReadOptions.builder(file.conf(), file.status().getPath())
                .withRecordFilter(FilterCompat.NOOP)
                .build();
        try (IndexBuilder builder = IndexBuilder.of(footer, file.tags())) {
            plan.forEach((section, fpp) -> builder.addColumn(section.leaf, section.kind, fpp));
            try (var reader = ParquetFileReader.open(HadoopInputFile.fromStatus(file.status(), file.conf()), options)) {
                for (int leaf : plan.keySet().stream().mapToInt(Section::leaf).distinct().sorted().toArray()) {
                    IndexFeeder.feed(reader, footer, leaf, builder);
                }
            } finally {
                // A change to the file also explains any error in reading it.
                file.checkUnchanged();
            }
            return builder.finish();
        }
    }
}
