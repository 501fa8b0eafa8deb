"""Prints the nanoseconds that a new DuckDB takes to find one id in a folder of files: duckdb_peer.py FOLDER ID."""

import sys
import time

import duckdb


def main(folder: str, wanted: int) -> None:
    connection = duckdb.connect()
    # Whatever any first query has to load is loaded before the clock starts.
    connection.execute("SELECT ?", [wanted]).fetchall()
    start = time.perf_counter_ns()
    rows = connection.execute("SELECT id FROM read_parquet(?) WHERE id = ?", [f"{folder}/*.parquet", wanted]).fetchall()
    elapsed = time.perf_counter_ns() - start
    assert rows == [(wanted,)], rows
    print(elapsed)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
