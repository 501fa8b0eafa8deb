package dev.pqskip;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds the table indexes that cover folders. It looks at each place once, so use one for a query, from any threads. */
public final class IndexFinder {
    /** Opens the manifests of a store. */
    @FunctionalInterface
    public interface Manifests {
        /** Empty if there is no such file. */
        Optional<TableIndex> open(String path) throws IOException;
    }

    private final String indexDir;
    private final Manifests manifests;
    private final Map<String, Optional<FoundIndex>> byIndexFolder = new HashMap<>();

    /**
     * A finder for any store.
     *
     * @param indexDir a folder in which indexes mirror their tables' paths, or the empty string
     */
    public IndexFinder(String indexDir, Manifests manifests) {
        this.indexDir = Objects.requireNonNull(indexDir);
        this.manifests = Objects.requireNonNull(manifests);
    }

    /** A finder for local files, whose segments {@link Store#LOCAL} reads. */
    public static IndexFinder local(String indexDir) {
        return new IndexFinder(indexDir, path -> Files.isRegularFile(Path.of(path))
                ? Optional.of(TableIndex.open(Files.readAllBytes(Path.of(path))))
                : Optional.empty());
    }

    /**
     * The nearest index of a folder, which is an absolute path or a URI, or of one above it.
     *
     * @throws IOException the first time that an index proves unreadable or damaged; after that it counts as absent
     */
    public synchronized Optional<FoundIndex> find(String folder) throws IOException {
        for (IndexPlace place : IndexPlace.candidates(folder, indexDir)) {
            if (byIndexFolder.putIfAbsent(place.folder(), Optional.empty()) == null) {
                byIndexFolder.put(place.folder(), open(place));
            }
            if (byIndexFolder.get(place.folder()).isPresent()) {
                return byIndexFolder.get(place.folder());
            }
        }
        return Optional.empty();
    }

    private Optional<FoundIndex> open(IndexPlace place) throws IOException {
        String manifest = place.folder() + "/" + TableIndex.MANIFEST_NAME;
        try {
            return manifests.open(manifest).map(index -> new FoundIndex(place.table(), place.folder(), index));
        } catch (PqskipException e) {
            throw new IOException(manifest + ": " + e.getMessage(), e);
        }
    }
}
