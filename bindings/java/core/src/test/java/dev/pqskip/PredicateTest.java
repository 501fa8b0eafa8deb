package dev.pqskip;

import static dev.pqskip.Predicate.and;
import static dev.pqskip.Predicate.eq;
import static dev.pqskip.Predicate.not;
import static dev.pqskip.Predicate.or;
import static dev.pqskip.TestFiles.ROWS_PER_GROUP;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every kind of literal and predicate reaches the library as itself. Row group g holds the rows from 100 g. */
class PredicateTest {
    /** JNI's own encoding of strings would garble this name. */
    private static final String ODD_NAME = "a.\0😀";

    static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message rows {
              required int64 id;
              required boolean flag;
              required int64 unsigned (INTEGER(64, false));
              required fixed_len_byte_array(2) half (FLOAT16);
              required float single;
              required double wide;
              required int64 price (DECIMAL(12, 2));
              required int32 day (DATE);
              required int64 clock (TIME(MICROS, false));
              required int64 instant (TIMESTAMP(MILLIS, true));
              required int96 legacy;
              required binary name (STRING);
              required fixed_len_byte_array(16) uuid (UUID);
              optional group s { optional int32 a; }
              optional group tags (LIST) { repeated group list { optional int32 element; } }
            }""").union(Types.buildMessage().required(INT32).named(ODD_NAME).named("rows"));

    private static final Column ID = Column.of("id");
    private static final Column NAME = Column.of("name");
    private static Path file;

    @BeforeAll
    static void writeFile(@TempDir Path folder) throws IOException {
        file = TestFiles.write(folder.resolve("types.parquet"), SCHEMA, 4, PredicateTest::fill);
    }

    static void fill(Group group, int row) {
        group.append("id", 2L * row)
                .append("flag", row / ROWS_PER_GROUP == 2)
                .append("unsigned", Long.MIN_VALUE + row)
                .append("half", binary(ByteBuffer.allocate(2).order(LITTLE_ENDIAN).putShort((short) (0x3c00 + row))))
                .append("single", row + 0.1f)
                .append("wide", row + 0.1)
                .append("price", -100L * row - 1)
                .append("day", row)
                .append("clock", row * 1_000_000L)
                .append("instant", row * 1000L + 5)
                .append("legacy", Binary.fromConstantByteArray(int96(row)))
                .append("name", String.format("😀%03d", row))
                .append("uuid", binary(ByteBuffer.allocate(16).putLong(row).putLong(-row)))
                .append(ODD_NAME, row);
        if (row / ROWS_PER_GROUP != 1) {
            group.addGroup("s").append("a", row);
        }
        group.addGroup("tags").addGroup("list").append("element", row);
    }

    @Test
    void eachKindOfLiteralFindsItsRow() {
        assertFindsRow250("id", Scalar.of(500));
        assertFindsRow250("id", Scalar.raw(ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(500).array()));
        assertFindsRow250("flag", Scalar.of(true));
        assertFindsRow250("unsigned", Scalar.unsigned(Long.MIN_VALUE + 250));
        assertFindsRow250("half", Scalar.float16((short) (0x3c00 + 250)));
        assertFindsRow250("single", Scalar.of(250 + 0.1f));
        assertFindsRow250("wide", Scalar.of(250 + 0.1));
        assertFindsRow250("price", Scalar.of(new BigDecimal("-250.0100")));
        assertFindsRow250("day", Scalar.of(LocalDate.ofEpochDay(250)));
        assertFindsRow250("clock", Scalar.of(LocalTime.ofSecondOfDay(250)));
        assertFindsRow250("clock", Scalar.time(250, TimeUnit.SECONDS));
        assertFindsRow250("instant", Scalar.of(Instant.ofEpochMilli(250_005)));
        assertFindsRow250("instant", Scalar.timestamp(250_005, TimeUnit.MILLISECONDS));
        assertFindsRow250("instant", Scalar.timestamp(250_005_000, TimeUnit.MICROSECONDS));
        assertFindsRow250("legacy", Scalar.int96(int96(250)));
        assertFindsRow250("name", Scalar.of("😀250"));
        assertFindsRow250("name", Scalar.string("😀250".getBytes(UTF_8)));
        assertFindsRow250("name", Scalar.binary("😀250".getBytes(UTF_8)));
        assertFindsRow250("uuid", Scalar.of(new UUID(250, -250)));
        assertFindsRow250(ODD_NAME, Scalar.of(250));
    }

    @Test
    void comparisonsDifferAtTheEdgeOfARowGroup() {
        assertKeeps(Predicate.lt(ID, Scalar.of(200)), 0);
        assertKeeps(Predicate.ltEq(ID, Scalar.of(200)), 0, 1);
        assertKeeps(Predicate.gt(ID, Scalar.of(598)), 3);
        assertKeeps(Predicate.gtEq(ID, Scalar.of(598)), 2, 3);
        assertKeeps(Predicate.between(ID, Scalar.of(398), Scalar.of(400)), 1, 2);
        assertKeeps(Predicate.notEq(Column.of("flag"), Scalar.of(true)), 0, 1, 3);
        assertKeeps(Predicate.lt(Column.of("instant"), Scalar.of(Instant.parse("9999-12-31T23:59:59.5Z"))), 0, 1, 2, 3);
        assertKeeps(Predicate.lt(Column.of("instant"), Scalar.of(Instant.parse("0001-01-01T00:00:00.5Z"))));
    }

    @Test
    void logicIsThreeValued() {
        Predicate first = eq(ID, Scalar.of(0));
        assertKeeps(or(first, eq(ID, Scalar.of(798))), 0, 3);
        assertKeeps(and(first, eq(ID, Scalar.of(798))));
        assertKeeps(and(first, not(Predicate.unknown())), 0);
        assertKeeps(or(first, Predicate.unknown()), 0, 1, 2, 3);
        assertKeeps(and(), 0, 1, 2, 3);
        assertKeeps(or());
        assertKeeps(not(eq(ID, Scalar.NULL)));
        assertKeeps(Predicate.notIn(ID, List.of(Scalar.of(1), Scalar.NULL)));
    }

    @Test
    void columnsAreFoundByTheirPaths() {
        assertKeeps(Predicate.isNull(Column.of("s", "a")), 1);
        assertKeeps(Predicate.isNotNull(Column.of("S", "A").ignoringCase()), 0, 2, 3);
        assertKeeps(Predicate.listContains(Column.of("tags"), Scalar.of(150)), 1);
        assertKeeps(Predicate.startsWith(NAME, "😀3"), 3);
        assertKeeps(Predicate.like(NAME, "😀3%"), 3);
        assertEquals(Reason.PREDICATE_NOT_USABLE, prune(Predicate.isNull(Column.of("s.a"))).reason(0));
    }

    @Test
    void aListLongerThanOneCrossingLosesNoValue() {
        long[] keys = LongStream.rangeClosed(-20_000, 0).toArray();
        Predicate numbers = Predicate.in(ID, keys);
        keys[keys.length - 1] = -1;
        assertKeeps(numbers, 0);
        List<Scalar> names = LongStream.range(-9000, 101).mapToObj(row -> Scalar.of("😀" + (row < 100 ? "" : row))).toList();
        assertKeeps(Predicate.in(NAME, names), 1);
    }

    @Test
    void aLiteralOfTheWrongTypeKeepsWithAWarning() {
        Verdicts verdicts = prune(eq(Column.of(ODD_NAME), Scalar.of("😀")));
        assertEquals(List.of(0, 1, 2, 3), verdicts.kept());
        assertTrue(verdicts.warnings().get(0).contains("'😀'"), verdicts.warnings()::toString);
    }

    @Test
    void deepPredicatesWorkOrAreRefusedOnASmallStack() throws Exception {
        FutureTask<Void> task = new FutureTask<>(() -> {
            Predicate chain = eq(ID, Scalar.of(200));
            for (int i = 1; i < 20_000; i++) {
                chain = or(chain, eq(ID, Scalar.of(-i)));
            }
            assertKeeps(chain, 1);

            Predicate nested = eq(ID, Scalar.of(200));
            Predicate shared = nested;
            for (int level = 0; level < 50_000; level++) {
                nested = level % 2 == 0 ? and(nested, Predicate.gt(ID, Scalar.of(0))) : or(nested, eq(ID, Scalar.of(-1)));
                shared = and(shared, shared);
                if (level == 250) {
                    assertKeeps(nested, 1);
                }
            }
            for (Predicate tooLarge : List.of(nested, shared)) {
                assertEquals(PqskipException.Kind.LIMIT_EXCEEDED,
                        assertThrows(PqskipException.class, () -> Pruner.of(tooLarge)).kind());
            }
        }, null);
        new Thread(null, task, "small stack", 512 << 10).start();
        task.get();
    }

    @Test
    void badLiteralsAndColumnsAreRefused() {
        assertThrows(IllegalArgumentException.class, Column::of);
        assertThrows(IllegalArgumentException.class, () -> Scalar.int96(new byte[8]));
        assertThrows(IllegalArgumentException.class, () -> Scalar.timestamp(1, TimeUnit.DAYS));
        assertThrows(IllegalArgumentException.class, () -> Scalar.of(LocalDate.MAX));
        assertThrows(IllegalArgumentException.class, () -> Scalar.of(Instant.MAX));
        assertThrows(NullPointerException.class, () -> eq(ID, null));
        assertThrows(NullPointerException.class, () -> eq(null, Scalar.NULL));
        Scalar tiny = Scalar.of(new BigDecimal("1e-99999"));
        assertThrows(PqskipException.class, () -> Pruner.of(Predicate.between(ID, tiny, Scalar.of(1))));
        assertThrows(PqskipException.class, () -> Pruner.of(Predicate.in(ID, List.of(Scalar.of(1), tiny, tiny))));
    }

    private static void assertFindsRow250(String column, Scalar value) {
        assertEquals(List.of(2), prune(eq(Column.of(column), value)).kept(), column);
    }

    private static void assertKeeps(Predicate predicate, Integer... rowGroups) {
        assertEquals(List.of(rowGroups), prune(predicate).kept());
    }

    private static Verdicts prune(Predicate predicate) {
        try (Pruner pruner = Pruner.of(predicate)) {
            return pruner.prune(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] int96(int row) {
        return ByteBuffer.allocate(12).order(LITTLE_ENDIAN).putLong(row).putInt(2_460_000).array();
    }

    private static Binary binary(ByteBuffer buffer) {
        return Binary.fromConstantByteArray(buffer.array());
    }
}
