"""Turns criterion's results into the table and the chart of a docs page. benches/run calls it.

A criterion group is a row of work. A benchmark in it is `<implementation>` or `<implementation>/<case>`, and ours is
`pqskip`. Cases that differ only in a last ` #<round>` are one. To report a new group, add a line to ROWS.
"""

import html
import json
import math
import platform
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    group: str
    title: str
    target: float | None = None
    """The speed that is aimed for, as a multiple of the fastest peer's."""
    avx512_target: float | None = None
    target_case: str | None = None
    """The only case that has the target."""


ROWS = [
    Row("check_i64", "Check i64 batches", 1.6, 2.5),
    Row("insert_i64", "Insert i64 batches", 1.6, 2.5),
    Row("check_i32", "Check i32 batches", 1.6, 2.5),
    Row("insert_i32", "Insert i32 batches", 1.6, 2.5),
    Row("check_in_place", "Check i64 batches, unaligned in place"),
    Row("check_hashes", "Check hashes", 1.5),
    Row("check_strings", "Check strings of 8 to 64 bytes", 1.5),
    Row("insert_strings", "Insert strings of 8 to 64 bytes", 1.5),
    Row("check_strings_of_16", "Check strings of 16 bytes"),
    Row("check_strings_of_36", "Check strings of 36 bytes"),
    Row("check_long_strings", "Check strings of 128 to 256 bytes"),
    Row("check_one", "Check one i64 per C call", 1 / 1.3),
    Row("add_tokens", "Add a view's tokens", 3, target_case="repetitive"),
    Row("prune_wide", "Open a wide file, and prune", 1.5),
    Row("prune_lookup", "A lookup, from a closed file", 5),
    Row("prune_in_20", "An IN of 20, from a closed file", 1),
    Row("reopen_many", "Reopen and prune a table", 10),
    Row("index_bloom", "index --bloom, over only decoding", 0.5),
    Row("index_tokens", "index --tokens, over only decoding", 0.5),
    Row("index_substrings", "index --substrings, over only decoding"),
]

OURS = "pqskip"
NOT_PEERS = {"loads-alone", "reads-alone", "sbbf-rs-inlined", "in-process"}
"""They are listed for scale, but they are not another library as it is published."""

START, END = "<!-- benches/run writes from here -->\n", "<!-- to here -->\n"


@dataclass(frozen=True)
class Timing:
    nanoseconds: float
    text: str


@dataclass(frozen=True)
class Result:
    row: Row
    case: str
    kernel: str
    timings: dict[str, Timing]

    def ratio(self, peer: str) -> float:
        return self.timings[peer].nanoseconds / self.timings[OURS].nanoseconds

    def others(self) -> list[str]:
        return sorted(self.timings.keys() - {OURS}, key=self.ratio)

    def fastest_peer(self) -> str:
        return next(name for name in self.others() if name not in NOT_PEERS)


def three_digits(number: float) -> str:
    return f"{number:,.{max(0, 2 - math.floor(math.log10(number)))}f}"


def describe(nanoseconds: float, throughput: dict[str, int]) -> str:
    if "Bytes" in throughput:
        return f"{three_digits(throughput['Bytes'] * 1e3 / nanoseconds)} MB/s"
    each = nanoseconds / throughput.get("Elements", 1)
    unit, scale = next((unit for unit in [("s", 1e9), ("ms", 1e6), ("µs", 1e3)] if each >= unit[1]), ("ns", 1.0))
    return f"{three_digits(each / scale)} {unit}"


def case_order(case: str) -> tuple[int, int, str]:
    match = re.fullmatch(r"(\d+)([KMG])iB", case)
    return ("KMG".index(match[2]), int(match[1]), "") if match else (0, 0, case)


def timing(rounds: list[Path]) -> Timing:
    """The median over the rounds, of each one's median."""
    estimates = (json.loads(path.with_name("estimates.json").read_text()) for path in rounds)
    median = statistics.median(estimate["median"]["point_estimate"] for estimate in estimates)
    return Timing(median, describe(median, json.loads(rounds[0].read_text())["throughput"] or {}))


def load(folder: Path) -> list[Result]:
    groups: dict[str, dict[str, dict[str, list[Path]]]] = {row.group: {} for row in ROWS}
    for path in folder.glob("**/new/benchmark.json"):
        group, name, *case = re.sub(r" #\d+$", "", json.loads(path.read_text())["full_id"]).split("/", 2)
        if group not in groups:
            sys.exit(f"{group} was measured, but ROWS in {__file__} has no line for it")
        groups[group].setdefault("".join(case), {}).setdefault(name, []).append(path)
    kernel = re.findall(r"^kernel: (\w+)$", (folder / "log").read_text(), re.MULTILINE)[0]
    return [
        Result(row, case, kernel, {name: timing(rounds) for name, rounds in names.items()})
        for row in ROWS
        for case, names in sorted(groups[row.group].items(), key=lambda item: case_order(item[0]))
        if OURS in names and names.keys() - NOT_PEERS - {OURS}
    ]


def verdict(result: Result) -> str:
    row = result.row
    target = (row.avx512_target if result.kernel == "avx512" else None) or row.target
    if target is None or row.target_case not in (None, result.case):
        return ""
    met = result.ratio(result.fastest_peer()) >= target
    return f"{target:.2g}x: {'met' if met else '**missed**'}"


def table(results: list[Result]) -> str:
    lines = ["| Work | Case | pqskip | Fastest peer | Speed-up | Target | Others |", "|---|---|--:|---|--:|---|---|"]
    for index, result in enumerate(results):
        peer, timings = result.fastest_peer(), result.timings
        cells = [
            "" if index and results[index - 1].row == result.row else result.row.title,
            result.case,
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
        bars.append(text(left - 8, y + 11, result.case, "end"))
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


def machine(kernel: str) -> str:
    def output(*command: str) -> str:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    fields = dict(re.findall(r"^\s*([^:\n]+): +(.*)$", output("env", "LC_ALL=C", "lscpu"), re.MULTILINE))
    details = ", ".join(
        f"{key} {fields[key]}" for key in ["CPU family", "Model", "L2 cache", "L3 cache"] if key in fields
    )
    hosted = f", under {fields['Hypervisor vendor']}" if "Hypervisor vendor" in fields else ""
    rustc = " ".join(output("rustc", "--version").split()[:2])
    host = f"{platform.system()} with {fields['CPU(s)']} CPUs{hosted}"
    return f"Measured with the **{kernel}** kernel and {rustc}, on {host}:\n{fields['Model name']} ({details}).\n"


def main(folder: Path, page: Path) -> None:
    results = load(folder / "best")
    report = f"{machine(results[0].kernel)}\n{table(results)}" if results else ""
    if (folder / "avx2").exists() and (forced := load(folder / "avx2")):
        report += f"\nWith the **avx2** kernel forced, on the same machine:\n\n{table(forced)}"
    print(report)
    if missing := [row.group for row in ROWS if all(result.row != row for result in results)]:
        print(f"{page} is unchanged, since there are no results yet for {', '.join(missing)}")
        return
    before, rest = page.read_text(encoding="utf-8").split(START)
    page.write_text(f"{before}{START}\n{report}\n{END}{rest.split(END)[1]}", encoding="utf-8")
    page.with_suffix(".svg").write_text(chart(results), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
