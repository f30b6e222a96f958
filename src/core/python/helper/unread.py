"""Decides on the parts of big values that a scan left unread. What a cell may change is never assumed unchanged."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Iterable, NamedTuple

from .closer import CloserLook
from .libraries.numpy import is_array, owner_of
from .look import ARRAYS, OBJECTS, Look, library
from .peek import inherited
from .scan import GONE, Scan


def data_under(scan: Scan, key: int) -> list[int]:
    """What an object leads to, short of classes and functions."""
    looks = scan.looks
    return [each for each in scan.reach([key], lambda at: "function" not in looks[at].traits) if each != key]


def hides_changeable(scan: Scan, key: int) -> bool:
    """The sample is taken to show what kinds of thing the rest holds."""
    look = scan.looks[key]
    sample = data_under(scan, key) if look.hides else []
    return not all(scan.looks[each].fixed for each in sample) if sample else look.hides and bool(look.links)


def is_container(look: Look) -> bool:
    return look.extent == OBJECTS and all(trait in ("volatile", library("collections")) for trait in look.traits)


def unread_parts(scan: Scan, root: int, extent: int) -> set[int]:
    looks = scan.looks
    if root not in looks:
        return set()
    widest = max(extent, ARRAYS)
    if extent == OBJECTS:
        # What a library gives back may be a thing that it found in a container, but is not what it was given.
        near = set(scan.reach([root], lambda key: is_container(looks[key]))) - {root}
    else:
        near = set(scan.reach([root], lambda key: looks[key].extent <= widest))
    sampled = {key for key in near if looks[key].sampled and looks[key].extent <= widest}
    return sampled | {key for key in scan.reach([root]) if looks[key].hides and hides_changeable(scan, key)}


def touchy_parts(scan: Scan, roots: Iterable[int]) -> set[int]:
    """Those that hide such things as iterators, which any use may change."""
    looks = scan.looks
    if not any("volatile" in look.traits for look in looks.values()):
        return set()
    hiding = (key for key in scan.reach(root for root in roots if root in looks) if looks[key].hides)
    return {key for key in hiding if any("volatile" in looks[each].traits for each in data_under(scan, key))}


def classes_under(scan: Scan, root: int) -> list[type]:
    kinds = (type(scan.looks[key].ref()) for key in scan.reach([root]) if key in scan.looks)
    return list({id(kind): kind for kind in kinds}.values())


class Doubt(NamedTuple):
    """See doubts.ts."""

    name: str
    extent: int
    variable: str | None = None
    method: str | None = None


class Unread:
    """Takes a closer look at the parts in doubt before a cell, and again after it. `settled` need none."""

    def __init__(self, scan: Scan, settled: set[int]) -> None:
        self.scan, self.settled = scan, settled
        self.digests: dict[int, int | None] = {}
        #: Each group of parts with the variable, if any, by way of which alone it may change, and the classes in it.
        self.groups: list[tuple[set[int], str | None, list[type]]] = []

    def watch(self, used: Iterable[int], doubts: list[tuple[int, Doubt]]) -> None:
        self.groups.append((touchy_parts(self.scan, used), None, []))
        parts, classes = lru_cache(None)(unread_parts), lru_cache(None)(classes_under)
        for root, (_, extent, variable, method) in doubts:
            keys = parts(self.scan, root, extent)
            if keys and (method is None or any(inherited(kind, method) for kind in classes(self.scan, root))):
                self.groups.append((keys, variable, classes(self.scan, root)))
        self.digests = self.read({key for keys, _, _ in self.groups for key in keys} - self.settled)

    def read(self, keys: set[int]) -> dict[int, int | None]:
        closer = CloserLook(self.scan.outside)
        values = ((key, self.scan.looks[key].ref()) for key in sorted(keys))
        return {key: None if value is GONE else closer.digest(value) for key, value in values}

    def changed(self, values: dict[str, Any], shared: set[int]) -> set[int]:
        """`shared` has the ids of all objects but those that the cell is seen to have made."""
        open_to_change: set[int] = set()
        for keys, variable, classes in self.groups:
            if variable is None or variable not in values:
                open_to_change |= keys
                continue
            value = owner_of(values[variable]) if is_array(values[variable]) else values[variable]
            if id(value) in shared:
                # A plot that was made from the value is held by many, but is not the kind of thing that it holds.
                is_alike = any(type(value) is kind for kind in classes)
                open_to_change |= {key for key in keys if is_alike or self.digests.get(key) is not None}
        now = self.read({key for key in open_to_change if self.digests.get(key) is not None})
        return {key for key in open_to_change if now.get(key) is None or now[key] != self.digests[key]}
