package dev.pqskip.parquet;

import java.io.IOException;
import java.math.BigInteger;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A file with a column of each kind. In row group 2, every column that may be null is. */
final class Fixture {
    static final int GROUPS = 6;
    static final int ROWS_PER_GROUP = 50;
    static final Configuration CONF = new Configuration();

    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message events {
              required int64 id;
              optional int64 key;
              optional int32 constant;
              optional int32 unsigned (INTEGER(32, false));
              optional int64 price (DECIMAL(12, 2));
              optional binary total (DECIMAL(20, 0));
              optional int64 at (TIMESTAMP(MILLIS, true));
              optional int96 legacy;
              optional float single;
              optional double ratio;
              optional boolean flag;
              optional fixed_len_byte_array(2) pair;
              optional binary message (STRING);
              optional group nested { optional int32 a; }
              optional group tags (LIST) { repeated group list { optional int32 element; } }
              repeated int64 bare;
              optional group points (LIST) { repeated group list { required int32 x; required int32 y; } }
            }""");

    private Fixture() {}

    static long keyOf(int id) {
        return id * 0x9E3779B97F4A7C15L;
    }

    static Path write(java.nio.file.Path file, UnaryOperator<ExampleParquetWriter.Builder> options) throws IOException {
        var builder = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(CONF)
                .withType(SCHEMA)
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withRowGroupRowCountLimit(ROWS_PER_GROUP);
        Random random = new Random(1);
        try (var writer = options.apply(builder).build()) {
            for (int id = 0; id < GROUPS * ROWS_PER_GROUP; id++) {
                writer.write(row(id, random));
            }
        }
        return new Path(file.toUri());
    }

    private static Group row(int id, Random random) {
        int group = id / ROWS_PER_GROUP;
        Group row = new SimpleGroup(SCHEMA).append("id", (long) id);
        if (group == 2 || group == 4 && id % 7 == 0) {
            return row;
        }
        row.append("key", keyOf(id))
                .append("constant", group)
                .append("unsigned", id * 14_000_000)
                .append("price", id * 25L - 2000)
                .append("total", Binary.fromConstantByteArray(BigInteger.valueOf(id * 3 - 400).toByteArray()))
                .append("at", 1_700_000_000_000L + id)
                .append("legacy", new NanoTime(2_460_000 + group, random.nextLong(86_400_000_000_000L)))
                .append("single", id == 60 ? Float.NaN : group == 0 ? -0f : id / 10f)
                .append("ratio", id == 160 ? Double.NaN : group == 1 ? (id % 2 == 0 ? 0.0 : -0.0) : id / 8.0)
                .append("flag", group == 0 || group == 1 && id % 2 == 0)
                .append("pair", Binary.fromConstantByteArray(new byte[] {(byte) (id * 5 / 6), (byte) id}))
                .append("message", messageOf(id, random))
                .append("bare", keyOf(-id));
        row.addGroup("nested").append("a", random.nextInt());
        Group tags = row.addGroup("tags");
        for (int tag = 0; tag < id % 4; tag++) {
            Group entry = tags.addGroup("list");
            if (tag != 1) {
                entry.append("element", random.nextInt());
            }
        }
        row.addGroup("points").addGroup("list").append("x", id).append("y", -id);
        return row;
    }

    private static String messageOf(int id, Random random) {
        return switch (id) {
            case 20 -> "long " + "x".repeat(100_000) + " tail";
            case 77 -> "300 \u212Aelvin,\n100%_done";
            case 170 -> "kernel reported Segfault in worker-3";
            default -> "GET /api/" + (id < 250 ? Integer.toHexString(random.nextInt()) : "same");
        };
    }
}
