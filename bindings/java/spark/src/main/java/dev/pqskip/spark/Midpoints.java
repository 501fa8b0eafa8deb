package dev.pqskip.spark;

import dev.pqskip.Footer;
import dev.pqskip.Verdicts;
import java.util.List;
import java.util.stream.IntStream;

/** Places a file's row groups as parquet-java does when it tells which of them belong to a split. */
final class Midpoints {
    /** About what a chunk's metadata takes of a footer. */
    private static final long FOOTER_BYTES_PER_CHUNK = 100;
    private static final int MAGIC_BYTES = 4;

    private final Footer footer;
    private final Runs.Run split;
    private final long[] midpoints;
    /** Whether a row group claims to start where none can, which a release of parquet-java may yet mend. */
    private boolean isInDoubt;

    Midpoints(Footer footer, Runs.Run split) {
        this.footer = footer;
        this.split = split;
        this.midpoints = new long[footer.rowGroupCount()];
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
    }

    boolean mayBeInSplit(int rowGroup) {
        return isInDoubt || split.holds(midpoints[rowGroup]);
    }

    /** Where places are in doubt, a split is skipped only if the whole file can be. */
    Runs narrow(Verdicts verdicts) {
        boolean keepsAll = isInDoubt && !verdicts.kept().isEmpty();
        List<Runs.Group> groups = IntStream.range(0, midpoints.length)
                .mapToObj(i -> new Runs.Group(
                        midpoints[i], footer.rowGroup(i).compressedBytes(), keepsAll || verdicts.keeps(i)))
                .toList();
        return Runs.of(split, groups, FOOTER_BYTES_PER_CHUNK * footer.rowGroupCount() * footer.leafCount());
    }
}
