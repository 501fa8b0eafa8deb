package dev.pqskip.hardwood;

import dev.hardwood.reader.ColumnReader;
import dev.pqskip.TestFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageTypeParser;

/** A file with every physical type, and a plain way to read a batch of it. */
final class Values {
    static final int GROUPS = 3;

    private Values() {}

    /** No value is 0 or empty, as a null's slot is. Nulls come in runs, and only in the first two row groups. */
    static Path write(Path folder) throws IOException {
        String schema = """
                message m {
                  optional int32 i; optional int64 l; optional float f; optional double d;
                  optional binary text (STRING); optional fixed_len_byte_array(4) fixed; optional int96 legacy;
                  optional group s { optional int64 a; }
                  optional group tags (LIST) { repeated group list { optional binary element (STRING); } }
                  optional boolean flag;
                }""";
        return TestFiles.write(folder.resolve("values.parquet"), MessageTypeParser.parseMessageType(schema), GROUPS, Values::fill);
    }

    private static void fill(Group group, int row) {
        int value = 1 + row * 37 % 307;
        if (row < 2 * TestFiles.ROWS_PER_GROUP && row % 7 < 2) {
            if (row % 2 == 0) {
                group.addGroup("s");
                group.addGroup("tags");
            }
            return;
        }
        group.append("i", value).append("l", (long) value).append("f", (float) value).append("d", (double) value);
        group.append("text", "text " + value).append("flag", row % 2 == 0);
        group.append("fixed", Binary.fromConstantByteArray(buffer(4).putInt(value).array()));
        group.append("legacy", Binary.fromConstantByteArray(buffer(12).putLong(value).putInt(2_460_000).array()));
        group.addGroup("s").append("a", (long) value);
        Group tags = group.addGroup("tags");
        tags.addGroup("list").append("element", "tag " + value);
        tags.addGroup("list");
    }

    /** The PLAIN bytes of each value, or null. */
    static List<ByteBuffer> plain(ColumnReader batch) {
        IntFunction<ByteBuffer> value = switch (batch.getColumnSchema().type()) {
            case BOOLEAN -> i -> buffer(1).put(0, (byte) (batch.getBooleans()[i] ? 1 : 0));
            case INT32 -> i -> buffer(4).putInt(0, batch.getInts()[i]);
            case INT64 -> i -> buffer(8).putLong(0, batch.getLongs()[i]);
            case FLOAT -> i -> buffer(4).putFloat(0, batch.getFloats()[i]);
            case DOUBLE -> i -> buffer(8).putDouble(0, batch.getDoubles()[i]);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
                byte[][] binaries = batch.getBinaries();
                yield i -> ByteBuffer.wrap(binaries[i]);
            }
        };
        return IntStream.range(0, batch.getValueCount())
                .mapToObj(i -> batch.getLeafValidity().isNull(i) ? null : value.apply(i))
                .toList();
    }

    private static ByteBuffer buffer(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
