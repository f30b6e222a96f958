"""What the libraries' files share in summing up a table, column by column."""

from __future__ import annotations

from math import isfinite
from typing import Any, Callable, Dict, Iterable, NamedTuple, Optional, Sequence
from zlib import crc32

from .faults import note_fault

Summary = Dict[str, Any]
#: The runs of rows to read, or None for all.
Runs = Optional[Sequence[range]]

#: The numbers that are read for one cell. A row of another kind counts as several.
MAX_WORK = 10_000_000
CODE_WORK, TEXT_WORK, DISTINCT_OBJECT_WORK = 2, 6, 600
DISTINCT_TEXT_FACTOR = 4
#: A sample is at most so many runs of rows, evenly spread, and takes this share of the work.
SAMPLE_RUNS, SAMPLE_SHARE = 200, 4
#: In all columns together.
MAX_RUNS = 2000
#: Only to count what is missing is this many times as fast.
COUNTING_SPEED = 3
MAX_CATEGORIES = 100
LABEL_LENGTH = 60


class Column(NamedTuple):
    name: str
    type: str
    #: For one row, where few are distinct.
    work: int
    #: Gives the `family`, and the figures.
    read: Callable[[Runs], Summary]
    #: In all rows, where that is quick. The argument says whether there is time to go through them.
    count_missing: Callable[[bool], int | None] = lambda _: None


def text_work(size: int, rows: int) -> int:
    """For each of so many texts, which take `size` bytes together."""
    return max(TEXT_WORK, size // max(1, rows) // 2)


def figures_of(column: Column, runs: Runs) -> Summary:
    try:
        return column.read(runs)
    except Exception as error:
        note_fault("sum up a column", error)
        return {}


def work_of(column: Column, rows: int, share: int) -> int:
    """Distinct values take longer, so the first rows are tried where that could exceed its `share` of the work."""
    if column.work == 1 or rows <= SAMPLE_RUNS or rows * DISTINCT_OBJECT_WORK <= share:
        return column.work
    first = figures_of(column, [range(SAMPLE_RUNS)])
    if "categories" in first or "digest" not in first:
        return column.work
    return column.work * DISTINCT_TEXT_FACTOR if first["family"] == "text" else column.work + DISTINCT_OBJECT_WORK


def sample_of(rows: int, affordable: int, width: int) -> Runs:
    if rows <= max(affordable, SAMPLE_RUNS):
        return None
    count = max(2, min(SAMPLE_RUNS, MAX_RUNS // max(1, width)))
    # A power of two, so that tables which are much alike have the same rows read, and can be compared.
    length = 1 << max(0, (affordable // SAMPLE_SHARE // count).bit_length() - 1)
    return [range(start, start + length) for start in (run * (rows - length) // (count - 1) for run in range(count))]


def sum_up(shape: Sequence[int], rows: int, columns: list[Column], work: int) -> Summary:
    readable = [column for column in columns if column.work * min(rows, SAMPLE_RUNS) * len(columns) <= MAX_WORK]
    row_work = sum(work_of(column, rows, work // len(readable)) for column in readable)
    runs = sample_of(rows, work // max(1, row_work), len(readable))
    has_time = rows * len(columns) <= work * COUNTING_SPEED
    figures = {id(column): figures_of(column, runs) for column in readable}
    summaries = []
    for column in columns:
        missing = column.count_missing(has_time) if runs else None
        exact = {} if missing is None else {"missingInAll": missing}
        summaries.append({"name": column.name, "type": column.type, **figures.get(id(column), {}), **exact})
    return {"shape": list(shape), "columns": summaries, "sampled": runs and len(runs[0]) * len(runs) / rows}


def mean_of(total: float | None, count: int) -> Summary:
    """JSON has no word for one that is not finite."""
    return {"mean": total / count} if count and total is not None and isfinite(total) else {}


def categories_of(labels: Iterable[str], counts: Iterable[int]) -> Summary:
    return {"categories": [(text[:LABEL_LENGTH], count) for text, count in zip(labels, counts)]}


def digest_of_texts(texts: Iterable[str], start: int) -> int:
    return crc32("\0".join(texts).encode("utf-8", "surrogatepass"), start)
