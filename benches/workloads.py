"""Writes the files that benches/prune and benches/scale read: workloads.py FOLDER. Needs pyarrow 27 or later.

filtered/logs.parquet  40 row groups of 50,000 rows, with bloom filters at 1% on trace_id and user_id
wide.parquet           1,000 columns, 20 row groups
many/                  10,000 files of 100 consecutive ids in two row groups; one in ten has a third column
needles.json           a trace_id that is stored, with its row group, and user_ids that are not
"""

import json
import random
import sys
from pathlib import Path

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]

LOG_GROUPS, LOG_GROUP_ROWS = 40, 50_000
NEEDLE_GROUP = 17
USER_ID_END = 10**9


def log_group(number: int, noise: random.Random) -> pa.Table:
    rows = range(number * LOG_GROUP_ROWS, (number + 1) * LOG_GROUP_ROWS)
    columns = {
        "ts": pa.array(rows, pa.int64()).cast(pa.timestamp("ms")),
        "trace_id": [noise.randbytes(16).hex() for _ in rows],
        "user_id": [noise.randrange(0, USER_ID_END, 2) for _ in rows],
        "message": [f"request {row} answered in {noise.randrange(2000)} ms" for row in rows],
    }
    return pa.table(columns)


def write_logs(path: Path) -> dict[str, object]:
    """Gives the needles."""
    noise = random.Random(0)
    groups = [log_group(number, noise) for number in range(LOG_GROUPS)]
    sizing = {"ndv": LOG_GROUP_ROWS, "fpp": 0.01}
    pq.write_table(
        pa.concat_tables(groups),
        path,
        row_group_size=LOG_GROUP_ROWS,
        compression="zstd",
        use_dictionary=False,
        bloom_filter_options={"trace_id": sizing, "user_id": sizing},
    )
    return {
        "trace_id": {"value": groups[NEEDLE_GROUP]["trace_id"][0].as_py(), "groups": [NEEDLE_GROUP]},
        "absent_user_ids": noise.sample(range(1, USER_ID_END, 2), 200),
    }


def write_part(path: Path, number: int) -> None:
    ids = list(range(number * 100, (number + 1) * 100))
    table = pa.table({"id": ids, "name": [f"name-{each}" for each in ids]})
    if number % 10 == 0:
        table = table.append_column("region", pa.repeat("eu", len(ids)))
    pq.write_table(table, path, row_group_size=50)


def main(folder: Path) -> None:
    for name in ["filtered", "many"]:
        (folder / name).mkdir(parents=True, exist_ok=True)
    for number in range(10_000):
        write_part(folder / "many" / f"part-{number:06}.parquet", number)
    wide = {f"c{column}": [column + row for row in range(200)] for column in range(1000)}
    pq.write_table(pa.table(wide), folder / "wide.parquet", row_group_size=10)
    # Written last, so that a folder that has it is complete.
    needles = write_logs(folder / "filtered" / "logs.parquet")
    (folder / "needles.json").write_text(json.dumps(needles))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
