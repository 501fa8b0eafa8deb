package dev.pqskip;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * A table, and the folder of its index. That of {@code /data/logs} is {@code /data/_logs.pqskip}.
 *
 * @param table the folder from which the index names files
 * @param folder the folder of the manifest and the segments
 * @param prefix how the index's names of the files in the folder that was asked about start: empty, or ending in /
 */
public record IndexPlace(String table, String folder, String prefix) {
    /**
     * The places of every index that may cover a folder, the nearest first. Use the first that has a manifest, both to
     * prune and to refresh.
     *
     * @param folder an absolute path or a URI, as it is listed and not percent-encoded
     * @param indexDir a folder in which indexes mirror their tables' paths, or the empty string
     */
    public static List<IndexPlace> candidates(String folder, String indexDir) {
        return places(folder, indexDir, places ->
                IntStream.range(0, Native.placesCandidateCount(places)).mapToObj(i -> at(places, i)).toList());
    }

    /** Where a new index goes, if no candidate has a manifest. A table with no folder above it needs an indexDir. */
    public static IndexPlace forNewIndex(String folder, String indexDir) {
        return places(folder, indexDir, places -> at(places, Native.NEW_PLACE));
    }

    private static <T> T places(String folder, String indexDir, LongFunction<T> call) {
        long address = Native.placesNew(folder.getBytes(StandardCharsets.UTF_8), indexDir.getBytes(StandardCharsets.UTF_8));
        return Convert.using(address, Native::placesFree, call);
    }

    private static IndexPlace at(long places, int index) {
        List<String> parts = Convert.strings(Native.placesAt(places, index));
        return new IndexPlace(parts.get(0), parts.get(1), parts.get(2));
    }
}
