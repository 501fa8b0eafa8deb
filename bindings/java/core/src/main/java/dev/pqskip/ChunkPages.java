package dev.pqskip;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where the rows of one column chunk lie.
 *
 * @param rowGroup its row group
 * @param leaf its leaf
 * @param isLocated whether its pages are known; if not, it has one, which is the whole chunk with its dictionary
 * @param dictionary where its dictionary page lies, in source 0
 * @param pages all its data pages, in order
 */
public record ChunkPages(int rowGroup, int leaf, boolean isLocated, Optional<Range> dictionary, List<Page> pages) {
    private static final int HEAD_CELLS = 5;

    /** Copies native pages, and frees them. */
    static List<ChunkPages> drain(long address) {
        return Convert.using(address, Native::pagesFree, all ->
                IntStream.range(0, Native.pagesChunkCount(all)).mapToObj(i -> of(Native.pagesChunk(all, i))).toList());
    }

    private static ChunkPages of(long[] cells) {
        Optional<Range> dictionary = cells[4] == 0 ? Optional.empty() : Optional.of(new Range(0, cells[3], cells[4]));
        var starts = IntStream.iterate(HEAD_CELLS, at -> at < cells.length, at -> at + Native.PAGE_CELLS);
        List<Page> pages = starts.mapToObj(at -> Page.of(cells, at)).toList();
        return new ChunkPages((int) cells[0], (int) cells[1], cells[2] == 1, dictionary, pages);
    }
}
