package dev.pqskip.parquet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.pqskip.Column;
import dev.pqskip.FileTags;
import dev.pqskip.Index;
import dev.pqskip.IndexKind;
import dev.pqskip.RangeReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every operator, with each awkward value of a type as its literal, against a row group of each. parquet-java's record
 * filter says which rows pass. It also takes literals that no column stores, such as bytes of another length.
 */
class EdgeValuesTest {
    static Stream<Arguments> columns() {
        List<Integer> ints = List.of(Integer.MIN_VALUE, -1, 0, 1, 256, Integer.MAX_VALUE);
        List<Long> longs = List.of(Long.MIN_VALUE, -1L, 0L, 1L << 32, Long.MAX_VALUE);
        List<Float> floats = List.of(Float.NEGATIVE_INFINITY, -0f, 0f, 0.1f, Float.NaN, Float.intBitsToFloat(-1));
        List<Double> doubles = List.of(-0.0, 0.0, 0.1, Double.POSITIVE_INFINITY, Double.NaN);
        List<Binary> pairs = hex("0000", "0001", "7fff", "8000", "ffff");
        List<Binary> otherLengths = hex("", "01", "ff", "000001", "008000");
        return Stream.of(
                arguments("int32 x (INTEGER(32, false))", ints, List.of()),
                arguments("int32 x (INTEGER(8, false))", List.of(0, 127, 128, 255), List.of(-1, 256)),
                arguments("int32 x (INTEGER(8, true))", List.of(-128, 0, 127), List.of(-129, 128, 255)),
                arguments("int32 x (TIME(MILLIS, true))", List.of(0, 86_399_999), List.of(-1, 86_400_000)),
                arguments("int64 x (INTEGER(64, false))", longs, List.of()),
                arguments("int64 x (TIMESTAMP(NANOS, true))", longs, List.of()),
                arguments("float x", floats, List.of()),
                arguments("double x", doubles, List.of()),
                arguments("fixed_len_byte_array(2) x", pairs, otherLengths),
                arguments("fixed_len_byte_array(2) x (DECIMAL(4, 1))", pairs, otherLengths),
                arguments("fixed_len_byte_array(2) x (FLOAT16)", hex("0000", "0080", "003c", "00fc", "007e"), List.of()),
                arguments("binary x (DECIMAL(9, 1))", hex("00", "01", "0001", "80", "ff80", "0080"), hex("", "ffff80")),
                arguments("binary x (STRING)", hex("", "00", "61", "6100", "c3a9", "ff"), List.of()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("columns")
    void noOperatorLosesARow(String field, List<Object> stored, List<Object> others, @TempDir Path scratch)
            throws IOException {
        Path path = write(scratch.resolve("edges.parquet"), field, stored);
        List<IndexColumn> wanted = List.of(IndexColumn.of(Column.of("x"), IndexKind.BLOOM));
        Sidecars.BESIDE_FILES.update(new org.apache.hadoop.fs.Path(path.toUri()), Fixture.CONF, wanted);
        RangeReader sidecar = RangeReader.of(Files.readAllBytes(Index.sidecarPath(path)));
        InputFile file = new LocalInputFile(path);

        int skipped = 0;
        for (Object literal : Stream.concat(stored.stream(), others.stream()).toList()) {
            for (FilterPredicate filter : filters(literal, stored.get(0))) {
                try (ParquetPruner pruner = ParquetPruner.of(filter)) {
                    Scan pruned = Scan.assertSameRows(file, pruner, filter, List.of("x"));
                    var indexed = pruner.open(file, Scan.OPTIONS, sidecar, FileTags.of(path));
                    assertEquals(pruned.rows(), Scan.of(indexed, filter, List.of("x")).rows(), filter::toString);
                    skipped += stored.size() + 1 - pruned.rowGroups();
                }
            }
        }
        assertTrue(skipped > stored.size() * stored.size(), skipped + " row groups were skipped");
    }

    private static List<FilterPredicate> filters(Object literal, Object other) {
        if (literal instanceof Integer value) {
            return filters(FilterApi.intColumn("x"), value, (Integer) other);
        } else if (literal instanceof Long value) {
            return filters(FilterApi.longColumn("x"), value, (Long) other);
        } else if (literal instanceof Float value) {
            return filters(FilterApi.floatColumn("x"), value, (Float) other);
        } else if (literal instanceof Double value) {
            return filters(FilterApi.doubleColumn("x"), value, (Double) other);
        }
        return filters(FilterApi.binaryColumn("x"), (Binary) literal, (Binary) other);
    }

    private static <T extends Comparable<T>, C extends Operators.Column<T> & Operators.SupportsLtGt>
            List<FilterPredicate> filters(C x, T value, T other) {
        return List.of(
                FilterApi.eq(x, value),
                FilterApi.notEq(x, value),
                FilterApi.lt(x, value),
                FilterApi.ltEq(x, value),
                FilterApi.gt(x, value),
                FilterApi.not(FilterApi.lt(x, value)),
                FilterApi.in(x, new HashSet<>(Arrays.asList(value, null))),
                FilterApi.notIn(x, new HashSet<>(List.of(value))),
                FilterApi.notIn(x, new HashSet<>(List.of(value, other))));
    }

    /** A row group for each value, and one for a null. */
    private static Path write(Path path, String field, List<Object> values) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { optional " + field + "; }");
        List<Group> rows = new ArrayList<>(values.stream().map(value -> row(schema, value)).toList());
        rows.add(new SimpleGroup(schema));
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(path))
                .withConf(Fixture.CONF)
                .withType(schema)
                .withDictionaryEncoding(false)
                .withBloomFilterEnabled(true)
                .withMaxBloomFilterBytes(64)
                .withRowGroupRowCountLimit(1)
                .build()) {
            for (Group row : rows) {
                writer.write(row);
            }
        }
        return path;
    }

    private static Group row(MessageType schema, Object value) {
        Group row = new SimpleGroup(schema);
        if (value instanceof Integer number) {
            return row.append("x", number.intValue());
        } else if (value instanceof Long number) {
            return row.append("x", number.longValue());
        } else if (value instanceof Float number) {
            return row.append("x", number.floatValue());
        } else if (value instanceof Double number) {
            return row.append("x", number.doubleValue());
        }
        return row.append("x", (Binary) value);
    }

    private static List<Binary> hex(String... values) {
        return Stream.of(values).map(HexFormat.of()::parseHex).map(Binary::fromConstantByteArray).toList();
    }
}
