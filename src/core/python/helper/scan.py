"""Walks from values to all that they hold, within a fixed amount of work."""

from __future__ import annotations

import sys
import weakref
from collections import Counter, deque
from typing import Any, Callable, Iterable, Iterator

from .faults import note_fault
from .look import (
    CALLS,
    DRIVES,
    LOOKS,
    MAX_OBJECTS,
    NEVER,
    PASSES,
    SAMPLE,
    UNKNOWN_SIZE,
    WRITES,
    Budget,
    Look,
    Read,
    Trait,
    library,
)
from .native import read_opaque
from .peek import is_atom, is_library_class, library_of, of_class
from .readers import reader_for

GONE = object()


def refer(value: object) -> Callable[[], Any]:
    """Gives back the value, or GONE. It doesn't keep the value alive where Python has a way not to."""
    if not of_class(type(value), "__weakrefoffset__"):
        return lambda: value
    ref = weakref.ref(value)
    return lambda: GONE if ref() is None else ref()


def references(ref: Callable[[], Any]) -> int:
    """Python's count of the references to a value, as if `refer` always held one."""
    return sys.getrefcount(ref()) + bool(of_class(type(ref()), "__weakrefoffset__"))


class Scan:
    """Looks at objects, by id. `outside` gives the trait of each object that is not the notebook's own."""

    def __init__(self, outside: dict[int, Trait]) -> None:
        self.looks: dict[int, Look] = {}
        self.outside = outside
        self.budget = Budget()
        self.room = MAX_OBJECTS
        self.readers: dict[int, tuple[Read, list[Trait]]] = {}

    def add(self, values: Iterable[object]) -> None:
        """Goes breadth first, so that what is left out when the room is used up lies deepest."""
        queue = deque(self.look(value) for value in values if not is_atom(value) and id(value) not in self.looks)
        self.follow(queue)

    def follow(self, queue: deque[Look]) -> None:
        while queue:
            look = queue.popleft()
            children, look.children = look.children, []
            if len(children) > self.room:
                children = children[:: len(children) // SAMPLE + 1] if self.room > 0 else []
                look.hides = True
                look.doubt = min(look.doubt, WRITES)
                look.size = UNKNOWN_SIZE
                look.fixed = False
            queue.extend(self.look(child) for child in children if id(child) not in self.looks)

    def look(self, value: object, earlier: Look | None = None) -> Look:
        look = self.looks[id(value)] = Look()
        self.room -= earlier is None
        look.ref = refer(value)
        if id(value) in self.outside:
            look.fixed = True
            look.traits = [self.outside[id(value)]]
            return look
        cls = type(value)
        if id(cls) not in self.readers:
            package = library_of(cls) if is_library_class(cls) else "builtins"
            self.readers[id(cls)] = reader_for(cls), [] if package == "builtins" else [library(package)]
        read, traits = self.readers[id(cls)]
        try:
            read(look, value, self.budget, earlier)
        except Exception as error:
            # A half-built object, or a library whose insides have changed: go by the syntax.
            note_fault("read a value", error, cls)
            read_opaque(look, value)
        if traits:
            look.traits = [*look.traits, *traits]
        look.links = tuple(map(id, look.children))
        return look

    def again(self) -> tuple[Scan, set[int]]:
        """Looks once more at the objects that are still alive, and gives the ids of those that changed."""
        now = Scan(self.outside)
        now.readers = self.readers
        values = {key: look.ref() for key, look in self.looks.items()}
        gone = {key for key, value in values.items() if value is GONE}
        changed = set()
        for key, earlier in self.looks.items():
            if key in gone:
                continue
            look = now.look(values[key], earlier)
            # A new object can have the id of one that is gone.
            if look.content != earlier.content or look.links != earlier.links or not gone.isdisjoint(look.links):
                changed.add(key)
            else:
                look.children = []
                look.hides, look.doubt, look.fixed = earlier.hides, earlier.doubt, earlier.fixed
        return now, changed

    def reach(self, start: Iterable[int], enters: Callable[[int], bool] = lambda _: True) -> Iterator[int]:
        """Each id that the links lead to. It goes on from those that `enters` accepts."""
        pending = list(start)
        seen = set(pending)
        while pending:
            key = pending.pop()
            yield key
            if key in self.looks and enters(key):
                for link in self.looks[key].links:
                    if link not in seen and link in self.looks:
                        seen.add(link)
                        pending.append(link)

    def suspects(self, uses: Iterable[tuple[int, int]]) -> set[int]:
        """The objects that can't be seen in full, and that the syntax says may have changed."""
        if all(look.doubt == NEVER for look in self.looks.values()):
            return set()
        pending = []
        for key, use in uses:
            look = self.looks.get(key)
            if look is not None:
                # Nothing is known of the methods of an object written in C.
                pending.append((key, DRIVES if use == CALLS and look.doubt == DRIVES else use))
        reached: dict[int, int] = {}
        while pending:
            key, use = pending.pop()
            look = self.looks.get(key)
            if look is None or use <= reached.get(key, LOOKS):
                continue
            reached[key] = use
            if use == DRIVES and look.hides:
                reached[key] = WRITES
            onward = look.passes_on if use == WRITES else use
            for link in look.links:
                # A change to an object is no change to its class.
                is_code = link in self.looks and "function" in self.looks[link].traits
                pending.append((link, min(onward, PASSES) if is_code else onward))
        return {key for key, use in reached.items() if use >= self.looks[key].doubt}

    def held_elsewhere(self, keys: set[int], named: Iterable[int]) -> set[int]:
        """Those of the objects that something out of sight refers to, and all they hold. `named` are in sight."""
        known = Counter(named)
        for key, look in self.looks.items():
            # A library's object may share what lies between it and the objects that it seems to hold.
            is_direct = not any(type(trait) is tuple and trait[0] == "library" for trait in look.traits)
            if is_direct and (key in keys or not look.hides):
                known.update(set(look.links))
        unheld = references(refer([]))
        shared = (key for key in keys if not self.looks[key].fixed or self.looks[key].links)
        found = [key for key in shared if references(self.looks[key].ref) - unheld > known[key]]
        return keys.intersection(self.reach(found, keys.__contains__))
