"""Takes timings in turns, and prints each comparison as a line of JSON for benches/report.py."""

import json
import statistics
import time
from collections.abc import Callable, Mapping
from typing import Literal


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(contenders: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """They take turns, so that a slow spell of the machine falls on all."""
    taken = [{name: seconds(work) for name, work in contenders.items()} for _ in range(rounds)]
    return {name: statistics.median(times[name] for times in taken) for name in contenders}


def report(work: str, unit: Literal["seconds", "bytes"], ours: float, peers: Mapping[str, float]) -> None:
    print(json.dumps({"work": work, "unit": unit, "ours": ours, "peers": peers}), flush=True)
