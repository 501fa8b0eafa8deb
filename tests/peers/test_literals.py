"""Seeded predicates over time zones and forms of literal, against DuckDB.

`prune` must keep every row that DuckDB, Polars or DataFusion matches, and `find` must return just DuckDB's.
"""

import contextlib
import datetime as dt
import json
import os
import random
import re
import subprocess
from decimal import Decimal

import datafusion
import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

COMMAND = os.environ["PQSKIP_COMMAND"]
SEED = int(os.environ.get("PQSKIP_SEED", "1"))
PREDICATES = int(os.environ.get("PQSKIP_PREDICATES", "120"))
ROWS = 96
# Each zone with a time, in UTC, at which its clocks changed: forward, back, by half an hour, and at midnight.
CHANGES = [
    ("UTC", dt.datetime(1970, 1, 1)),
    ("America/Denver", dt.datetime(2025, 3, 9, 9)),
    ("Europe/Berlin", dt.datetime(2025, 10, 26, 1)),
    ("Australia/Lord_Howe", dt.datetime(2025, 4, 5, 15)),
    ("America/Sao_Paulo", dt.datetime(2018, 11, 4, 3)),
]
EPOCH = dt.datetime(1970, 1, 1)
FRACTIONS = [0, 0, 0, 1, 999, 1_000, 400_000, 500_000, 1_000_000, 1_999_500, 999_999_999]
OFFSETS = ["", "", "", "", "Z", "+01", "+01:00", "-07:00", "+10:30"]
TIMES = ["local_ms", "local_us", "local_ns", "utc_ms", "utc_us", "utc_ns", "int96", "day"]
NUMBERS = ["small", "large", "price", "precise", "single", "double"]
TEXTS = ["word", "map['k']"]
REGEX_PARTS = ["a", "k", "s+", "ß", "i", ".", ".*", "^", "$", "|", r"\w", r"\W", r"\d", r"\s", r"\b", "[^a]", "(a|é)"]
WORDS = ["a", "A", "ab", "a%b", "a\\b", "ß", "SS", "İ", "i", "\u212a", "k", "a\nb", "", "é1", "x_y"]


