"""Which rows pass a view's filters, and in what order."""

from __future__ import annotations

from functools import reduce
from operator import and_, or_
from typing import Any

from .sources import Table
from .vectors import Vector, positions_of

SAMPLE = 4000
#: A prime, so that a sample falls in step with no pattern in the rows.
STRIDE = 2_654_435_761


def sample_of(count: int, size: int) -> list[int]:
    return list(range(count)) if count <= size else sorted(at * STRIDE % count for at in range(size))


def passing(table: Table, clauses: list[dict[str, Any]], among: Any) -> Any:
    """Positions, or None for all rows. Each clause looks only at the rows that are left. See tables/clauses.ts."""
    for clause in clauses:
        if not clause["any"]:
            among = among if clause["not"] else []
            continue
        keys = {condition["column"] for condition in clause["any"]}
        vectors = {key: column_among(table, table.keys[key], among) for key in keys}
        masks = (
            reduce(and_, (vectors[each["column"]].check(check["op"], check["value"]) for check in each["checks"]))
            for each in clause["any"]
        )
        mask = reduce(or_, masks)
        found = positions_of(~mask if clause["not"] else mask)
        among = found if among is None else pick(among, found)
    return among


def column_among(table: Table, number: int, among: Any) -> Vector:
    return table.vector(number) if among is None else table.vector(number).take(among)


def pick(positions: Any, places: Any) -> Any:
    return [positions[int(at)] for at in places] if type(positions) is list else positions[places]


def leading(vector: Vector, descending: bool, count: int) -> Any:
    """At least the first so many rows in sorted order. A sample tells which value they end at, so few get sorted."""
    vector = vector.sort_key()
    place = 2 * count * SAMPLE // max(1, len(vector)) + 8
    can_compare = vector.kind != "other" and not vector.unordered
    if len(vector) > 10 * SAMPLE and place < SAMPLE // 4 and can_compare:
        sample = vector.take(sample_of(len(vector), SAMPLE))
        last = sample.item(int(sample.order(descending)[place]))
        if last is not None:
            before = positions_of(vector.compare(">" if descending else "<", last))
            ties = positions_of(vector.compare("==", last))
            if len(before) + len(ties) >= count:
                return [*map(int, before[vector.take(before).order(descending)][:count]), *map(int, ties[:count])][
                    :count
                ]
    return vector.order(descending)
