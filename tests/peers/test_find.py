"""`pqskip find` gives DuckDB's rows, for seeded random predicates on the files of four writers."""

import datetime as dt
import json
import os
import pty
import random
import subprocess
import uuid
from decimal import Decimal

import datafusion
import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

COMMAND = os.environ["PQSKIP_COMMAND"]
SEED = int(os.environ.get("PQSKIP_SEED", "19"))
ZONE = "America/Denver"
ROWS, PREDICATES = 5000, 60
WORDS = ["timeout", "Timeout", "disk full", "10.0.0.7", "a_b%c", "Ошибка", "STRASSE", "straße", "错误", "it's", ""]
START = dt.datetime(2026, 3, 7)  # The clocks of ZONE change a day later.


def part(rng, first):
    """ROWS rows from id `first` on. Some columns are sorted, so that statistics prune, and most have nulls."""
    ids = range(first, first + ROWS)

    def column(value, type=None):
        return pa.array([None if rng.random() < 0.1 else value(i) for i in ids], type)

    def few(value):
        return [value() for _ in range(rng.randrange(4))]

    return pa.table({
        "id": pa.array(ids),
        "small": column(lambda i: rng.randint(-128, 127), pa.int8()),
        "big": column(lambda i: rng.choice([i, 2**63 + i]), pa.uint64()),
        "real": column(lambda i: rng.choice([i / 8, i / 8, -0.0, float("inf")]), pa.float64()),
        "price": column(lambda i: Decimal(rng.randint(-9999, 9999)) / 100, pa.decimal128(12, 2)),
        "flag": column(lambda i: rng.random() < 0.5),
        "date": column(lambda i: START.date() + dt.timedelta(days=i // 100)),
        "ts": column(lambda i: START + dt.timedelta(seconds=17 * i), pa.timestamp("us", "UTC")),
        "clock": column(lambda i: START + dt.timedelta(seconds=17 * i), pa.timestamp("ms")),
        "key": column(lambda i: f"{rng.getrandbits(48):012x}"),
        "message": column(lambda i: f"{rng.choice(WORDS)} req-{rng.getrandbits(24):06x} {rng.choice(WORDS)}"),
        "tags": column(lambda i: few(lambda: rng.choice([None, f"t{rng.randrange(3000)}"])), pa.list_(pa.string())),
        "user": column(lambda i: {"age": rng.choice([None, i % 90]), "name": f"u{rng.randrange(3000)}"}),
        "attributes": column(
            lambda i: [(key, f"v{rng.randrange(3000)}") for key in rng.sample("abc", rng.randrange(3))],
            pa.map_(pa.string(), pa.string()),
        ),
    })  # fmt: skip


def with_pyarrow(rows, path, number):
    layouts = [{}, {"write_page_index": True, "data_page_version": "2.0"}, {"use_dictionary": False}]
    pq.write_table(rows, path, row_group_size=2100, max_rows_per_page=300, **layouts[number])


def with_duckdb(rows, path, number):
    version = 1 + number % 2
    duckdb.from_arrow(rows).query("r", f"COPY r TO '{path}' (ROW_GROUP_SIZE 2048, PARQUET_VERSION V{version})")


def with_polars(rows, path, number):
    pl.from_arrow(rows).write_parquet(path, row_group_size=2100, data_page_size=2000 << number)


def with_datafusion(rows, path, number):
    options = datafusion.ParquetWriterOptions(
        max_row_group_size=2100, data_page_row_count_limit=300, write_batch_size=100, bloom_filter_on_write=number == 1
    )
    datafusion.SessionContext().from_arrow(rows).write_parquet(str(path), options)


def literal(value):
    if isinstance(value, dt.datetime):
        return f"'{value.replace(tzinfo=None)}'"
    if isinstance(value, (str, dt.date)) or value == float("inf"):
        return "'" + str(value).replace("'", "''") + "'"
    return "NULL" if value is None else str(value)


def one_test(rng, rows):
    """A test whose literals come from the rows, so that it finds some."""

    def value(column):
        name, _, field = column.partition(".")
        found = rng.choice(rows)[name]
        return found and found[field] if field else found

    def piece():
        text = value("message") or "x"
        start = rng.randrange(len(text))
        return text[start : start + rng.randint(1, 12)]

    plain = [
        "id",
        "small",
        "big",
        "real",
        "price",
        "flag",
        "date",
        "ts",
        "clock",
        "key",
        "message",
        "user.age",
        "user.name",
        "day",
        "shard",
    ]
    column = rng.choice(plain)
    name, no = ".".join(f'"{part}"' for part in column.split(".")), rng.choice(["", "", "NOT "])
    return rng.choice([
        lambda: f"{name} {rng.choice(['=', '=', '<>', '<', '<=', '>', '>='])} {literal(value(column))}",
        lambda: f"{name} {no}IN ({', '.join(literal(value(column)) for _ in range(rng.randint(1, 9)))})",
        lambda: f"{name} {no}BETWEEN {literal(value(column))} AND {literal(value(column))}",
        lambda: f"{name} IS {no}NULL",
        lambda: f"{name} IS {no}DISTINCT FROM {literal(value(column))}",
        lambda: f"key = {literal(value('key'))}",
        lambda: f"message {no}{rng.choice(['LIKE', 'ILIKE'])} {literal(rng.choice(['%', '%', '']) + piece() + '%')}",
        lambda: f"{rng.choice(['contains', 'starts_with', 'ends_with'])}(message, {literal(piece())})",
        lambda: f"regexp_matches(message, '{rng.choice(['', '(?i)'])}req-{rng.getrandbits(8):02x}[0-7].* (time|disk)')",
        lambda: f"list_contains(tags, 't{rng.randrange(3000)}')",
        lambda: f"attributes['{rng.choice('abz')}'] {rng.choice(['=', '<', '<>'])} 'v{rng.randrange(3000)}'",
        lambda: f"{rng.choice(['tags', 'attributes', 'attributes[' + literal('a') + ']'])} IS {no}NULL",
    ])()  # fmt: skip


def predicate(rng, rows, depth=2):
    if depth == 0 or rng.random() < 0.35:
        return one_test(rng, rows)
    parts = rng.choice([" AND ", " OR "]).join(predicate(rng, rows, depth - 1) for _ in range(rng.randint(2, 3)))
    return f"{rng.choice(['', '', 'NOT '])}({parts})"


def pqskip(*arguments):
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, check=False)
    assert done.returncode == 0, f"{arguments}: {done.stderr.decode()}"
    return done.stdout


def connect():
    """DuckDB decodes every row and then tests it, so that its own pruning has no say."""
    database = duckdb.connect()
    database.execute(f"SET TimeZone = '{ZONE}'; SET disabled_optimizers = 'filter_pushdown,statistics_propagation'")
    return database


def found_rows(database, table, where):
    """Our rows, as DuckDB reads them from our output."""
    output = table.parent / "found.parquet"
    pqskip("find", table, "--where", where, "--time-zone", ZONE, "--output", output)
    return database.sql(f"FROM '{output}'").to_arrow_table()


@pytest.mark.parametrize("write", [with_pyarrow, with_duckdb, with_polars, with_datafusion])
def test_random_predicates_give_duckdbs_rows(write, tmp_path):
    rng, table = random.Random(f"{SEED} {write.__name__}"), tmp_path / "t"
    for number, folder in enumerate(["day=2026-01-09/shard=10", "day=2026-01-09/shard=9", "day=2026-01-10/shard=9"]):
        (table / folder).mkdir(parents=True)
        write(part(rng, number * ROWS), table / folder / "0.parquet", number)
    database = connect()
    database.execute(f"CREATE TABLE t AS FROM read_parquet('{table}/**/*.parquet', union_by_name = true)")
    rows = database.sql("FROM t").to_arrow_table().to_pylist()

    with_rows = 0
    for number in range(PREDICATES):
        if number == PREDICATES // 2:
            kinds = "--bloom key --bloom tags --bloom attributes --bloom user.name --substrings message --bounds ts"
            pqskip("index", table, *kinds.split())
        where = predicate(rng, rows)
        expected = database.sql(f"FROM t WHERE {where} ORDER BY id").to_arrow_table()
        found = found_rows(database, table, where)
        assert found["id"].to_pylist() == expected["id"].to_pylist(), where
        assert found.equals(expected), where
        with_rows += 0 < len(expected) < len(rows)
    assert with_rows > PREDICATES / 2


def test_rarer_types_keep_their_values(tmp_path):
    (table := tmp_path / "t").mkdir()
    database, key = connect(), uuid.UUID(int=0xFEDC << 112 | 5)
    database.execute(f"""
        COPY (SELECT '{key}'::UUID AS key, [key] AS keys, INTERVAL '14 months 3 days 2.5 seconds' AS span,
            'b'::ENUM('a', 'b') AS kind, '\\xFF\\x00'::BLOB AS blob, TIME '23:59:58.5' AS time, MAP {{1: [2]}} AS map,
            -12345678901234567890.123456789::DECIMAL(38, 9) AS wide, 'NaN'::FLOAT AS nan) TO '{table}/0.parquet'
    """)
    as_text = "SELECT COLUMNS(*)::VARCHAR, typeof(COLUMNS(*)) FROM '{}'"
    found_rows(database, table, f"key = '{key}' AND kind = 'b'")
    found, expected = (
        database.execute(as_text.format(path)).fetchall() for path in (tmp_path / "found.parquet", table / "0.parquet")
    )
    assert found == expected
    row = json.loads(pqskip("find", table, "--where", "true", "--format", "jsonl"))
    assert (row["key"], row["keys"], row["blob"], row["map"]) == (str(key), [str(key)], "ff00", {"1": [2]})


def test_sparks_timestamps_reach_past_the_range_of_nanoseconds(tmp_path):
    (table := tmp_path / "t").mkdir()
    times = [dt.datetime(1, 1, 2), dt.datetime(2026, 1, 1, 0, 0, 0, 5), dt.datetime(9999, 12, 31)]
    pq.write_table(pa.table({"ts": times}), table / "0.parquet", use_deprecated_int96_timestamps=True)
    assert found_rows(connect(), table, "ts > '2026-01-01'")["ts"].to_pylist() == times[1:]


def test_a_terminal_gets_a_table_with_the_match_highlighted(tmp_path):
    pq.write_table(pa.table({"n": [1, 22], "text": ["no", "a \x1b[2J Needle here"]}), path := tmp_path / "0.parquet")
    screen, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run(
        [COMMAND, "find", path, "--where", "text ILIKE '%needle%'"], stdout=terminal, env=environment, check=True
    )
    assert os.read(screen, 1000).decode().splitlines() == [
        " \x1b[1mn\x1b[0m  \x1b[1mtext\x1b[0m",
        "22  a \\u{1b}[2J \x1b[1;31mNeedle\x1b[0m here",
    ]
