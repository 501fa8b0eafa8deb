"""Turns criterion's results into the table and the chart of a docs page. benches/run calls it.

A criterion group is a row of work. A benchmark in it is `<implementation>` or `<implementation>/<size>`, and ours is
`pqskip`. To report a new group, add a line to ROWS.
"""

import html
import json
import math
import platform
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    group: str
    title: str
    target: float | None = None
    """The speed that is aimed for, as a multiple of the fastest peer's, or of `target_peer`'s."""
    target_peer: str | None = None


ROWS = [
    Row("check_i64", "Check i64 batches", 1.6),
    Row("insert_i64", "Insert i64 batches", 1.6),
    Row("check_i32", "Check i32 batches", 1.6),
    Row("insert_i32", "Insert i32 batches", 1.6),
    Row("check_in_place", "Check i64 batches, unaligned in place"),
    Row("check_hashes", "Check hashes", 1.5),
    Row("check_strings", "Check strings of 8 to 64 bytes", 1.5),
    Row("insert_strings", "Insert strings of 8 to 64 bytes", 1.5),
    Row("check_strings_of_16", "Check strings of 16 bytes"),
    Row("check_strings_of_36", "Check strings of 36 bytes"),
    Row("check_long_strings", "Check strings of 128 to 256 bytes"),
    Row("check_one", "Check one i64 per C call", 1 / 1.3, target_peer="sbbf-rs"),
    Row("add_tokens", "Add a view's tokens", 3),
]

OURS = "pqskip"
LIMITS = {"loads-alone"}
"""Loops that show what the hardware allows. They are listed, but they are not peers."""

START, END = "<!-- benches/run writes from here -->\n", "<!-- to here -->\n"


@dataclass(frozen=True)
class Timing:
    nanoseconds: float
    text: str


@dataclass(frozen=True)
class Result:
    row: Row
    size: str
    timings: dict[str, Timing]

    def ratio(self, peer: str) -> float:
        return self.timings[peer].nanoseconds / self.timings[OURS].nanoseconds

    def others(self) -> list[str]:
        return sorted(self.timings.keys() - {OURS}, key=self.ratio)

    def fastest_peer(self) -> str:
        return next(name for name in self.others() if name not in LIMITS)


def three_digits(number: float) -> str:
    return f"{number:,.{max(0, 2 - math.floor(math.log10(number)))}f}"


def describe(nanoseconds: float, throughput: dict[str, int]) -> str:
    if "Bytes" in throughput:
        return f"{three_digits(throughput['Bytes'] * 1e3 / nanoseconds)} MB/s"
    each = nanoseconds / throughput.get("Elements", 1)
    unit, scale = next((unit for unit in [("s", 1e9), ("ms", 1e6), ("µs", 1e3)] if each >= unit[1]), ("ns", 1.0))
    return f"{three_digits(each / scale)} {unit}"


def size_order(size: str) -> tuple[int, int, str]:
    match = re.fullmatch(r"(\d+)([KMG])iB", size)
    return ("KMG".index(match[2]), int(match[1]), "") if match else (0, 0, size)


def load(folder: Path) -> list[Result]:
    groups: dict[str, dict[str, dict[str, Timing]]] = {row.group: {} for row in ROWS}
    for path in folder.glob("**/new/benchmark.json"):
        benchmark = json.loads(path.read_text())
        group, name, *size = benchmark["full_id"].split("/", 2)
        if group not in groups:
            sys.exit(f"{group} was measured, but ROWS in {__file__} has no line for it")
        median = json.loads(path.with_name("estimates.json").read_text())["median"]["point_estimate"]
        timing = Timing(median, describe(median, benchmark["throughput"] or {}))
        groups[group].setdefault("".join(size), {})[name] = timing
    return [
        Result(row, size, timings)
        for row in ROWS
        for size, timings in sorted(groups[row.group].items(), key=lambda item: size_order(item[0]))
        if OURS in timings and timings.keys() - LIMITS - {OURS}
    ]


