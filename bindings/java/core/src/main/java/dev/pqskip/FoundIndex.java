package dev.pqskip;

import java.util.Optional;

/**
 * A table's index, with where it was found.
 *
 * @param table the folder from which it names files
 * @param folder the folder of its manifest and its segments
 * @param index the index
 */
public record FoundIndex(String table, String folder, TableIndex index) {
    /** The path of a file within the table, if it lies there. */
    public Optional<String> nameOf(String file) {
        String start = table.endsWith("/") ? table : table + "/";
        return file.startsWith(start) ? Optional.of(file.substring(start.length())) : Optional.empty();
    }

    /** As {@link TableIndex#file}, by the file's whole path. */
    public Optional<IndexedFile> file(String file, long size, FileTags tags) {
        return nameOf(file).flatMap(name -> index.file(name, size, tags));
    }

    /** Reads this index's segments from a store, and leaves the other sources of a decoder to {@code others}. */
    public Decoder.Sources sources(Store store, Decoder.Sources others) {
        return (source, offset, destination) -> {
            Optional<String> segment = TableIndex.segmentName(source);
            if (segment.isPresent()) {
                store.readFully(folder + "/" + segment.get(), offset, destination);
            } else {
                others.readFully(source, offset, destination);
            }
        };
    }
}
