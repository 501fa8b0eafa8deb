package dev.pqskip.spark;

import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A table with a column of each type. Some follow the row number, so that bounds help, and some are scattered. */
final class Events {
    static final int ROWS = 2000;
    static final int ROWS_PER_GROUP = 100;
    static final int GROUPS = ROWS / ROWS_PER_GROUP;

    private Events() {}

    static Dataset<Row> rows(SparkSession spark) {
        return spark.range(0, ROWS, 1, 1)
                .selectExpr("id", "id div " + ROWS_PER_GROUP + " AS g", "xxhash64(id) AS key")
                .selectExpr(
                        "id",
                        "key",
                        "int(id div 500) AS part",
                        "tinyint(g - 10) AS tiny",
                        "if(g = 3 OR id % 97 = 0, NULL, hash(id)) AS number",
                        "CAST(key % 10000000 / 100 AS decimal(12, 2)) AS price",
                        "CAST(key AS decimal(25, 3)) AS total",
                        "CASE id WHEN 250 THEN double('NaN') WHEN 450 THEN double('-0.0') ELSE id / 8 END AS ratio",
                        "float(id / 10) AS single",
                        "g % 4 = 0 OR g = 1 AND id % 2 = 0 AS flag",
                        "date'2024-01-01' + int(g * 3 + id % 3) AS day",
                        "timestamp_micros(1700000000000000 + id * 1000500) AS at",
                        "CAST(timestamp_micros(1700000000000000 + key % 1000000000) AS timestamp_ntz) AS local",
                        "if(g = 5, NULL, 'user-' || lower(hex(key))) AS name",
                        "unhex(hex(key)) AS bytes",
                        """
                        CASE id
                          WHEN 1234 THEN 'kernel reported Segfault in worker-3'
                          WHEN 777 THEN 'Stra\u00dfe 12 at 300 \u212aelvin, 100%_done'
                          WHEN 888 THEN NULL
                          ELSE 'GET /api/' || id || ' request=' || lower(hex(hash(id, 1)))
                        END AS message""",
                        "if(g = 7, NULL, named_struct('a', hash(id, 2), 'b', 'b' || g)) AS nested",
                        "if(id % 50 = 0, array(), array('t' || id, NULL, 'u' || g)) AS tags",
                        "if(g = 9, NULL, map('pod', 'p' || id % 7, 'customer', 'c' || hash(id, 3))) AS attrs",
                        "array(named_struct('sku', hash(id, 4), 'n', 1), NULL) AS items");
    }

    /** parquet-java looks at a row group's size after each 100 rows. */
    static DataFrameWriter<Row> inSmallRowGroups(Dataset<Row> rows) {
        return rows.write().mode("overwrite").option("parquet.block.size", 1);
    }

    static IndexJob indexJob(String table) {
        return IndexJob.of(table)
                .bloom("number", "price", "total", "ratio", "local", "name", "bytes", "nested.a", "tags")
                .bloom("attrs", "items.sku")
                .tokens("message")
                .substrings("message", "name");
    }
}
