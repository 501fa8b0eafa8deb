package dev.pqskip.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.pqskip.spark.Runs.Group;
import dev.pqskip.spark.Runs.Run;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunsTest {
    private static final Run WHOLE_FILE = new Run(0, 1_000_000);

    /** Row groups of 100 bytes, of which each x may match. */
    private static List<Group> groups(String pattern) {
        return IntStream.range(0, pattern.length())
                .mapToObj(i -> new Group(100L * i + 50, 100, pattern.charAt(i) == 'x'))
                .toList();
    }

    @Test
    void neighboursShareARun() {
        assertEquals(
                new Runs(List.of(new Run(150, 251), new Run(450, 451)), 3, 3),
                Runs.of(WHOLE_FILE, groups(".xx.x."), 1000));
    }

    @Test
    void aRowGroupBelongsToTheOneSplitThatHoldsItsMidpoint() {
        assertEquals(new Runs(List.of(new Run(50, 51)), 1, 0), Runs.of(new Run(0, 150), groups("xx."), 10));
        assertEquals(new Runs(List.of(new Run(150, 151)), 1, 1), Runs.of(new Run(150, 300), groups("xx."), 10));
    }

    @Test
    void pastEightRunsOnlyAGapLargerThanTheFooterIsSkipped() {
        Runs runs = Runs.of(WHOLE_FILE, groups("x.".repeat(10) + "..x"), 250);
        assertEquals(List.of(new Run(1450, 1851), new Run(2250, 2251)), runs.list().subList(7, runs.list().size()));
        assertEquals(13, runs.kept());
    }

    @Test
    void midpointsOutOfOrderGiveOneRun() {
        List<Group> groups = List.of(
                new Group(60, 120, true), new Group(40, 80, true), new Group(40, 80, false), new Group(90, 180, false));
        assertEquals(new Runs(List.of(new Run(40, 61)), 3, 1), Runs.of(WHOLE_FILE, groups, 10));
    }
}
