"""Which rows of a table a later one no longer has."""

from __future__ import annotations

from collections import Counter
from typing import Any

from . import Refusal
from .sources import Table
from .values import label

MOST_VALUES = 10_000_000
UNTOLD = "Which rows went can’t be told: those that are left have changed too, or are not among the earlier ones."


def values_of(table: Table, key: str) -> list[Any]:
    vector = table.vector(table.keys[key])
    values = vector.to_list()
    return values if vector.kind != "other" else [each if each is None else label(each) for each in values]


def lost_rows(before: Table, after: Table) -> list[int]:
    """Rows are matched by the columns that have no new values, and by the index if it has stayed with them."""
    if before.rows * len(before.keys) > MOST_VALUES:
        raise Refusal(f"The rows that went are looked for only in a table of up to {MOST_VALUES:,} values.")
    index = [key for key, number in before.keys.items() if number < before.levels]
    earlier = {key: values_of(before, key) for key in before.keys if key not in index or not before.is_numbered}
    later = {key: values_of(after, key) for key in earlier if key in after.keys}
    kept = [key for key, values in later.items() if not Counter(values) - Counter(earlier[key])]
    columns = [key for key in kept if key not in index]
    if after.rows == 0:
        return list(range(before.rows))
    # Labels that count from 0 may have been given anew, so on their own they prove nothing.
    has_labels = any(later[key] != list(range(after.rows)) for key in kept if key in index)
    for keys in (kept, columns) if columns else (kept,) if has_labels else ():
        marks = list(zip(*(earlier[key] for key in keys)))
        left = Counter(zip(*(later[key] for key in keys)))
        if left - Counter(marks):
            continue
        stayed, lost = set(left), []
        for position, mark in enumerate(marks):
            left[mark] -= 1
            if left[mark] < 0:
                lost.append(position)
        # Of rows that match alike, some stayed and some went. Unless they are the same throughout, it is open which.
        doubtful = {marks[position] for position in lost} & stayed
        own = [values for key, values in earlier.items() if key not in index]
        versions = {(mark, *(values[at] for values in own)) for at, mark in enumerate(marks) if mark in doubtful}
        if len(versions) == len(doubtful):
            return lost
    raise Refusal(UNTOLD)
