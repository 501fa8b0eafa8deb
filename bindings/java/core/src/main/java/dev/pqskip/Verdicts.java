package dev.pqskip;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** The answers for one file: which rows are kept, and why each row group is or is not. It is immutable. */
public final class Verdicts {
    private static final Reason[] REASONS = Reason.values();

    private final Reason[] reasons;
    private final byte[][] details;
    private final List<String> warnings;
    private final RowSet rows;
    private final BitSet whollyMatching;

    private Verdicts(Reason[] reasons, byte[][] details, List<String> warnings, RowSet rows, BitSet whollyMatching) {
        this.rows = rows;
        this.whollyMatching = whollyMatching;
        this.reasons = reasons;
        this.details = details;
        this.warnings = warnings;
    }

    /** Copies native verdicts, and frees them. */
    static Verdicts drain(long address) {
        return Convert.using(address, Native::verdictsFree, verdicts -> {
            var reasons = Arrays.stream(Native.verdictsReasons(verdicts)).mapToObj(i -> REASONS[(int) i]).toList();
            BitSet whollyMatching = new BitSet();
            for (int i = 0; i < reasons.size(); i++) {
                whollyMatching.set(i, reasons.get(i).keeps() && Native.verdictsEveryRowMatches(verdicts, i));
            }
            return new Verdicts(
                    reasons.toArray(Reason[]::new),
                    Native.verdictsDetails(verdicts),
                    Convert.strings(Native.verdictsWarnings(verdicts)),
                    RowSet.of(Native.verdictsRows(verdicts)),
                    whollyMatching);
        });
    }

    /** The rows that have to be read. Only a {@link Request} narrows them to less than whole row groups. */
    public RowSet rows() {
        return rows;
    }

    /** Whether each of a row group's kept rows is sure to match, so that you need not filter them. */
    public boolean everyRowMatches(int rowGroup) {
        return whollyMatching.get(Objects.checkIndex(rowGroup, reasons.length));
    }

    /** How many row groups the file has. */
    public int rowGroupCount() {
        return reasons.length;
    }

    /** Whether a row group has to be read. */
    public boolean keeps(int rowGroup) {
        return reasons[rowGroup].keeps();
    }

    /** The row groups that have to be read, in order. */
    public List<Integer> kept() {
        return IntStream.range(0, reasons.length).filter(this::keeps).boxed().toList();
    }

    /** Why a row group is skipped or kept. */
    public Reason reason(int rowGroup) {
        return reasons[rowGroup];
    }

    /** For some reasons, what stood in the way and what would help. It may quote names from the file. */
    public Optional<String> detail(int rowGroup) {
        return Optional.ofNullable(Convert.string(details[rowGroup]));
    }

    /** What a user should hear of: damage, a stale index, a failed read, a literal of the wrong type. */
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public String toString() {
        return "keep " + kept() + " of " + reasons.length + " row groups";
    }

    Verdicts withWarning(String warning) {
        List<String> all = new ArrayList<>(warnings);
        all.add(warning);
        return new Verdicts(reasons, details, List.copyOf(all), rows, whollyMatching);
    }
}
