"""The manual's example. It writes a table of logs into the working directory, and searches it."""

from pathlib import Path

import duckdb
import polars as pl
import pqskip
import pyarrow as pa
import pyarrow.parquet as pq

for day in (1, 2):
    ids = range(day * 1000, day * 1000 + 1000)
    Path(f"logs/day={day}").mkdir(parents=True, exist_ok=True)
    logs = {"trace_id": [f"t{i}" for i in ids], "user_id": ids, "message": [f"request {i} timed out" for i in ids]}
    pq.write_table(pa.table(logs), f"logs/day={day}/part-0.parquet")

table = pqskip.Table("logs")  # or "s3://bucket/logs"
table.index(bloom=["trace_id", "user_id"], substrings=["message"])

rows = table.find("message LIKE '%1234 timed%'", columns=["trace_id", "message"])
print(pa.table(rows))
print(pl.DataFrame(rows))
print(duckdb.sql("SELECT count(*) FROM rows"))

users = table.find("day = ? AND user_id IN ?", [2, range(2990, 1_000_000)])

assert pa.table(rows).to_pylist() == [{"trace_id": "t1234", "message": "request 1234 timed out"}]
assert pa.table(users)["user_id"].to_pylist() == list(range(2990, 3000))
