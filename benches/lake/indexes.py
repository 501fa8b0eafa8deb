"""The CPU time and the size of indexes of a million log lines: indexes.py PQSKIP FOLDER, with the FOLDER of tables.py.

The peers index data that is already in their own format. Converting it is not counted.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import chdb.session
import lance
import pyarrow.parquet as pq
from measure import report


class Cost(NamedTuple):
    seconds: float
    size: int


def cpu_seconds(work: Callable[[], object]) -> float:
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def by_pqskip(command: str, file: Path, option: str, scratch: Path) -> Cost:
    call = [command, "index", str(file), option, f"--index-dir={scratch}"]
    return Cost(cpu_seconds(lambda: subprocess.run(call, stdout=subprocess.DEVNULL, check=True)), size_of(scratch))


def by_lance(file: Path, column: str, kind: str, scratch: Path) -> Cost:
    dataset = lance.write_dataset(pq.ParquetFile(file).read([column]), scratch)
    return Cost(cpu_seconds(lambda: dataset.create_scalar_index(column, kind)), size_of(scratch / "_indices"))


def by_clickhouse(file: Path, column: str, tokenizer: str, scratch: Path) -> Cost:
    with chdb.session.Session(str(scratch)) as session:
        session.query(f"CREATE TABLE logs ({column} String) ENGINE = MergeTree ORDER BY tuple()")
        session.query(f"INSERT INTO logs SELECT {column} FROM file({{path:String}})", params={"path": str(file)})
        session.query("OPTIMIZE TABLE logs FINAL")
        session.query(f"ALTER TABLE logs ADD INDEX needles {column} TYPE text(tokenizer = {tokenizer})")
        build = "ALTER TABLE logs MATERIALIZE INDEX needles SETTINGS mutations_sync = 2"
        seconds = cpu_seconds(lambda: session.query(build))
        size = session.query("SELECT sum(data_compressed_bytes) FROM system.data_skipping_indices WHERE table = 'logs'")
        return Cost(seconds, int(str(size)))


def main(command: str, folder: Path) -> None:
    file = next((folder / "large").glob("*/*.parquet"))
    for title, column, option, kind, tokenizer in [
        ("ids", "trace_id", "--bloom", "BTREE", "array"),
        ("substrings", "message", "--substrings", "NGRAM", "ngrams(3)"),
    ]:
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            ours = by_pqskip(command, file, f"{option}={column}", scratch / "pqskip")
            peers = {
                "Lance": by_lance(file, column, kind, scratch / "lance"),
                "ClickHouse": by_clickhouse(file, column, tokenizer, scratch / "clickhouse"),
            }
        work = f"Index a million rows' {title}"
        report(f"{work}: CPU", "seconds", ours.seconds, {name: cost.seconds for name, cost in peers.items()})
        report(f"{work}: size", "bytes", ours.size, {name: cost.size for name, cost in peers.items()})


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
