"""The whole `pqskip find` process beside warm engines: needles.py PQSKIP FOLDER [S3_PROXY].

FOLDER is that of tables.py. With the path of the `s3_proxy` example, and under .ci/s3, the tables are read from S3.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import datafusion
import duckdb
import polars
from measure import medians, report, seconds
from tables import NEEDLES

TABLES = {"large": "8 files", "small": "2,000 files"}
COLUMNS = ["--bloom=trace_id", "--substrings=message"]
S3_DELAY_MS = 20

Search = Callable[[str], list[int]]
"""From a WHERE clause to the ids of its rows. Every column of those rows is fetched."""


def pqskip(command: str, table: str, *options: str) -> Search:
    def search(where: str) -> list[int]:
        call = [command, "find", table, "--where", where, "--format=jsonl", *options]
        return [
            json.loads(row)["id"] for row in subprocess.run(call, capture_output=True, check=True).stdout.splitlines()
        ]

    return search


def engines(table: str) -> dict[str, Search]:
    """DuckDB reads S3 only with an extension that it would have to download."""
    files, connection, context = f"{table}/**/*.parquet", duckdb.connect(), datafusion.SessionContext()
    if table.startswith("s3://"):
        context.register_object_store("s3://", datafusion.object_store.AmazonS3(bucket_name="lake", allow_http=True))
    context.register_parquet("logs", f"{table}/")

    def by_duckdb(where: str) -> list[int]:
        return list(connection.read_parquet(files).filter(where).to_arrow_table()["id"].to_pylist())

    searches: dict[str, Search] = {
        "Polars": lambda where: list(polars.scan_parquet(files).filter(polars.sql_expr(where)).collect()["id"]),
        "DataFusion": lambda where: list(context.sql(f"SELECT * FROM logs WHERE {where}").to_pydict()["id"]),
    }
    return searches if table.startswith("s3://") else searches | {"DuckDB": by_duckdb}


def compare(ours: dict[str, Search], table: str, title: str, rounds: int) -> None:
    searches = ours | engines(table)
    for needle in NEEDLES:
        for name, search in searches.items():
            if (found := search(needle.where)) != [needle.row]:
                sys.exit(f"{name} found {found} in {table} for {needle.where}")
        times = medians({name: partial(search, needle.where) for name, search in searches.items()}, rounds)
        peers = {name: time for name, time in times.items() if name not in ours}
        for how in ours:
            report(f"Find {needle.name} in {title}{how}", "seconds", times[how], peers)


def index(command: str, table: str) -> None:
    subprocess.run([command, "index", table, *COLUMNS], stdout=subprocess.DEVNULL, check=True)


def on_disk(command: str, folder: Path) -> None:
    for name, title in TABLES.items():
        table = str(folder / name)
        shutil.rmtree(folder / f"_{name}.pqskip", ignore_errors=True)
        report(f"Build both indexes of {title}", "seconds", seconds(partial(index, command, table)), {})
        unindexed = pqskip(command, table, f"--index-dir={folder / 'no-index'}")
        compare({"": pqskip(command, table), ", with no index": unindexed}, table, title, rounds=5)


def on_s3(command: str, folder: Path, proxy_command: str) -> None:
    call = [proxy_command, str(S3_DELAY_MS), *(str(folder / name) for name in TABLES)]
    with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as proxy:
        assert proxy.stdout
        os.environ.update(json.loads(proxy.stdout.readline()))
        for name, title in TABLES.items():
            table = f"s3://lake/{name}"
            index(command, table)
            compare({", on S3": pqskip(command, table)}, table, title, rounds=1)


if __name__ == "__main__":
    if len(sys.argv) > 3:
        on_s3(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
    else:
        on_disk(sys.argv[1], Path(sys.argv[2]))
