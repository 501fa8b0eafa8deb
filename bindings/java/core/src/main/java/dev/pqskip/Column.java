package dev.pqskip;

import java.io.Serializable;
import java.util.List;
import java.util.function.LongFunction;

/**
 * A column, by the parts of its path: {@code of("s", "a")} is the field a of the struct s, and {@code of("s.a")} is a
 * column with a dot in its name. A list is named by its own path, not by that of its element.
 *
 * @param path the names, from the top-level field down
 * @param ignoreCase whether a part may match a name that differs in letter case
 */
public record Column(List<String> path, boolean ignoreCase) implements Serializable {
    /** Refuses an empty path. */
    public Column {
        path = List.copyOf(path);
        if (path.isEmpty()) {
            throw new IllegalArgumentException("a column's path has no parts");
        }
    }

    /** The column with exactly this path. */
    public static Column of(String... path) {
        return of(List.of(path));
    }

    /** The column with exactly this path. */
    public static Column of(List<String> path) {
        return new Column(path, false);
    }

    /** Lets each part match a name that differs in letter case. A file where two names match is kept. */
    public Column ignoringCase() {
        return new Column(path, true);
    }

    /** Runs a call with the native form of this column. */
    <T> T use(LongFunction<T> call) {
        byte[][] parts = path.stream().map(Convert::utf8).toArray(byte[][]::new);
        return Convert.using(Native.columnNew(parts, ignoreCase), Native::columnFree, call);
    }
}
