"""Finds what code has changed between two cells, as a widget's callback does."""

from __future__ import annotations

from .heap import Heap, Message
from .look import Trait
from .scan import Scan


class Callbacks:
    def __init__(self, heap: Heap) -> None:
        self.heap = heap
        #: How all values looked before the first callback.
        self.scan: Scan | None = None
        #: The handles of the bindings and regions that have changed.
        self.changed: set[int] = set()
        #: The names that have been bound anew, also those that no cell has bound.
        self.rebound: set[str] = set()

    def begin(self, outside: dict[int, Trait]) -> None:
        if self.scan is None:
            names = self.heap.names
            names.follow()
            self.heap.before(list(names.bound), [], outside)
            self.scan, self.heap.scan = self.heap.scan, Scan({})

    def end(self) -> None:
        """Has to come before a cell does, or its changes would count too."""
        scan, self.scan = self.scan, None
        if scan is not None:
            owners = (self.heap.owners.get(key) for key in scan.again()[1])
            self.changed.update(region.handle for region in owners if region in self.heap.reached and region)
            self.note_rebound()

    def note_rebound(self) -> None:
        names = self.heap.names
        differences = names.differences()
        self.changed.update(names.bound[name].handle for name in differences if name in names.bound)
        self.rebound.update(differences)
        names.follow()

    def report(self) -> Message:
        self.end()
        self.note_rebound()
        changed, self.changed = self.changed, set()
        rebound, self.rebound = self.rebound, set()
        return {"changed": sorted(changed), "rebound": sorted(rebound), "lost": self.heap.names.take_lost()}
