"""One column in brief. See `ColumnSummary` in tables/table.ts."""

from __future__ import annotations

from collections import Counter
from math import inf
from typing import Any

from .rows import column_among, leading, sample_of
from .sources import Table
from .values import label
from .vectors import Vector, positions_of

BINS, TOP = 16, 12
#: The commonest values are counted in so many rows.
MOST_COUNTED = 200_000


def summary_of(table: Table, number: int, among: Any) -> dict[str, Any]:
    vector = column_among(table, number, among)
    summary: dict[str, Any] = {"rows": len(vector), "missing": int(vector.missing().sum())}
    if vector.kind == "other" or summary["missing"] == len(vector):
        return summary
    if vector.kind in ("text", "truth") or vector.sort_key() is not vector:
        values = vector.take(sample_of(len(vector), MOST_COUNTED)).to_list()
        counts = Counter(value for value in values if value is not None)
        top = [(label(value), count) for value, count in counts.most_common(TOP)]
        return {**summary, "top": top, "distinct": len(counts), "counted": len(values)}
    ends = ends_of(vector)
    _, values = table.read(number, ends if among is None else [int(among[at]) for at in ends])
    summary["range"] = list(map(label, values))
    return {**summary, "bins": bins_of(vector, ends)}


def ends_of(vector: Vector) -> list[int]:
    return [int(leading(vector, descending, 1)[0]) for descending in (False, True)]


def bins_of(vector: Vector, ends: list[int]) -> list[int]:
    low, high = map(vector.item, ends)
    if vector.kind == "real" and (low == -inf or high == inf):
        finite = vector.take(positions_of(vector.compare(">", -inf) & vector.compare("<", inf)))
        return bins_of(finite, ends_of(finite)) if len(finite) else []
    if vector.kind == "whole":
        count = min(BINS, high - low + 1)
        edges = [low - (low - high - 1) * step // count for step in range(1, count)]
    else:
        edges = [low + (high - low) / BINS * step for step in range(1, BINS)] if low != high else []
    below = [0, *(int(vector.compare("<", edge).sum()) for edge in edges), int(vector.compare("<=", high).sum())]
    return [after - before for before, after in zip(below, below[1:])]
