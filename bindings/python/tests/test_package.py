"""The installed package, used as its manual says."""

import ctypes
import datetime as dt
import importlib.metadata
import json
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pqskip
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def write(folder, name="0.parquet", **columns):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), folder / name)


@pytest.fixture
def folder(tmp_path):
    for day in (1, 2):
        ids = range(day * 100, day * 100 + 100)
        write(tmp_path / "t", f"day={day}/0.parquet", id=ids, text=[f"row {i}" for i in ids])
    return tmp_path / "t"


def ids(rows):
    return pa.table(rows)["id"].to_pylist()


@pytest.mark.parametrize(
    "where, expected",
    [("id IN (199, 200)", [(199, "row 199", 1), (200, "row 200", 2)]), ("id = 7", []), ("day = 7", [])],
)
def test_each_consumer_takes_the_rows_also_when_there_are_none(folder, where, expected):
    rows = pqskip.Table(folder).find(where)
    assert rows.columns == pa.schema(rows).names == pl.DataFrame(rows).columns == ["id", "text", "day"]
    assert [tuple(row.values()) for row in pa.table(rows).to_pylist()] == expected
    assert pl.DataFrame(rows).rows() == expected
    assert duckdb.sql("FROM rows").fetchall() == expected


def test_columns_limit_and_count(folder):
    table = pqskip.Table([str(folder / "day=2"), folder / "day=1"])
    assert pa.table(table.find("text LIKE '%5'", columns="id", limit=2)).to_pydict() == {"id": [205, 215]}
    assert table.count("text LIKE '%5'") == 20


@pytest.mark.parametrize("value, other, type", [
    ("x' OR '1'='1", "x", None),
    (b"\xff\\x00", b"\xff\x00", None),
    (True, False, None),
    (2**64 - 1, 2**64 - 2, pa.uint64()),
    (0.1, 0.1 + 2**-56, None),
    (Decimal("1E-7"), Decimal(0), pa.decimal128(9, 8)),
    (dt.date(1969, 12, 31), dt.date(1970, 1, 1), None),
    (dt.time(1, 2, 3, 4), dt.time(1, 2, 3), None),
    (dt.datetime(1969, 12, 31, 1, 2, 3, 4), dt.datetime(1969, 12, 31, 1, 2, 3), None),
    (dt.datetime(2026, 1, 1, tzinfo=dt.timezone(dt.timedelta(hours=2))), dt.datetime(2026, 1, 1, tzinfo=dt.timezone.utc), pa.timestamp("us", "UTC")),
    (uuid.UUID(int=1 << 127), uuid.UUID(int=1), pa.uuid()),
    (np.int32(5), 6, pa.int64()),
])  # fmt: skip
def test_a_value_is_bound_as_itself(tmp_path, value, other, type):
    write(tmp_path, id=[0, 1, 2], x=pa.array([other, value, None], type))
    table = pqskip.Table(tmp_path)
    assert ids(table.find("x = ?", [value])) == ids(table.find("x IN $xs", {"xs": [value, None]})) == [1]
    assert ids(table.find("x = $1", (None,))) == ids(table.find("x IN ?", [[]])) == []


@pytest.mark.parametrize(
    "collection", [list, set, np.array, pa.array, pl.Series, lambda keys: pa.chunked_array([keys[:5], keys[5:]])]
)
def test_keys_come_in_any_collection(folder, collection):
    assert ids(pqskip.Table(folder).find("id IN ?", [collection(list(range(0, 300, 50)))])) == [100, 150, 200, 250]


def test_a_million_keys(folder):
    assert ids(pqskip.Table(folder).find("id IN ?", [range(298, 1_000_298)])) == [298, 299]


def test_the_time_zone_reads_a_literal(tmp_path):
    write(tmp_path, id=[0, 1], ts=pa.array([0, 3600], pa.timestamp("s", "UTC")))
    assert ids(pqskip.Table(tmp_path, time_zone="Europe/Berlin").find("ts = '1970-01-01 01:00'")) == [0]
    assert ids(pqskip.Table(tmp_path, time_zone="UTC").find("ts = ?", [dt.datetime(1970, 1, 1, 1)])) == [1]


