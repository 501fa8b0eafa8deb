package dev.pqskip;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * A file of a {@link Dataset}, as a store lists it.
 *
 * @param name whatever tells it from others and lets a {@link Store} read it, such as its path; it is the cache's key
 * @param size its size in bytes
 * @param tags its tags; a file with none is never cached
 * @param sidecar its sidecar index, if it has one
 */
public record ListedFile(String name, long size, FileTags tags, Optional<Sidecar> sidecar) {
    /**
     * A sidecar, as a store lists it.
     *
     * @param name the name by which a {@link Store} reads it
     * @param size its size in bytes
     */
    public record Sidecar(String name, long size) {
        /** Refuses a null name and a negative size. */
        public Sidecar {
            Objects.requireNonNull(name);
            Convert.unsigned(size, "the sidecar's size");
        }
    }

    /** Refuses nulls and a negative size. */
    public ListedFile {
        Objects.requireNonNull(name);
        Convert.unsigned(size, "the file's size");
        Objects.requireNonNull(tags);
        Objects.requireNonNull(sidecar);
    }

    /** A file with no sidecar. */
    public static ListedFile of(String name, long size, FileTags tags) {
        return new ListedFile(name, size, tags, Optional.empty());
    }

    /** A local file, for {@link Store#LOCAL}, with the sidecar beside it if it has one. */
    public static ListedFile of(Path file) throws IOException {
        return local(file, Index.sidecarPath(file));
    }

    /** As {@link #of(Path)}, where sidecars are kept in {@code indexDir}. */
    public static ListedFile of(Path file, Path indexDir) throws IOException {
        return local(file, Index.sidecarPath(file, indexDir));
    }

    /** Runs a call with the native listing of these files. */
    static <T> T use(List<ListedFile> files, LongFunction<T> call) {
        return Convert.using(Native.listingNew(), Native::listingFree, listing -> {
            for (ListedFile file : files) {
                long sidecarSize = file.sidecar.map(Sidecar::size).orElse(Native.UNSET);
                file.tags.use(Convert.returningNothing(tags ->
                        Native.listingAdd(listing, Convert.utf8(file.name), file.size, tags, sidecarSize)));
            }
            return call.apply(listing);
        });
    }

    private static ListedFile local(Path file, Path sidecar) throws IOException {
        FileTags tags = FileTags.of(file);
        FileTags.awaitSettled(file);
        return new ListedFile(
                file.toAbsolutePath().toString(),
                Files.size(file),
                tags,
                Files.isRegularFile(sidecar)
                        ? Optional.of(new Sidecar(sidecar.toAbsolutePath().toString(), Files.size(sidecar)))
                        : Optional.empty());
    }
}
