package dev.pqskip.spark;

import dev.pqskip.Footer;
import dev.pqskip.Verdicts;
import java.util.List;
import java.util.stream.IntStream;

/** Places row groups as parquet-java does when it tells which of them belong to a split. */
final class Midpoints {
    /** About what a chunk's metadata takes of a footer. */
    private static final long FOOTER_BYTES_PER_CHUNK = 100;

    private Midpoints() {}

    static Runs narrow(Runs.Run split, Footer footer, Verdicts verdicts) {
        List<Runs.Group> groups = IntStream.range(0, footer.rowGroupCount())
                .mapToObj(i -> new Runs.Group(of(footer, i), footer.rowGroup(i).compressedBytes(), verdicts.keeps(i)))
                .toList();
        return Runs.of(split, groups, FOOTER_BYTES_PER_CHUNK * footer.rowGroupCount() * footer.leafCount());
    }

    static long of(Footer footer, int rowGroup) {
        Footer.Chunk first = footer.chunk(rowGroup, 0);
        if (first.isEncrypted()) {
            throw new UnsupportedOperationException("its first column is encrypted");
        }
        // Some writers put 0 for no dictionary, and parquet-java takes that as an offset too.
        long start = Math.min(first.dataPageOffset(), first.dictionaryPageOffset().orElse(Long.MAX_VALUE));
        Footer.RowGroup group = footer.rowGroup(rowGroup);
        return start + group.declaredCompressedBytes().orElse(group.compressedBytes()) / 2;
    }
}
