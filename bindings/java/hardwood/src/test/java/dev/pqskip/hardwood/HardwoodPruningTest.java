package dev.pqskip.hardwood;

import static dev.hardwood.reader.RowGroupPredicate.byteRange;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.hardwood.InputFile;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowGroupPredicate;
import dev.hardwood.reader.RowReader;
import dev.pqskip.Column;
import dev.pqskip.Footer;
import dev.pqskip.PhysicalType;
import dev.pqskip.Predicate;
import dev.pqskip.Pruner;
import dev.pqskip.RangeReader;
import dev.pqskip.Scalar;
import dev.pqskip.TestFiles;
import dev.pqskip.Verdicts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HardwoodPruningTest {
    @TempDir
    Path folder;

    @Test
    void aRowReaderGivesTheSameRowsFromFewerRowGroups() throws IOException {
        Path path = TestFiles.LOGS;
        List<String> traces = new ArrayList<>();
        try (ParquetFileReader reader = ParquetFileReader.open(InputFile.of(path));
                Pruner pruner = Pruner.of(Predicate.eq(Column.of("user_id"), Scalar.of(424242)))) {
            for (RowGroupPredicate range : HardwoodPruning.keptRanges(reader, pruner.prune(path))) {
                try (RowReader rows = reader.buildRowReader().filter(range).build()) {
                    collectMatches(rows, traces);
                }
            }
        }

        List<String> expected = new ArrayList<>();
        try (ParquetFileReader reader = ParquetFileReader.open(InputFile.of(path)); RowReader rows = reader.rowReader()) {
            collectMatches(rows, expected);
        }
        assertTrue(expected.size() >= 2);
        assertEquals(expected, traces);
    }

    @Test
    void parquetJavasFilesLoseNoRow() throws IOException {
        assertPrunesAndLosesNoRow(TestFiles.LOGS);
        assertPrunesAndLosesNoRow(Values.write(folder));
    }

    @Test
    void norDoOtherWriters() throws IOException {
        for (Path file : TestFiles.outside("corpus/files")) {
            if (!file.toString().contains("empty")) {
                assertPrunesAndLosesNoRow(file);
            }
        }
    }

    /** Some writers put 0 there for "none". Counted as an offset, it would give every row group one midpoint. */
    @Test
    void norDoesAFileWhoseDictionaryOffsetsAreZero() throws IOException {
        assertPrunesAndLosesNoRow(TestFiles.zeroDictionaryOffsets(Values.write(folder)));
    }

    @Test
    void rangesNeverOverlapOrDropAKeptRowGroup() {
        assertEquals(List.of(byteRange(10, 21), byteRange(40, 41)),
                HardwoodPruning.ranges(new long[] {10, 20, 30, 40}, group -> group != 2));
        assertEquals(List.of(), HardwoodPruning.ranges(new long[] {10, 20}, group -> false));
        assertEquals(List.of(byteRange(10, 11)), HardwoodPruning.ranges(new long[] {10, 10, 10}, group -> group != 1));
        assertEquals(List.of(byteRange(10, 31)),
                HardwoodPruning.ranges(new long[] {30, 40, 10, 20}, group -> group % 2 == 0));
    }

    @Test
    void verdictsForAnotherFileAndReadersOfSeveralAreRefused() throws IOException {
        try (Pruner pruner = Pruner.of(Predicate.unknown());
                ParquetFileReader other = ParquetFileReader.open(InputFile.of(Values.write(folder)));
                ParquetFileReader two = ParquetFileReader.openAll(InputFile.ofPaths(TestFiles.LOGS, TestFiles.LOGS))) {
            Verdicts verdicts = pruner.prune(TestFiles.LOGS);
            assertThrows(IllegalArgumentException.class, () -> HardwoodPruning.keptRanges(other, verdicts));
            assertThrows(IllegalArgumentException.class, () -> HardwoodPruning.keptRanges(two, verdicts));
        }
    }

    private static void collectMatches(RowReader rows, List<String> traces) {
        while (rows.hasNext()) {
            rows.next();
            if (rows.getLong("user_id") == 424242) {
                traces.add(rows.getString("trace_id"));
            }
        }
    }

    /** Looks for the first and the last value of each flat column. */
    private static void assertPrunesAndLosesNoRow(Path path) throws IOException {
        InputFile input = InputFile.of(path);
        RangeReader file = HardwoodPruning.rangeReader(input);
        int skipped = 0;
        try (ParquetFileReader reader = ParquetFileReader.open(input); Footer footer = Footer.read(file)) {
            for (Footer.Leaf leaf : IntStream.range(0, footer.leafCount()).mapToObj(footer::leaf).toList()) {
                // Hardwood cannot read a column with a dot in its name.
                boolean hasDot = String.join("", leaf.path()).contains(".");
                if (hasDot || leaf.isRepeated() || leaf.type().physical() == PhysicalType.BOOLEAN) {
                    continue;
                }
                List<ByteBuffer> all = read(reader, leaf, List.of(byteRange(0, Long.MAX_VALUE)));
                List<ByteBuffer> present = all.stream().filter(Objects::nonNull).toList();
                if (present.isEmpty()) {
                    continue;
                }
                List<ByteBuffer> keys = List.of(present.getFirst(), present.getLast());
                Predicate predicate = Predicate.in(leaf.column(), keys.stream().map(key -> Scalar.raw(key.array())).toList());
                try (Pruner pruner = Pruner.of(predicate)) {
                    Verdicts verdicts = pruner.prune(footer, file);
                    List<ByteBuffer> pruned = read(reader, leaf, HardwoodPruning.keptRanges(reader, verdicts));
                    assertEquals(rowsOf(verdicts.kept(), footer, all), pruned, path + " " + leaf.path());
                    assertEquals(matches(all, keys), matches(pruned, keys), path + " " + leaf.path());
                    skipped += all.size() - pruned.size();
                }
            }
        }
        assertTrue(skipped > 0, path::toString);
    }

    private static List<ByteBuffer> read(ParquetFileReader reader, Footer.Leaf leaf, List<RowGroupPredicate> ranges) {
        List<ByteBuffer> values = new ArrayList<>();
        for (RowGroupPredicate range : ranges) {
            try (ColumnReader batch = reader.buildColumnReader(leaf.index()).filter(range).batchSize(4096).build()) {
                while (batch.nextBatch()) {
                    values.addAll(Values.plain(batch));
                }
            }
        }
        return values;
    }

    private static List<ByteBuffer> rowsOf(List<Integer> rowGroups, Footer footer, List<ByteBuffer> all) {
        return rowGroups.stream()
                .map(footer::rowGroup)
                .flatMap(group -> all.stream().skip(group.firstRow()).limit(group.rowCount()))
                .toList();
    }

    private static List<ByteBuffer> matches(List<ByteBuffer> values, List<ByteBuffer> keys) {
        return values.stream().filter(value -> value != null && keys.contains(value)).toList();
    }
}