def verdict(result: Result) -> str:
    row = result.row
    if row.target is None:
        return ""
    met = result.ratio(row.target_peer or result.fastest_peer()) >= row.target
    return f"{row.target:.2g}x{f' {row.target_peer}' if row.target_peer else ''}: {'met' if met else '**missed**'}"


def table(results: list[Result]) -> str:
    lines = ["| Work | Case | pqskip | Fastest peer | Speed-up | Target | Others |", "|---|---|--:|---|--:|---|---|"]
    for index, result in enumerate(results):
        peer, timings = result.fastest_peer(), result.timings
        cells = [
            "" if index and results[index - 1].row == result.row else result.row.title,
            result.size,
            timings[OURS].text,
            f"{peer} {timings[peer].text}",
            f"**{result.ratio(peer):.2f}x**",
            verdict(result),
            ", ".join(f"{name} {timings[name].text}" for name in result.others() if name != peer),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def chart(results: list[Result]) -> str:
    """Bars on a scale of powers of two, which start at 1x: to the right where pqskip is faster."""
    left, right, top, step, gap = 340, 840, 50, 16, 8
    powers = [math.log2(result.ratio(result.fastest_peer())) for result in results]
    low, high = math.floor(min(0, *powers) - 0.3), math.ceil(max(0, *powers) + 0.3)

    def x(power: float) -> float:
        return round(left + (power - low) / (high - low) * (right - left), 1)

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{html.escape(words)}</text>'

    bars, y = [], top
    for index, (result, power) in enumerate(zip(results, powers, strict=True)):
        if index == 0 or results[index - 1].row != result.row:
            y += gap
            bars.append(text(12, y + 11, result.row.title))
        start, end = sorted([x(0), x(power)])
        colour, label_x, anchor = ("#2a6fb0", end + 4, "start") if power >= 0 else ("#c2571a", start - 4, "end")
        bars.append(text(left - 8, y + 11, result.size, "end"))
        bars.append(f'<rect x="{start}" y="{y + 1}" width="{end - start:.1f}" height="{step - 3}" fill="{colour}"/>')
        bars.append(text(label_x, y + 11, f"{2**power:.2f}x", anchor))
        y += step

    width, height = right + 30, y + 16
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"',
        '     font-family="sans-serif" font-size="12" fill="#222">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        '<text x="12" y="22" font-size="15" font-weight="bold">Speed of pqskip over the fastest peer</text>',
    ]
    for power in range(low, high + 1):
        parts.append(f'<path d="M{x(power)} {top}V{y + 4}" stroke="{"#ddd" if power else "#222"}"/>')
        parts.append(text(x(power), top - 6, f"{2**power:g}x", "middle"))
    return "\n".join([*parts, *bars, "</svg>\n"])


def machine(log: str) -> str:
    def output(*command: str) -> str:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    fields = dict(re.findall(r"^\s*([^:\n]+): +(.*)$", output("env", "LC_ALL=C", "lscpu"), re.MULTILINE))
    details = ", ".join(
        f"{key} {fields[key]}" for key in ["CPU family", "Model", "L2 cache", "L3 cache"] if key in fields
    )
    hosted = f", under {fields['Hypervisor vendor']}" if "Hypervisor vendor" in fields else ""
    kernel = re.findall(r"^kernel: (\w+)$", log, re.MULTILINE)[0]
    rustc = " ".join(output("rustc", "--version").split()[:2])
    host = f"{platform.system()} with {fields['CPU(s)']} CPUs{hosted}"
    return f"Measured with the **{kernel}** kernel and {rustc}, on {host}:\n{fields['Model name']} ({details}).\n"


def main(folder: Path, page: Path) -> None:
    results = load(folder)
    report = f"{machine((folder / 'log').read_text())}\n{table(results)}"
    print(report)
    if missing := [row.group for row in ROWS if all(result.row != row for result in results)]:
        print(f"{page} is unchanged, since there are no results yet for {', '.join(missing)}")
        return
    before, rest = page.read_text(encoding="utf-8").split(START)
    page.write_text(f"{before}{START}\n{report}\n{END}{rest.split(END)[1]}", encoding="utf-8")
    page.with_suffix(".svg").write_text(chart(results), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
