package dev.pqskip.spark;

import static org.apache.spark.sql.functions.array_contains;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.lower;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.upper;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Seeded filters on {@link Events}, whose literals come from its rows. */
final class RandomFilters {
    private static final List<String> COLUMNS = List.of(
            "message", "name", "id", "key", "part", "tiny", "number", "price", "total", "ratio", "single", "flag",
            "day", "at", "local", "bytes", "nested.a", "nested.b");
    private static final int TEXT_COLUMNS = 2;
    private static final int[] ODD_ROWS = {250, 450, 777, 888, 1234};

    private final Random random;
    private final List<Row> rows;

    private RandomFilters(Dataset<Row> events, long seed) {
        random = new Random(seed);
        rows = events.selectExpr(COLUMNS.toArray(String[]::new)).collectAsList();
    }

    /** {@code events} is in the order of its ids. */
    static List<Column> of(Dataset<Row> events, long seed, int count) {
        RandomFilters filters = new RandomFilters(events, seed);
        return Stream.generate(() -> filters.tree(2)).limit(count).toList();
    }

    private Column tree(int depth) {
        return switch (depth == 0 ? 4 + random.nextInt(5) : random.nextInt(9)) {
            case 0 -> tree(depth - 1).and(tree(depth - 1));
            case 1, 2 -> tree(depth - 1).or(tree(depth - 1));
            case 3 -> not(tree(depth - 1));
            case 4, 5 -> text(random.nextInt(TEXT_COLUMNS));
            default -> comparison(random.nextInt(COLUMNS.size()));
        };
    }

    private Column comparison(int index) {
        Column column = col(COLUMNS.get(index));
        Column value = lit(value(index));
        return switch (random.nextInt(12)) {
            case 0 -> column.lt(value);
            case 1 -> column.leq(value);
            case 2 -> value.lt(column);
            case 3 -> column.geq(value);
            case 4 -> column.notEqual(value);
            case 5 -> column.eqNullSafe(value);
            case 6 -> random.nextBoolean() ? column.isNull() : column.isNotNull();
            case 7, 8 -> column.isin(Stream.generate(() -> value(index)).limit(2 + random.nextInt(14)).toArray());
            case 9 -> array_contains(col("tags"), "t" + random.nextInt(Events.ROWS));
            default -> column.equalTo(value);
        };
    }

    private Column text(int index) {
        Column column = col(COLUMNS.get(index));
        String value = value(index) instanceof String text ? text : "no such text";
        int start = random.nextInt(value.length() - 4);
        String piece = value.substring(start, start + 4 + random.nextInt(value.length() - start - 3));
        return switch (random.nextInt(8)) {
            case 0 -> column.startsWith(value.substring(0, start + 4));
            case 1 -> column.endsWith(value.substring(start));
            case 2 -> column.like("%" + piece + "%_");
            case 3 -> column.like(value.substring(0, start) + "_" + value.substring(start + 1));
            case 4 -> column.ilike("%" + piece.toUpperCase(Locale.ROOT) + "%");
            case 5 -> upper(column).contains(piece.toUpperCase(Locale.ROOT));
            case 6 -> lower(column).equalTo(value.toLowerCase(Locale.ROOT));
            default -> column.contains(piece);
        };
    }

    private Object value(int column) {
        int row = random.nextInt(4) == 0 ? ODD_ROWS[random.nextInt(ODD_ROWS.length)] : random.nextInt(rows.size());
        return rows.get(row).get(column);
    }
}
