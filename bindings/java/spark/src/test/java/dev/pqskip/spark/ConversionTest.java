package dev.pqskip.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where what Spark reads is not what the file stores. Each file has three row groups. */
class ConversionTest extends LocalSpark {
    private static String write(String table, String... columns) {
        Events.inSmallRowGroups(spark.range(0, 300, 1, 1).selectExpr(columns)).parquet(table);
        return table;
    }

    private static Outcome assertFinds(int rows, Dataset<Row> table, String filter) {
        Outcome outcome = assertSameRows(table, filter);
        assertEquals(rows, outcome.rows().size(), filter);
        return outcome;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    # stored                   | read as                   | filter                        | skipped
                    int(id)                    | bigint                    | x = 150                       | 2
                    float(id / 10)             | double                    | x = double(float(15.1))       | 2
                    CAST(id AS decimal(5, 1))  | decimal(20, 4)            | x = 150                       | 2
                    concat('Name ', id)        | binary                    | x = binary('Name 250')        | 1
                    int(id)                    | tinyint                   | x = -106                      | 0
                    CAST(id AS decimal(5, 2))  | int                       | x = 15000                     | 0
                    date'2024-01-01' + int(id) | timestamp_ntz             | x = timestamp_ntz'2024-01-05' | 0
                    concat('Name ', id)        | string COLLATE UTF8_LCASE | x = 'name 150'                | 0
                    concat('Name ', id)        | string COLLATE UTF8_LCASE | x LIKE 'n_me 150'             | 0
                    """)
    void aColumnPrunesOnlyIfItIsReadAsStored(String stored, String type, String filter, int skipped) {
        Dataset<Row> table = spark.read().schema("id long, x " + type).parquet(write(newFolder(), "id", stored + " AS x"));
        Outcome outcome = assertFinds(1, table, filter);
        assertEquals(skipped, outcome.skipped());
        assertEquals(0, outcome.warnings());
    }

    @Test
    void datesAndTimesOfTheOldCalendarAreKept() {
        String folder = newFolder();
        Sessions.with(spark, "spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY", () -> {
            String day = "make_date(1000 + int(id div 100) * 500, 1, 1)";
            write(folder, "id", day + " AS day", "timestamp(" + day + ") AS at");
        });
        Dataset<Row> table = spark.read().parquet(folder);
        assertFinds(100, table, "day = date'1000-01-01'");
        assertFinds(100, table, "at = timestamp'1500-01-01'");
        assertEquals(2, assertFinds(100, table, "day >= date'1950-01-01'").skipped());
        assertEquals(2, assertFinds(100, table, "at = timestamp'2000-01-01'").skipped());
    }

    @Test
    void int96TimesPruneByIndexedBoundsUnlessSparkMayShiftThem() {
        String folder = newFolder();
        Sessions.with(spark, "spark.sql.parquet.outputTimestampType", "INT96", () -> {
            write(folder, "id", "timestamp_seconds(id) AS at");
        });
        IndexJob.of(folder).bounds("at").run(spark);
        Dataset<Row> table = spark.read().parquet(folder);
        assertEquals(2, assertFinds(1, table, "at = timestamp_seconds(150)").skipped());
        assertEquals(2, assertFinds(100, table, "at > timestamp_seconds(199)").skipped());
        Sessions.with(spark, "spark.sql.parquet.int96TimestampConversion", "true", () -> {
            assertEquals(0, assertFinds(1, table, "at = timestamp_seconds(150)").skipped());
        });
    }

    @Test
    void millisecondsAreReadAsMicroseconds() {
        String folder = newFolder();
        Sessions.with(spark, "spark.sql.parquet.outputTimestampType", "TIMESTAMP_MILLIS", () -> {
            write(folder, "id", "timestamp_millis(id) AS at");
        });
        assertEquals(2, assertFinds(100, spark.read().parquet(folder), "at < timestamp_micros(99001)").skipped());
    }

    @Test
    void columnsThatAreFoundByFieldIdMayHaveSwappedNames() {
        String folder = newFolder();
        Dataset<Row> rows = spark.range(0, 300, 1, 1).selectExpr("id", "id + 1000 AS other");
        Events.inSmallRowGroups(rows.withMetadata("id", fieldId(1)).withMetadata("other", fieldId(2))).parquet(folder);
        StructType swapped = new StructType()
                .add("id", DataTypes.LongType, true, fieldId(2))
                .add("other", DataTypes.LongType, true, fieldId(1));
        Sessions.with(spark, "spark.sql.parquet.fieldId.read.enabled", "true", () -> {
            assertFinds(1, spark.read().schema(swapped).parquet(folder), "id = 1150");
        });
    }

    private static Metadata fieldId(long id) {
        return new MetadataBuilder().putLong("parquet.field.id", id).build();
    }

    @Test
    void namesMatchAsTheyDoInSpark() {
        Dataset<Row> table = spark.read()
                .schema("id long, upper long, `a.b` long, a struct<b: long>")
                .parquet(write(newFolder(), "id", "id AS UPPER", "id AS `a.b`", "named_struct('B', -id) AS a"));
        assertEquals(2, assertFinds(1, table, "upper = 150").skipped());
        assertEquals(2, assertFinds(1, table, "`a.b` = 150 AND a.b = -150").skipped());
        Sessions.with(spark, "spark.sql.caseSensitive", "true", () -> assertFinds(300, table, "upper IS NULL"));
    }

    /** These two cases of one letter came with Unicode 16, so Spark finds no such column, and reads nulls. */
    @Test
    void namesThatOnlyANewerUnicodeMatchesDoNot() {
        Dataset<Row> table =
                spark.read().schema("id long, `\u1c8a` long").parquet(write(newFolder(), "id", "id AS `\u1c89`"));
        assertFinds(300, table, "`\u1c8a` IS NULL");
    }

    @Test
    void partitionValuesAndMetadataHideStoredColumnsOfTheSameName() {
        String folder = newFolder();
        write(folder + "/part=7", "id", "0 AS part", "-1L AS file_size", "-1L AS row_index");
        Dataset<Row> table = spark.read().parquet(folder);
        assertFinds(300, table, "part = 7 OR id = -1");
        assertFinds(300, table, "file_size = -1 AND (_metadata.file_size > 0 OR id = -1)");
        assertFinds(1, table, "_metadata.row_index = 150 AND row_index = -1");
    }

    @Test
    void paddedCharsAndDefaultsAreNotWhatIsStored() {
        String folder = write(newFolder(), "id", "concat('c', id) AS code");
        spark.sql("CREATE TABLE padded (id long, code char(6)) USING parquet LOCATION '" + folder + "'");
        spark.sql("ALTER TABLE padded ADD COLUMN added int DEFAULT 42");
        assertFinds(1, spark.table("padded"), "code = 'c150' AND id >= 0");
        assertFinds(1, spark.table("padded"), "code LIKE '%150  ' AND id >= 0");
        assertFinds(300, spark.table("padded"), "added = 42");
    }

    @Test
    void aFileOlderThanAColumnHasOnlyNullsInIt() {
        Dataset<Row> table = spark.read()
                .schema("id long, added int, s struct<a: int>, m map<string, int>")
                .parquet(write(newFolder(), "id"));
        for (String filter : List.of("added = 1", "added IS NOT NULL", "s.a > 0", "m['k'] = 1", "NOT added IN (1, 2)")) {
            assertEquals(3, assertFinds(0, table, filter).skipped(), filter);
        }
        assertFinds(300, table, "added IS NULL AND s.a IS NULL AND m['k'] IS NULL");
        assertEquals(2, assertFinds(1, table, "added = 1 OR id = 150").skipped());
    }

    @Test
    void bytesThatAreNotUtf8MatchAsSparkDecodesThem() {
        Dataset<Row> table = spark.read().parquet(write(newFolder(), "id", "string(X'61FF6263') AS text"));
        assertFinds(300, table, "text LIKE 'a\uFFFD_c'");
        assertFinds(300, table, "text RLIKE r'a\\x{FFFD}bc'");
        assertFinds(300, table, "text = string(X'61FF6263')");
    }
}
