package dev.pqskip.spark;

import java.util.ArrayList;
import java.util.List;

/**
 * The parts of a split that are left to read. Spark reads the row groups whose midpoints a byte range holds.
 *
 * @param kept how many of the split's row groups lie in a run
 * @param skipped how many lie in none
 */
record Runs(List<Run> list, int kept, int skipped) {
    /** Spark reads the footer anew for each run. Past this many, a gap has to be larger than the footer to pay. */
    private static final int FREE_RUNS = 8;

    /** The bytes from {@code start} to just before {@code end}. */
    record Run(long start, long end) {
        boolean holds(long midpoint) {
            return start <= midpoint && midpoint < end;
        }
    }

    record Group(long midpoint, long bytes, boolean mayMatch) {}

    /** Narrows {@code split}, given all the row groups of its file in their order. */
    static Runs of(Run split, List<Group> ofFile, long footerBytes) {
        List<Group> groups = ofFile.stream().filter(group -> split.holds(group.midpoint)).toList();
        List<Run> runs = ascend(groups) ? between(groups, footerBytes) : around(groups);
        int kept = (int) groups.stream().filter(g -> runs.stream().anyMatch(run -> run.holds(g.midpoint))).count();
        return new Runs(runs, kept, groups.size() - kept);
    }

    private static boolean ascend(List<Group> groups) {
        for (int i = 1; i < groups.size(); i++) {
            if (groups.get(i - 1).midpoint >= groups.get(i).midpoint) {
                return false;
            }
        }
        return true;
    }

    private static List<Run> between(List<Group> groups, long footerBytes) {
        List<Run> runs = new ArrayList<>();
        long gapBytes = 0;
        for (Group group : groups) {
            if (!group.mayMatch) {
                gapBytes += group.bytes;
                continue;
            }
            boolean extendsLast = !runs.isEmpty() && gapBytes <= (runs.size() < FREE_RUNS ? 0 : footerBytes);
            long start = extendsLast ? runs.remove(runs.size() - 1).start : group.midpoint;
            runs.add(new Run(start, group.midpoint + 1));
            gapBytes = 0;
        }
        return runs;
    }

    /** Odd offsets put midpoints out of order, and then only a single run leaves the rows in theirs. */
    private static List<Run> around(List<Group> groups) {
        var midpoints = groups.stream().filter(Group::mayMatch).mapToLong(Group::midpoint).summaryStatistics();
        return midpoints.getCount() == 0 ? List.of() : List.of(new Run(midpoints.getMin(), midpoints.getMax() + 1));
    }
}
