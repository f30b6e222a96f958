"""What the libraries' files share in summing up a table, column by column."""

from __future__ import annotations

from math import isfinite
from typing import Any, Callable, Dict, Iterable, NamedTuple, Optional, Sequence
from zlib import crc32

from .faults import note_fault

Summary = Dict[str, Any]
#: The runs of rows to read, or None for all.
Runs = Optional[Sequence[range]]

#: The numbers that are read for one cell. A text counts as several.
MAX_WORK = 6_000_000
TEXT_WORK = 6
#: A sample is this many runs of rows, evenly spread, and takes this share of the work.
SAMPLE_RUNS, SAMPLE_SHARE = 200, 4
MAX_CATEGORIES = 100
LABEL_LENGTH = 60


class Column(NamedTuple):
    name: str
    type: str
    is_text: bool
    #: Gives the `family`, and the figures.
    read: Callable[[Runs], Summary]


def sum_up(shape: Sequence[int], rows: int, columns: list[Column], work: int) -> Summary:
    affordable = work // max(1, sum(TEXT_WORK if column.is_text else 1 for column in columns))
    length = max(1, affordable // SAMPLE_SHARE // SAMPLE_RUNS)
    runs = None
    if rows > max(affordable, SAMPLE_RUNS):
        starts = (run * (rows - length) // (SAMPLE_RUNS - 1) for run in range(SAMPLE_RUNS))
        runs = [range(start, start + length) for start in starts]
    summaries = []
    for column in columns:
        try:
            figures = column.read(runs)
        except Exception as error:
            note_fault("sum up a column", error)
            figures = {}
        summaries.append({"name": column.name, "type": column.type, "family": "other", **figures})
    return {"shape": list(shape), "columns": summaries, "sampled": runs and length * SAMPLE_RUNS / rows}


def mean_of(total: float | None, count: int) -> Summary:
    """JSON has no word for one that is not finite."""
    return {"mean": total / count} if count and total is not None and isfinite(total) else {}


def categories_of(labels: Iterable[str], counts: Iterable[int]) -> Summary:
    return {"categories": [(text[:LABEL_LENGTH], count) for text, count in zip(labels, counts)]}


def digest_of_texts(texts: Iterable[str], start: int) -> int:
    return crc32("\0".join(texts).encode("utf-8", "surrogatepass"), start)
