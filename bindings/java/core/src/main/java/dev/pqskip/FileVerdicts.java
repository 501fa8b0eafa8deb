package dev.pqskip;

import java.util.Optional;

/**
 * The answer for one file of a {@link FileSet}.
 *
 * @param file its place in the set
 * @param rows the rows to read: {@link RowSet#ALL} if it is kept and its row groups are not known
 * @param verdicts those of its row groups, if they are known
 * @param failure why it is unreadable, and so kept
 */
public record FileVerdicts(int file, RowSet rows, Optional<Verdicts> verdicts, Optional<String> failure) {
    static FileVerdicts take(long decoder) {
        long[] cells = new long[3];
        Optional<String> failure = Optional.ofNullable(Convert.string(Native.fileVerdictsTake(decoder, cells)));
        Optional<Verdicts> verdicts = cells[2] == 0 ? Optional.empty() : Optional.of(Verdicts.drain(cells[2]));
        RowSet rows = verdicts.map(Verdicts::rows).orElse(cells[1] == 0 ? RowSet.of() : RowSet.ALL);
        return new FileVerdicts((int) cells[0], rows, verdicts, failure);
    }
}
