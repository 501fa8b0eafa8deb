package dev.pqskip.parquet;

import dev.pqskip.Index;
import dev.pqskip.IndexChanges;
import dev.pqskip.PqskipException;
import dev.pqskip.Task;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Gives one file a current sidecar. The library decides what that is to hold, and what has to be read for it. */
record SidecarUpdate(HadoopFile file, StoredFile sidecar) {
    /** Empty if another writer came first. */
    Optional<Sidecars.Outcome> attempt(IndexChanges changes) throws IOException {
        Optional<HadoopFile> stored = sidecar.find();
        try (HadoopFile bytes = stored.orElse(null);
                Index earlier = bytes == null ? null : readEarlier(bytes, changes)) {
            try {
                return attempt(stored, Optional.ofNullable(earlier), changes);
            } catch (PqskipException e) {
                if (earlier == null || e.kind() != PqskipException.Kind.CORRUPT) {
                    throw e;
                }
                // What was to be copied from it is damaged.
                return attempt(stored, Optional.empty(), changes.withInherited(earlier.wantedColumns()));
            }
        } catch (IOException | PqskipException e) {
            if (sidecar.isStill(stored)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Null if it is damaged. Then only {@code changes} can name the columns. */
    private Index readEarlier(HadoopFile bytes, IndexChanges changes) throws IOException {
        sidecar.checkIsOurs(bytes);
        try {
            return Index.readDirectory(bytes);
        } catch (PqskipException e) {
            if (changes.added().isEmpty() || e.kind() != PqskipException.Kind.CORRUPT) {
                throw new IOException("cannot tell what columns " + sidecar.path() + " has: " + e.getMessage(), e);
            }
            return null;
        }
    }

    private Optional<Sidecars.Outcome> attempt(Optional<HadoopFile> stored, Optional<Index> earlier, IndexChanges changes)
            throws IOException {
        Optional<Task> task = Task.forSidecar(file.size(), file.tags(), earlier, changes);
        if (task.isEmpty() && stored.isEmpty()) {
            return Optional.of(Sidecars.Outcome.NO_COLUMNS);
        }
        Access access = Access.of(List.of(file.status()), sidecar.path().getParent(), file.conf());
        if (task.isEmpty()) {
            access.restrict(sidecar.store(), stored.get().status());
            return Optional.of(Sidecars.Outcome.CURRENT);
        }
        ByteArrayOutputStream built = new ByteArrayOutputStream();
        try (TaskRun run = new TaskRun(task.get(), file.conf())) {
            run.read(0, file.status().getPath());
            run.write((source, offset, destination) -> stored.orElseThrow().readFully(offset, destination), built);
        }
        return sidecar.replace(stored, built.toByteArray(), access) ? Optional.of(Sidecars.Outcome.WRITTEN) : Optional.empty();
    }
}
