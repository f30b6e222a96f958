"""Sums up a list of dicts with the same keys, as `csv.DictReader` and JSON give, as the table that it is."""

from __future__ import annotations

import marshal
from collections import Counter
from typing import Any, Callable
from zlib import crc32

from .columns import MAX_CATEGORIES, Summary, categories_of
from .known import MAX_COLUMNS

#: A shorter list is more often settings or messages than data. A larger one would be slow to read.
MIN_ROWS, MAX_FIELDS = 10, 20_000
MAX_TEXT = 200
#: By the ids of the types, since hashing a class can call into its metaclass.
FAMILIES = {id(bool): "truth", id(int): "whole", id(float): "real", id(str): "text"}


def profile_records(rows: Any, is_secret: Callable[[str], bool]) -> Summary | None:
    if type(rows) is not list or len(rows) < MIN_ROWS or type(rows[0]) is not dict:
        return None
    width = len(rows[0])
    if not 0 < width <= MAX_COLUMNS or len(rows) * width > MAX_FIELDS:
        return None
    if not all(type(row) is dict and len(row) == width and all(type(key) is str for key in row) for row in rows):
        return None
    if any(row.keys() != rows[0].keys() for row in rows):
        return None
    columns = [{"name": name, **figures_of([row[name] for row in rows], is_secret(name))} for name in rows[0]]
    return {"kind": "table", "type": "list", "shape": [len(rows), width], "columns": columns}


def figures_of(values: list[Any], is_secret: bool) -> Summary:
    present = [value for value in values if value is not None]
    kinds = {id(type(value)) for value in present}
    family = "real" if kinds == {id(int), id(float)} else FAMILIES.get(kinds.pop()) if len(kinds) == 1 else None
    if family is None:
        return {"type": "object", "family": "other", "missing": len(values) - len(present)}
    figures: Summary = {
        "type": "float" if family == "real" else type(present[0]).__name__,
        "family": family,
        "missing": len(values) - sum(value == value for value in present),
    }
    if family == "text" and max(map(len, present)) > MAX_TEXT:
        return figures
    counts = Counter(present) if family == "text" and not is_secret else None
    if counts and len(counts) <= min(MAX_CATEGORIES, len(present) // 2):
        figures.update(categories_of(counts, counts.values()))
    return {**figures, "digest": crc32(marshal.dumps(values, 2))}