class Data:
    """Draws stored values and literals from the same few, so that many of them meet."""

    def __init__(self, seed, change):
        self.rng = random.Random(seed)
        self.change = (change - EPOCH) // dt.timedelta(seconds=1)
        self.pick = self.rng.choice

    def nanos(self):
        half_hours = self.rng.randint(-4, 4) + self.pick([0, 0, 0, 2, 4, -6, -12, -14, 21, 22])
        return (self.change + half_hours * 1800) * 10**9 + self.pick(FRACTIONS)

    def small(self):
        return self.pick([-1, 1]) * self.rng.randint(129, 132)

    def large(self):
        return self.pick([2**53, 10**18]) + self.rng.randint(-2, 2)

    def fraction(self):
        return Decimal(self.small()) + Decimal(self.pick(["0", "0", ".1", ".49", ".5", ".99"]))

    def tables(self):
        """The columns to write as they are, and the one to write as INT96."""

        def column(draw, data_type):
            return pa.array([None if self.rng.random() < 0.05 else draw() for _ in range(ROWS)], data_type)

        columns = {"id": pa.array(range(ROWS))}
        for unit, tick in [("ms", 10**6), ("us", 10**3), ("ns", 1)]:
            for kind, zone in [("local", None), ("utc", "Asia/Kolkata")]:
                columns[f"{kind}_{unit}"] = column(lambda tick=tick: self.nanos() // tick, pa.timestamp(unit, zone))
        odd = [0.0, -0.0, float("nan"), float("inf"), 2.0**53]
        columns |= {
            "day": column(lambda: self.change // 86400 + self.rng.randint(-2, 2), pa.date32()),
            "small": column(self.small, pa.int16()),
            "large": column(self.large, pa.int64()),
            "price": column(self.fraction, pa.decimal128(9, 2)),
            "precise": column(lambda: self.fraction() + self.pick([0, Decimal("1e-18")]), pa.decimal128(38, 18)),
            "single": column(lambda: self.pick([*odd, *[float(self.fraction())] * 9]), pa.float32()),
            "double": column(lambda: self.pick([*odd, *[float(self.fraction())] * 9]), pa.float64()),
            "word": column(lambda: self.pick(WORDS), pa.string()),
            "bytes": column(lambda: bytes(self.rng.choices(b"a\xaa\\", k=2)), pa.binary()),
            "tags": column(lambda: self.rng.choices([None, 129, 130], k=self.pick([0, 1, 2])), pa.list_(pa.int32())),
            "map": column(
                lambda: [(key, self.pick([None, *WORDS])) for key in self.rng.sample("jkl", self.rng.randint(0, 2))],
                pa.map_(pa.string(), pa.string()),
            ),
        }
        return pa.table(columns), pa.table({"id": columns["id"], "int96": column(self.nanos, pa.timestamp("ns"))})

    def time(self):
        seconds, nanos = divmod(self.nanos(), 10**9)
        moment = EPOCH + dt.timedelta(seconds=seconds)
        text = moment.isoformat(self.pick(" T")) + (f".{nanos:09}".rstrip("0") if nanos else "") + self.pick(OFFSETS)
        text = str(moment.date()) if self.rng.random() < 0.15 else text
        forms = ["'{}'"] * 3 + ["TIMESTAMP '{}'", "TIMESTAMPTZ '{}'", "DATE '{}'", "CAST('{}' AS TIMESTAMP)"]
        return self.pick(forms).format(text)

    def number(self, column):
        value = self.large() if column == "large" else self.fraction() + self.pick([0, 0, 0, Decimal("0.005")])
        if column in ("single", "double") and self.rng.random() < 0.3:
            return self.pick(["0", "-0.0", "'NaN'", "'inf'", "9007199254740993"])
        return self.pick(["{}", "'{}'", "{}e0"]).format(value)

    def test(self, column):
        def literal():
            if self.rng.random() < 0.02:
                return "NULL"
            if column == "bytes":
                return "'" + "".join(self.rng.choices(["a", r"\xAA", r"\x5C"], k=2)) + "'"
            if column in TEXTS:
                return f"'{self.pick(WORDS)}'"
            return self.time() if column in TIMES else self.number(column)

        tested = self.pick([column, f"lower({column})", f"upper({column})"]) if column in TEXTS else column
        negated = self.pick(["", "", "NOT "])
        tests = [f"{tested} {op} {literal()}" for op in ["=", "=", "=", "<>", "<", "<=", ">", ">="]]
        tests.append(f"{tested} {negated}BETWEEN {literal()} AND {literal()}")
        tests.append(f"{tested} {negated}IN ({literal()}, {literal()}, {literal()})")
        if column == "tags":
            tests = [f"list_contains(tags, {self.small()})", f"list_has_any(tags, [{self.small()}, NULL, 130])"]
            tests += [f"tags[{self.rng.randint(-2, 2)}] = 130", "tags IS NULL", "map_contains(map, 'k')"]
        if column == "small":
            rows = ", ".join(f"({self.pick([self.small(), 'NULL'])}, '{self.pick(WORDS)}')" for _ in range(30))
            tests += [f"(small, word) {negated}IN ({rows})", f"small <= {self.pick(NUMBERS)}"] * 2
        if column in TEXTS:
            regex = "".join(self.rng.choices(REGEX_PARTS, k=self.rng.randint(1, 3)))
            call = self.pick(["regexp_matches", "regexp_full_match"])
            tests += [f"{call}({tested}, '{regex}', '{self.pick('cis')}')"] * 6
            tests += [f"{tested} IS {negated}NULL", f"instr({tested}, '{self.pick(WORDS)}') {self.pick('=>')} 0"]
            pattern = "".join(self.rng.choices([*WORDS, "%", "%", "_"], k=2))
            tests += [f"{tested} {negated}{self.pick(['LIKE', 'ILIKE'])} '{pattern}'"] * 6
        return self.pick(["{}", "{}", "NOT ({})"]).format(self.pick(tests))


def pqskip(zone, *arguments):
    """Runs with the machine in `zone`."""
    environment = os.environ | {"TZ": zone}
    done = subprocess.run([COMMAND, *arguments], capture_output=True, text=True, env=environment, check=False)
    assert done.returncode == 0, (arguments, done.stderr)
    return done.stdout


def matched_by_others(table, where):
    """The rows that Polars or DataFusion matches. Each refuses some of DuckDB's literals."""
    query = f"SELECT id FROM self WHERE {where}"
    session = datafusion.SessionContext()
    session.from_arrow(table, "self")
    rows = set()
    for run in [lambda: polars.from_arrow(table).sql(query)["id"], lambda: session.sql(query).to_pydict()["id"]]:
        with contextlib.suppress(Exception):
            rows |= set(run())
    return rows


@pytest.mark.parametrize(("zone", "change"), CHANGES)
def test_no_row_is_lost(tmp_path, zone, change):
    data = Data(f"{SEED} {zone}", change)
    plain, int96 = data.tables()
    pq.write_table(plain, tmp_path / "plain.parquet", row_group_size=1)
    pq.write_table(int96, tmp_path / "int96.parquet", row_group_size=1, use_deprecated_int96_timestamps=True)
    pqskip(zone, "index", tmp_path / "int96.parquet", "--bloom", "int96")
    engine = duckdb.connect()
    engine.execute(f"SET TimeZone = '{zone}'")
    # In a table of its own, so that DuckDB's answer owes nothing to the file's statistics.
    engine.execute(f"CREATE TABLE t AS FROM '{tmp_path}/plain.parquet' JOIN '{tmp_path}/int96.parquet' USING (id)")
    engine.execute("PRAGMA disable_optimizer")

    compared = matched = skipped = 0
    for _ in range(PREDICATES):
        column = data.pick([*TIMES, *TIMES, *NUMBERS, *TEXTS * 3, "bytes", "tags"])
        where = data.test(column)
        try:
            expected = [row for (row,) in engine.sql(f"SELECT id FROM t WHERE {where} ORDER BY id").fetchall()]
        except (duckdb.BinderException, duckdb.ConversionException):
            continue
        file = tmp_path / ("int96.parquet" if column == "int96" else "plain.parquet")
        machine, options = data.pick([(zone, []), ("Asia/Tokyo", ["--time-zone", zone])])
        kept = json.loads(pqskip(machine, "prune", file, "--json", f"--where={where}", *options))["files"][0]["keep"]
        assert set(expected) <= set(kept), (where, options)
        # DataFusion finds `price < 129.99` true of 129.99, which it takes for a double.
        is_exact = column not in ("price", "precise") or not re.search(r"[ (]-?\d+\.\d+\b(?!e)", where)
        if not options and column in [*TIMES, *NUMBERS, "word"] and is_exact:
            assert matched_by_others(int96 if column == "int96" else plain, where) <= set(kept), where
        found = pqskip(machine, "find", file, "--format=jsonl", "--columns=id", f"--where={where}", *options)
        assert [json.loads(line)["id"] for line in found.splitlines()] == expected, (where, options)
        compared, matched, skipped = compared + 1, matched + bool(expected), skipped + ROWS - len(kept)
    assert compared > PREDICATES * 0.7 and matched > compared * 0.3 and skipped > compared * ROWS * 0.25
