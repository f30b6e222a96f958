"""The values that a cell read, in terms that hold in any kernel, so that what it made can refer to their objects."""

from __future__ import annotations

import sys
from typing import Any, Iterable

from .copies import Fingerprint, is_like_its_equals, is_nan
from .known import SHARED
from .peek import attributes, is_atom, loaded

#: Code asks whether a value *is* one of these.
MARKERS = (("math", "nan"), ("numpy", "nan"), ("numpy.ma", "masked"))


def shared_objects(modules: Iterable[str] = ()) -> dict[int, tuple[str, str]]:
    """By id, the objects that libraries own, and whatever these modules hold. A copy of one would not be the same."""
    places = [(module, name) for module in modules for name in list(attributes(sys.modules.get(module)))]
    members = ((loaded(*place), place) for place in [*places, *SHARED, *MARKERS] if not place[1].startswith("__"))
    return {id(value): place for value, place in members if not is_atom(value) or is_nan(value)}


class Inputs:
    """A fingerprint for each name that is bound. An object goes by its places: each a name, and a position there."""

    def __init__(self) -> None:
        self.prints: dict[str, Fingerprint] = {}

    def add(self, name: str, value: object, deadline: float, **limits: Any) -> Fingerprint:
        shared = shared_objects()
        taken: Fingerprint = Fingerprint(deadline, lambda each: shared.get(id(each)), **limits).take(value)
        self.prints[name] = taken
        return taken

    def places_of(self, value: object) -> tuple[tuple[str, int], ...]:
        key = id(value)
        places = sorted([(name, taken.positions[key]) for name, taken in self.prints.items() if key in taken.positions])
        return tuple(places[:1] if places and is_like_its_equals(value) else places)

    def object_at(self, places: tuple[tuple[str, int], ...], is_changed: bool = False) -> object:
        """Equal values can still differ in which objects they share, and a change in place shows that."""
        (name, position), *others = places
        value = self.prints[name].objects[position]
        if any(self.prints[name].objects[position] is not value for name, position in others):
            raise LookupError
        if is_changed and self.places_of(value) != places:
            raise LookupError
        return value
