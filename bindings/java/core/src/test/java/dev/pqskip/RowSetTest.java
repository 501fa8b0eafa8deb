package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RowSetTest {
    @Test
    void rangesThatTouchAreJoinedAndEmptyOnesDropped() {
        assertEquals("[0, 5) [8, 9)", RowSet.of(0, 2, 2, 2, 2, 5, 6, 6, 8, 9).toString());
        assertThrows(IllegalArgumentException.class, () -> RowSet.of(3, 5, 4, 6));
        assertThrows(IllegalArgumentException.class, () -> RowSet.of(-1, 5));
        assertThrows(IllegalArgumentException.class, () -> RowSet.of(3));
    }

    @Test
    void everyWindowHoldsJustItsRows() {
        RowSet rows = RowSet.of(1, 3, 4, 5, 7, 10);
        for (long start = 0; start < 12; start++) {
            for (long end = 0; end < 12; end++) {
                long[] expected = LongStream.range(start, end)
                        .filter(row -> LongStream.of(1, 2, 4, 7, 8, 9).anyMatch(kept -> kept == row))
                        .flatMap(row -> LongStream.of(row, row + 1))
                        .toArray();
                assertEquals(RowSet.of(expected), rows.within(start, end));
            }
        }
    }
}