def test_index_prune_and_verify_see_new_files(folder):
    table = pqskip.Table(folder)

    def kept():
        return [file["rows"] for file in table.prune("text = ?", ["row 150x"])["files"]]

    assert kept() == [[[0, 100]], []]
    assert table.index(bloom="text")["indexes"][0]["files_read"] == 2
    assert kept() == [[], []]
    write(folder, "day=3/0.parquet", id=[7], text=["row 150x"])
    assert ids(table.find("text = 'row 150x'")) == [7]
    assert table.index()["indexes"][0]["files_read"] == 1
    assert [file["rows"] for file in table.verify()["files"]] == [100, 100, 1]


def test_exceptions_name_the_cause(folder):
    table = pqskip.Table(folder)
    for error, cause, call in [
        (pqskip.UsageError, "texts", lambda: table.find("texts = 'x'")),
        (pqskip.UsageError, "my_function", lambda: table.find("my_function(id)")),
        (pqskip.UsageError, "parameter", lambda: table.find("id = ?")),
        (pqskip.UsageError, "Mars/Base", lambda: pqskip.Table(folder, time_zone="Mars/Base")),
        (pqskip.FileError, "missing", lambda: pqskip.Table(folder / "missing").find("true")),
        (TypeError, "not object", lambda: table.find("id = ?", [object()])),
        (TypeError, "not str", lambda: table.find("text = ?", "x")),
    ]:
        with pytest.raises(error, match=cause):
            call()
    (folder / "damaged.parquet").write_text("damaged")
    for call in (
        lambda: table.find("true"),
        lambda: table.count("true"),
        table.verify,
        lambda: table.index(bloom="id"),
    ):
        with pytest.raises(pqskip.FileError, match="damaged.parquet"):
            call()


def test_a_file_that_fails_late_fails_the_stream(folder):
    rows = pqskip.Table(folder).find("true")
    (folder / "day=2/0.parquet").unlink()
    for consume in (pa.table, pl.DataFrame, lambda rows: duckdb.from_arrow(rows).fetchall()):
        with pytest.raises(Exception, match="day=2/0.parquet"):
            consume(rows)


def test_a_hidden_file_is_warned_of(folder):
    write(folder, "_old/0.parquet", id=[1])
    with pytest.warns(pqskip.TableWarning, match="_old"):
        assert pqskip.Table(folder).count("true") == 200


@pytest.fixture(scope="module")
def endless(tmp_path_factory):
    """A table that takes minutes to search or index, with a few megabytes of files."""
    folder = tmp_path_factory.mktemp("endless") / "t"
    write(folder, text=[f"{i} " + "haystack " * 100 for i in range(50_000)])
    pq.write_table(
        pq.read_table(folder / "0.parquet"), folder / "0.parquet", compression="zstd", data_page_size=1 << 20
    )
    for number in range(1, 1000):
        (folder / f"{number}.parquet").write_bytes((folder / "0.parquet").read_bytes())
    return folder


SLOW = "regexp_matches(text, '[a-z]{9}')"
LONG_CALLS = {
    "count": lambda table: table.count(SLOW),
    "find": lambda table: pa.table(table.find(SLOW)),
    "index": lambda table: table.index(substrings="text"),
    "verify": lambda table: table.verify(),
}


@pytest.mark.parametrize("call", LONG_CALLS.values(), ids=LONG_CALLS)
def test_other_threads_run_and_ctrl_c_stops_it(endless, call):
    table = pqskip.Table(endless)

    def press_ctrl_c():
        # This thread gets that far only if the call lets go of the GIL again and again.
        for _ in range(50):
            time.sleep(0.02)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=press_ctrl_c).start()
    with pytest.raises(KeyboardInterrupt):
        try:
            call(table)
        except OSError:
            # A stream can only fail. Python raises the interrupt as soon as it runs again.
            time.sleep(0.01)


def test_it_does_not_pass_for_the_c_library():
    with pytest.raises(OSError):
        ctypes.CDLL("libpqskip.so.1", os.RTLD_NOLOAD)


def test_it_gives_the_command_and_needs_nothing(folder):
    command = Path(sys.executable).with_name("pqskip")
    found = subprocess.run(
        [command, "find", folder, "--where", "id = 150", "--format", "jsonl"], capture_output=True, check=True
    )
    assert json.loads(found.stdout) == {"id": 150, "text": "row 150", "day": 1}
    assert subprocess.run([command, "find"], capture_output=True, check=False).returncode == 2
    assert importlib.metadata.requires("pqskip") is None
    assert importlib.metadata.version("pqskip") == pqskip.__version__
