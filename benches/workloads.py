"""Writes the files that the benchmarks and the docs' figures use: workloads.py FOLDER. Needs pyarrow 27 or later.

filtered/logs.parquet  40 row groups of 50,000 log lines, with bloom filters at 1% on trace_id and user_id
plain/logs.parquet     the same rows, without filters
wide.parquet           1,000 columns, 20 row groups
many/                  10,000 files of 100 consecutive ids in two row groups; one in ten has a third column
needles.json           values that are stored, with their row groups, and user_ids that are not
"""

import json
import random
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

LOG_GROUPS, LOG_GROUP_ROWS = 40, 50_000
USER_ID_END = 10**9
TRACE_ID, TRACE_GROUP = "4bf92f3577b34da6a3ce929d0e0e4736", 17
REQUEST_ID, REQUEST_GROUP = "9f3c7be01d55", 23
WORD, WORD_GROUPS = "segfault", [5, 31]


def log_line(noise: random.Random) -> str:
    """A few dozen words, among numbers and ids that seldom repeat."""
    app = noise.choice(["checkout", "inventory", "mailer", "gateway", "profile"])
    match noise.randrange(6):
        case 0 | 1:
            route, status = f"/{app}/items/{noise.randrange(500_000)}", noise.choice([200, 200, 201, 403, 503])
            return f"POST {route} answered {status} in {noise.randrange(2000)} ms, request {noise.randbytes(6).hex()}"
        case 2:
            return f"invoice INV{noise.randrange(10**9):09} was {noise.choice(['sent', 'settled', 'voided'])} by {app}"
        case 3:
            peer = ".".join(str(part) for part in noise.randbytes(2))
            return f"peer 192.168.{peer} on port {noise.randrange(30_000, 61_000)} finished its handshake with {app}"
        case 4:
            return f"evicted entry {noise.randbytes(5).hex()} from shard {noise.randrange(32)} of the {app} store"
        case _:
            return f"health probe of {app} passed, with {noise.randrange(100)} jobs waiting in the queue"


def log_group(number: int, noise: random.Random) -> pa.Table:
    rows = range(number * LOG_GROUP_ROWS, (number + 1) * LOG_GROUP_ROWS)
    traces, lines = [noise.randbytes(16).hex() for _ in rows], [log_line(noise) for _ in rows]
    if number == TRACE_GROUP:
        traces[100] = TRACE_ID
    if number == REQUEST_GROUP:
        lines[200] = f"POST /gateway/items/7 answered 503 in 9 ms, request {REQUEST_ID}"
    if number in WORD_GROUPS:
        lines[300] = f"mailer stopped with a {WORD} and was restarted"
    columns = {
        "ts": pa.array(rows, pa.int64()).cast(pa.timestamp("ms")),
        "trace_id": traces,
        "user_id": [noise.randrange(0, USER_ID_END, 2) for _ in rows],
        "message": lines,
    }
    return pa.table(columns)


def write_logs(folder: Path) -> dict[str, object]:
    """Gives the needles."""
    noise = random.Random(0)
    table = pa.concat_tables(log_group(number, noise) for number in range(LOG_GROUPS))
    sizing = {"ndv": LOG_GROUP_ROWS, "fpp": 0.01}
    for name, filters in [("filtered", {"trace_id": sizing, "user_id": sizing}), ("plain", None)]:
        pq.write_table(
            table,
            folder / name / "logs.parquet",
            row_group_size=LOG_GROUP_ROWS,
            compression="zstd",
            use_dictionary=False,
            bloom_filter_options=filters,
        )
    return {
        "trace_id": {"value": TRACE_ID, "groups": [TRACE_GROUP]},
        "request_id": {"value": REQUEST_ID, "groups": [REQUEST_GROUP]},
        "word": {"value": WORD, "groups": WORD_GROUPS},
        "absent_user_ids": noise.sample(range(1, USER_ID_END, 2), 200),
    }


def write_part(path: Path, number: int) -> None:
    ids = list(range(number * 100, (number + 1) * 100))
    table = pa.table({"id": ids, "name": [f"name-{each}" for each in ids]})
    if number % 10 == 0:
        table = table.append_column("region", pa.repeat("eu", len(ids)))
    pq.write_table(table, path, row_group_size=50)


def main(folder: Path) -> None:
    for name in ["filtered", "plain", "many"]:
        (folder / name).mkdir(parents=True, exist_ok=True)
    for number in range(10_000):
        write_part(folder / "many" / f"part-{number:06}.parquet", number)
    wide = {f"c{column}": [column + row for row in range(200)] for column in range(1000)}
    pq.write_table(pa.table(wide), folder / "wide.parquet", row_group_size=10)
    # Written last, so that a folder that has it is complete.
    needles = write_logs(folder)
    (folder / "needles.json").write_text(json.dumps(needles))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
