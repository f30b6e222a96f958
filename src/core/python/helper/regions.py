"""Groups the objects that can change into regions: what one cell made and put under one name."""

from __future__ import annotations

from itertools import count
from typing import Any, Callable, Iterable

from .look import Look, Trait, library
from .scan import Scan

handles = count(1)


class Holder:
    """A name's value or a region, with what it leads to."""

    def __init__(self) -> None:
        self.handle = next(handles)
        self.regions: set[Region] = set()
        self.names: set[str] = set()
        self.traits: set[Trait] = set()
        self.size = 0
        self.digest = 0

    def report(self) -> dict[str, Any]:
        return {
            "handle": self.handle,
            "digest": str(self.digest),
            "regions": sorted(region.handle for region in self.regions),
            "names": sorted(self.names),
            "traits": sorted(self.traits, key=str),
        }


class Region(Holder):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        #: Some of its objects were never reached.
        self.hides = False
        #: The part that was reached suggests that the rest holds more than numbers and texts.
        self.hides_objects = False
        self.external = True
        #: Regions whose hidden part may be among these objects, and so may change with them.
        self.within: set[Region] = set()
        #: The ids of the objects that may be such.
        self.borrowed: set[int] = set()

    def is_data(self) -> bool:
        return "function" not in self.traits and not self.external

    def report(self) -> dict[str, Any]:
        report = super().report()
        return {**report, "traits": report["traits"] + ["external"] * self.external + ["hides"] * self.hides}


def regions_of(holders: Iterable[Holder]) -> set[Region]:
    found: set[Region] = set()
    pending = [region for holder in holders for region in holder.regions]
    while pending:
        region = pending.pop()
        if region not in found:
            found.add(region)
            pending += region.regions
    return found


def link_databases(made: list[Region], reached: set[Region]) -> None:
    """A cursor, a relation or a second connection doesn't name its database, so it leads to each that it may be on."""
    databases = reached | {region for region in made if "database" in region.traits}
    for region in made:
        if "database-view" in region.traits:
            region.regions |= databases - {region}
        elif region in databases:
            region.regions |= {other for other in databases - {region} if other.external == region.external}


def link_threads(threads: set[Region | None], at_stake: set[Region]) -> None:
    """A thread, and a future or a task, leads to all that its work can reach."""
    futures = {region for region in at_stake if {library("concurrent"), library("_asyncio")} & region.traits}
    for region in at_stake & threads | futures:
        region.traits.add("thread")
        region.regions |= at_stake - {region}


class Claims:
    """Gives each object that a cell made to a region. `owners` has those that were there before it ran."""

    def __init__(self, scan: Scan, owners: dict[int, Region]) -> None:
        self.scan = scan
        self.owners = owners
        self.grown: set[Region] = set()

    def for_name(self, binding: Holder, name: str, key: int) -> Region | None:
        """Fills in what a name leads to, and gives the region of the objects that are new, if there are any."""
        fresh = self.walk(binding, [key], lambda look: look.fixed)
        if not fresh:
            return None
        region = Region(name)
        binding.regions.add(region)
        self.for_region(region, fresh)
        return region

    def for_region(self, region: Region, keys: list[int]) -> None:
        region.digest = 0
        for key in keys:
            self.owners.pop(key, None)
        self.walk(region, keys, lambda _: True)
        region.regions.discard(region)
        self.grown.add(region)

    def walk(self, holder: Holder, start: list[int], takes: Callable[[Look], bool]) -> list[int]:
        looks = self.scan.looks
        left, claimed = [], []
        for key in self.scan.reach(start, lambda key: key not in self.owners and takes(looks[key])):
            look = looks[key]
            if key in self.owners:
                holder.regions.add(self.owners[key])
            elif not takes(look):
                left.append(key)
            else:
                holder.names.update(look.names)
                holder.traits.update(look.traits)
                holder.size += look.size
                holder.digest += look.content
                if isinstance(holder, Region) and not look.fixed:
                    holder.hides = holder.hides or look.hides
                    holder.hides_objects = holder.hides_objects or (look.hides and bool(look.links))
                    holder.external = holder.external and look.external
                    claimed.append(key)
        if isinstance(holder, Region):
            self.owners.update(dict.fromkeys(claimed, holder))
        return left

    def link_borrowed(self, borrowed: set[int], hiding: set[Region], aliases: list[str]) -> None:
        """Ties a region to those whose hidden part it may have taken objects from."""
        grown_hiding = {region for region in self.grown if region.hides}
        lenders = dict.fromkeys(grown_hiding, hiding)
        any_hiding = hiding | grown_hiding
        for key in borrowed & self.owners.keys():
            self.owners[key].borrowed.add(key)
            lenders[self.owners[key]] = any_hiding
        for region, others in lenders.items():
            region.within |= {other for other in others - {region} if other.hides_objects or region.name in aliases}
            region.regions |= region.within

    def link_buffers(self) -> None:
        """Ties a frame to a plain array that shares its memory."""
        for key, look in self.scan.looks.items():
            for buffer in look.buffers:
                frame, array = self.owners.get(key), self.owners.get(buffer)
                if frame and array and frame is not array:
                    if array in self.grown:
                        array.regions.add(frame)
                    elif frame in self.grown:
                        frame.regions.add(array)
