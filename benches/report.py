"""Turns the results into the table and the chart of a docs page. benches/run calls it.

A criterion group is a row of work. A benchmark in it is `<implementation>` or `<implementation>/<case>`, and ours is
`pqskip`. Cases that differ only in a last ` #<round>` are one. To report a new group, add a line to GROUPS.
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

GROUPS = {
    "index_bloom": "Index ids, and integers, beside only decoding",
    "index_tokens": "Index tokens, likewise",
    "index_substrings": "Index substrings, likewise",
    "reopen_many": "Reopen and prune 10,000 files, with our cache",
    "prune_wide": "Prune by one of 1,000 columns",
    "prune_lookup": "Look a value up in 40 filters",
    "prune_in_20": "Look 20 values up in them",
    "check_i64": "Probe i64s",
    "insert_i64": "Insert i64s",
    "check_i32": "Probe i32s",
    "insert_i32": "Insert i32s",
    "check_in_place": "Probe i64s, in an unaligned buffer",
    "check_hashes": "Probe hashes",
    "check_strings": "Probe strings of 8 to 64 bytes",
    "insert_strings": "Insert such strings",
    "check_strings_of_16": "Probe strings of 16 bytes",
    "check_strings_of_36": "Probe strings of 36 bytes",
    "check_long_strings": "Probe strings of 128 to 256 bytes",
    "check_one": "Probe one i64 a call",
    "add_tokens": "Tokenize a byte",
}

OURS = "pqskip"
NOT_PEERS = {"loads-alone", "reads-alone", "sbbf-rs-inlined", "in-process"}
"""They are measured for scale, but they are not another library as it is published."""

START, END = "<!-- benches/run writes from here -->\n", "<!-- to here -->\n"
UNITS = {"seconds": [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)], "bytes": [("MB", 1e6)]}


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str
    """The best one, with its figure."""
    ratios: list[float]
    """Of each case. The two figures are those of the first."""


def rounded(number: float, digits: int) -> str:
    return f"{number:,.{max(0, digits - 1 - math.floor(math.log10(number)))}f}"


def times(ratio: float) -> str:
    return f"{rounded(ratio, 2)}x"


def amount(number: float, unit: str) -> str:
    name, scale = next((step for step in UNITS[unit] if number >= step[1]), UNITS[unit][-1])
    return f"{rounded(number / scale, 3)} {name}"


def row_of(work: str, unit: str, cases: list[tuple[float, dict[str, float]]]) -> Row:
    """Each case is our figure and the peers'. Less is better."""
    ours, peers = cases[0]
    best = min(peers, key=peers.__getitem__, default=None)
    ratios = [min(theirs.values()) / figure for figure, theirs in cases if theirs]
    return Row(work, amount(ours, unit), f"{best} {amount(peers[best], unit)}" if best else "", ratios)


def end_to_end(folder: Path) -> list[Row]:
    lines = [json.loads(line) for path in sorted(folder.glob("*.jsonl")) for line in path.read_text().splitlines()]
    return [row_of(line["work"], line["unit"], [(line["ours"], line["peers"])]) for line in lines]


def case_order(case: str) -> tuple[int, int, str]:
    match = re.fullmatch(r"(\d+)([KMG])iB", case)
    return ("KMG".index(match[2]), int(match[1]), "") if match else (0, 0, case)


def seconds_each(rounds: list[Path]) -> float:
    """The median over the rounds, of each one's median, for one value or byte."""
    estimates = (json.loads(path.with_name("estimates.json").read_text()) for path in rounds)
    nanoseconds: float = statistics.median(estimate["median"]["point_estimate"] for estimate in estimates)
    count: int = sum((json.loads(rounds[0].read_text())["throughput"] or {}).values()) or 1
    return nanoseconds / 1e9 / count


def from_criterion(folder: Path, suffix: str = "") -> list[Row]:
    groups: dict[str, dict[str, dict[str, list[Path]]]] = {group: {} for group in GROUPS}
    for path in folder.glob("**/new/benchmark.json"):
        group, name, *case = re.sub(r" #\d+$", "", json.loads(path.read_text())["full_id"]).split("/", 2)
        if group not in groups:
            sys.exit(f"{group} was measured, but GROUPS in {__file__} has no line for it")
        groups[group].setdefault("".join(case), {}).setdefault(name, []).append(path)

    def figures(names: dict[str, list[Path]]) -> tuple[float, dict[str, float]]:
        return seconds_each(names[OURS]), {
            name: seconds_each(names[name]) for name in names.keys() - NOT_PEERS - {OURS}
        }

    return [
        row_of(GROUPS[group] + suffix, "seconds", [figures(cases[case]) for case in sorted(cases, key=case_order)])
        for group, cases in groups.items()
        if cases
    ]


def table(rows: list[Row]) -> str:
    lines = ["| Work | pqskip | Best peer | Ratio |", "|---|--:|--:|--:|"]
    lines += [f"| {row.work} | {row.ours} | {row.peer} | {', '.join(map(times, row.ratios))} |" for row in rows]
    return "\n".join(lines) + "\n"


def chart(rows: list[Row]) -> str:
    """Bars on a scale of powers of two, which start at 1x: to the right where pqskip is better. A range shows its least."""
    left, right, top, step, gap = 400, 860, 50, 18, 6
    rows = [row for row in rows if row.ratios]
    powers = [math.log2(min(row.ratios)) for row in rows]
    low, high = math.floor(min(0, *powers) - 0.3), math.ceil(max(0, *powers) + 0.3)

    def x(power: float) -> float:
        return round(left + (power - low) / (high - low) * (right - left), 1)

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{html.escape(words)}</text>'

    bars, y = [], top + gap
    for row, power in zip(rows, powers, strict=True):
        start, end = sorted([x(0), x(power)])
        colour = "#2a6fb0" if power >= 0 else "#c2571a"
        bars.append(text(left - 8, y + 11, row.work, "end"))
        bars.append(f'<rect x="{start}" y="{y + 1}" width="{end - start:.1f}" height="{step - 3}" fill="{colour}"/>')
        bars.append(text(end + 4, y + 11, times(2**power)))
        y += step

    width, height = right + 30, y + 16
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"',
        '     font-family="sans-serif" font-size="12" fill="#222">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        '<text x="12" y="22" font-size="15" font-weight="bold">Times better than the best peer</text>',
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
    kernel = re.findall(r"^kernel: (\w+)$", (folder / "best" / "log").read_text(), re.MULTILINE)[0]
    rows = end_to_end(folder) + from_criterion(folder / "best") + from_criterion(folder / "avx2", ", with AVX2")
    report = f"{machine(kernel)}\n{table(rows)}"
    print(report)
    if missing := [work for work in GROUPS.values() if all(row.work != work for row in rows)]:
        print(f"{page} is unchanged, since there are no results yet for: {'; '.join(missing)}")
        return
    before, rest = page.read_text(encoding="utf-8").split(START)
    page.write_text(f"{before}{START}\n{report}\n{END}{rest.split(END)[1]}", encoding="utf-8")
    page.with_suffix(".svg").write_text(chart(rows), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
