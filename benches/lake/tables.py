"""Writes 8 million log lines twice, with pyarrow's default settings: tables.py FOLDER. Needs pyarrow and numpy.

large/day=D/part-0.parquet          8 files of one row group
small/day=D/hour=H/part-N.parquet   the same rows in 2,000 files

A row's `id` is its place in the table. Each of NEEDLES matches one planted row.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

DAYS, ROWS_A_DAY, ROWS_A_SMALL_FILE, FILES_AN_HOUR = 8, 1_000_000, 4_000, 25


class Needle(NamedTuple):
    name: str
    where: str
    row: int
    column: str
    value: str


TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"
NEEDLES = [
    Needle("an id", f"trace_id = '{TRACE_ID}'", 5_432_109, "trace_id", TRACE_ID),
    Needle(
        "a substring", "message LIKE '%9f3c7be01d55%'", 2_765_432, "message", "POST /mailer 503, request 9f3c7be01d55"
    ),
]


def joined(*parts: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


class Noise:
    """Random columns of a day's rows."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(7)
        self.names = self.words("a", 26, 7)
        self.greek = self.words("α", 24, 8)
        self.japanese = self.words("一", 3000, 3)

    def words(self, first_letter: str, letters: int, length: int) -> pa.Array:
        points = ord(first_letter) + self.random.integers(letters, size=(15_000, length))
        return pa.array(["".join(map(chr, word)) for word in points])

    def common_first(self, words: pa.Array) -> pa.Array:
        """As in real text, a few words are frequent and most are rare."""
        return words.take((self.random.zipf(1.1, ROWS_A_DAY) - 1) % len(words))

    def one_of(self, *words: str) -> pa.Array:
        return pa.array(words).take(self.random.integers(len(words), size=ROWS_A_DAY))

    def below(self, end: int) -> pa.Array:
        return pc.cast(self.random.integers(end, size=ROWS_A_DAY), pa.string())

    def hex(self, digits: int) -> pa.Array:
        text = self.random.bytes(ROWS_A_DAY * digits // 2).hex().encode()
        return pc.cast(np.frombuffer(text, f"S{digits}"), pa.string())

    def message(self) -> pa.Array:
        below, word = self.below, self.common_first
        app = self.one_of("checkout", "inventory", "mailer", "gateway", "profile")
        route = joined("/", app, "/items/", below(900_000))
        lines = [
            (6, joined("POST ", route, " answered 200 in ", below(2000), " ms, request ", self.hex(12))),
            (3, joined("invoice INV", below(10**9), " was ", self.one_of("sent", "settled", "voided"), " by ", app)),
            (3, joined("peer 192.168.", below(256), ".", below(256), ":", below(61_000), " finished its handshake")),
            (2, joined("welcome mail queued for ", word(self.names), ".", word(self.names), "@example.org")),
            (4, joined("health probe of ", app, " passed, with ", below(100), " jobs waiting in the queue")),
            (1, joined("Σφάλμα: ", word(self.greek), " ", word(self.greek), " ", word(self.greek))),
            (1, joined("警告：", word(self.japanese), word(self.japanese), word(self.japanese))),
        ]
        choices = self.random.choice(len(lines), ROWS_A_DAY, p=[share / 20 for share, _ in lines])
        return pc.choose(choices, *(line for _, line in lines))

    def attributes(self) -> pa.Array:
        values = pa.concat_arrays([joined("node-", self.below(200)), joined("t", self.below(10**6))])
        by_row = np.arange(2 * ROWS_A_DAY).reshape(2, -1).T.ravel()
        keys = pa.array(["node", "tenant"] * ROWS_A_DAY)
        return pa.MapArray.from_arrays(2 * np.arange(ROWS_A_DAY + 1, dtype=np.int32), keys, values.take(by_row))


def day_of_logs(day: int, noise: Noise) -> pa.Table:
    ids = day * ROWS_A_DAY + np.arange(ROWS_A_DAY)
    columns = {
        "id": ids,
        "ts": pa.array(1_735_689_600_000_000 + ids * 86_400, pa.timestamp("us", "UTC")),
        "trace_id": noise.hex(32),
        "user_id": noise.random.integers(10**9, size=ROWS_A_DAY),
        "message": noise.message(),
        "attributes": noise.attributes(),
    }
    for needle in NEEDLES:
        columns[needle.column] = pc.if_else(ids == needle.row, needle.value, columns[needle.column])
    return pa.table(columns)


def main(folder: Path) -> None:
    noise = Noise()
    for day in range(DAYS):
        logs, name = day_of_logs(day, noise), f"day=2025-01-{day + 1:02}"
        files = {f"large/{name}/part-0.parquet": logs}
        for number, start in enumerate(range(0, ROWS_A_DAY, ROWS_A_SMALL_FILE)):
            hour, part = divmod(number, FILES_AN_HOUR)
            files[f"small/{name}/hour={hour}/part-{part}.parquet"] = logs.slice(start, ROWS_A_SMALL_FILE)
        for path, rows in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            pq.write_table(rows, folder / path)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
