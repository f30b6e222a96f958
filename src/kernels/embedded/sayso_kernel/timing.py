"""The magics that measure time."""

from __future__ import annotations

import contextlib
import math
import re
import time
import timeit
from typing import Any, Iterator, NamedTuple

from . import packages, runner

_OPTION = re.compile(r"\s*-(?:([nr])\s*(\d+)|([oq]+))(?=\s|$)")


def _duration(seconds: float) -> str:
    if seconds >= 60:
        return f"{seconds // 60:.0f}min {seconds % 60:.0f}s"
    unit, scale = next((each for each in (("s", 1), ("ms", 1e3), ("μs", 1e6)) if seconds * each[1] >= 1), ("ns", 1e9))
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


@contextlib.contextmanager
def _stopwatch() -> Iterator[None]:
    began = time.perf_counter()
    yield
    print("Wall time:", _duration(time.perf_counter() - began))


def time_line(line: str, scope: dict[str, Any]) -> object:
    """%time STATEMENT: run it once, and print how long it took."""
    with _stopwatch():
        return runner.run_line(line, scope)


async def time_cell(line: str, body: str) -> object:
    """%%time: run the cell once, and print how long it took."""
    await packages.load_for(body)  # A download is no part of the time.
    with _stopwatch():
        return await runner.run(body)


class TimeitResult(NamedTuple):
    loops: int
    timings: list[float]

    @property
    def average(self) -> float:
        return sum(self.timings) / len(self.timings)

    @property
    def stdev(self) -> float:
        return math.sqrt(sum((each - self.average) ** 2 for each in self.timings) / len(self.timings))

    @property
    def best(self) -> float:
        return min(self.timings)

    def __str__(self) -> str:
        runs = f"{len(self.timings)} run{'s' * (len(self.timings) != 1)}"
        loops = f"{self.loops:,} loop{'s' * (self.loops != 1)}"
        spread = f"{_duration(self.average)} ± {_duration(self.stdev)}"
        return f"{spread} per loop (mean ± std. dev. of {runs}, {loops} each)"


def _measure(line: str, body: str | None, scope: dict[str, Any]) -> TimeitResult | None:
    counts, switches = {"n": 0, "r": 7}, ""
    while option := _OPTION.match(line):
        if option[1]:
            counts[option[1]] = int(option[2])
        switches += option[3] or ""
        line = line[option.end() :]
    setup, statement = ("", line.strip()) if body is None else (line.strip(), body)
    names = scope if scope is runner.namespace else {**runner.namespace, **scope}
    timer = timeit.Timer(statement, setup or "pass", globals=names)
    loops = counts["n"] or timer.autorange()[0]
    result = TimeitResult(loops, [total / loops for total in timer.repeat(counts["r"], loops)])
    if "q" not in switches:
        print(result)
    return result if "o" in switches else None


def timeit_line(line: str, scope: dict[str, Any]) -> object:
    """%timeit [-n LOOPS] [-r RUNS] [-o] [-q] STATEMENT: run it many times, and print the mean time."""
    return _measure(line, None, scope)


async def timeit_cell(line: str, body: str) -> object:
    """%%timeit [-n LOOPS] [-r RUNS] [SETUP]: run the cell many times, and print the mean time."""
    await packages.load_for(f"{line}\n{body}")
    return _measure(line, body, runner.namespace)
