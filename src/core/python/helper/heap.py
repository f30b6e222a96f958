"""Finds which regions a cell changed, and makes new ones of the objects that it made."""

from __future__ import annotations

import sys
from collections import deque
from typing import Any, Callable, Dict

from .look import FRAMES, LOOKS, PASSES, WRITES, WRITES_DEEP, Trait, library
from .namespace import TRIFLE_BYTES, Binding, Namespace
from .peek import is_atom, is_local, library_of, split
from .regions import Claims, Region, link_databases, link_threads, regions_of
from .scan import Scan
from .sql import tables_if_query
from .unread import Doubt, Unread

Message = Dict[str, Any]
MAX_OWNERS = 500_000


class Heap:
    def __init__(self, names: Namespace) -> None:
        self.names = names
        #: By id. An entry can outlive its object, so it is believed only where a cell can reach that region.
        self.owners: dict[int, Region] = {}
        self.max_owners = MAX_OWNERS
        # Of the cell that is running: the ids of the values that it reads, their regions, and how they looked.
        self.read: list[Binding] = []
        self.roots: dict[str, int] = {}
        self.reached: set[Region] = set()
        self.scan = Scan({})
        #: What its syntax says that it changes, and what it leaves in doubt, of that which the scan can't see.
        self.suspects: set[int] = set()
        self.unread: Unread | None = None
        #: Of the cell that has run: what gives each object that it may have changed, unless some are out of sight.
        self.changed: list[Callable[[], object]] | None = None

    def before(self, read: list[str], unseen: list[str], outside: dict[int, Trait]) -> None:
        names = self.names
        self.read = [names.bound[name] for name in read]
        self.reached = regions_of(self.read)
        self.roots = {name: id(names.values[name]) for name in read if name not in unseen}
        self.scan, self.unread = Scan(outside), None
        self.scan.add(names.values[name] for name in self.roots)
        self.adopt_strays()

    def adopt_strays(self) -> None:
        """An object that no cell was seen to make goes to the region of the one that holds it."""
        pending = [(key, next(iter(self.names.bound[name].regions), None)) for name, key in self.roots.items()]
        seen = set()
        while pending:
            key, region = pending.pop()
            look = self.scan.looks.get(key)
            if look is None or key in seen:
                continue
            seen.add(key)
            if not look.fixed:
                if self.owners.get(key) in self.reached:
                    region = self.owners[key]
                elif region is not None:
                    self.owners[key] = region
            pending += [(link, region) for link in look.links]

    def expect(self, request: Message) -> None:
        """Follows `before` for a cell."""
        scan, uses = self.scan, dict(request["inputUses"])
        self.suspects = scan.suspects((key, uses.get(name, LOOKS)) for name, key in self.roots.items())
        if not any(look.sampled or look.hides for look in scan.looks.values()):
            return
        doubts = [Doubt(**doubt) for doubt in request["doubts"]]
        if any(is_local(each) for each in request["libraries"]):
            # The syntax doesn't show what the user's own modules do, even to a frame.
            doubts += [Doubt(name, FRAMES) for name, use in uses.items() if use >= PASSES]
        used = (key for name, key in self.roots.items() if name in uses)
        self.unread = Unread(scan, self.suspects)
        self.unread.watch(used, [(self.roots[doubt.name], doubt) for doubt in doubts if doubt.name in self.roots])

    def after(
        self, request: Message, written: list[str], changed: set[Region], outside: dict[int, Trait], workers: list[Any]
    ) -> Message:
        """`changed` has the regions that are known to have changed, and `workers` the threads that it left at work."""
        values = self.names.values
        earlier, self.scan = self.scan, Scan({})
        unread, self.unread = self.unread, None
        read, self.read = self.read, []
        earlier.outside = outside
        scan, differing = earlier.again()
        old = set(scan.looks)
        scan.follow(deque(scan.looks[key] for key in differing))
        scan.add(values[name] for name in written)

        # What lay in the unread part of a big container may come to light now.
        hiding = {region for region in self.reached if region.hides}
        known = {key: self.owners.get(key) for key in (scan.looks if hiding else old) if not scan.looks[key].fixed}
        owners = {key: region for key, region in known.items() if region is not None and region in self.reached}
        borrowed = set()
        if hiding or any(look.sampled or look.hides for look in scan.looks.values()):
            borrowed = scan.held_elsewhere(scan.looks.keys() - old, map(id, self.names.held()))
        differing_unread = unread.changed(values, old | borrowed) if unread else set()

        uses = dict(request["uses"])
        own_uses = [(id(values[name]), uses[name]) for name in written if name in uses]
        differing |= (differing_unread | self.suspects | scan.suspects(own_uses)) & old
        differing.update(key for key, use in own_uses if use >= WRITES and key not in old)

        # These databases don't show whether they were written to. A write to one may be a write to any that a cell has.
        databases = {region for region in self.reached if "database" in region.traits}
        if request["changesDatabases"] or any("database" in scan.looks[key].traits for key in differing & old):
            changed = changed | databases

        # To start a thread, or to wait for one, is to change whatever that can reach.
        used = regions_of(binding for binding in read if uses.get(binding.name, LOOKS) >= PASSES)
        at_stake = self.reached if workers else regions_of(region for region in used if "thread" in region.traits)
        changed = changed | {region for region in at_stake if region.is_data()}

        by_region: dict[Region, list[int]] = {region: [] for region in changed}
        for key in differing & owners.keys():
            by_region.setdefault(owners[key], []).append(key)
        for region, keys in list(by_region.items()):
            is_deep = region.hides and (WRITES_DEEP in uses.values() or not differing_unread.isdisjoint(keys))
            is_shared = region.hides or not region.borrowed.isdisjoint(keys)
            for other in (region.within if is_shared else set()) | (regions_of([region]) if is_deep else set()):
                by_region.setdefault(other, [])

        in_part = {key for key in old if scan.looks[key].sampled and owners.get(key) in by_region}
        is_in_sight = all(keys and not region.hides for region, keys in by_region.items())
        self.changed = [scan.looks[key].ref for key in differing & old | in_part] if is_in_sight else None

        claims = Claims(scan, owners)
        made = [region for region in (self.bind(name, claims) for name in written) if region is not None]
        for region, keys in by_region.items():
            claims.for_region(region, keys)
        claims.link_buffers()
        claims.link_borrowed(borrowed, hiding, request["aliases"])
        link_databases(made, databases)
        if workers:
            link_threads({owners.get(id(each)) for each in workers}, {*made, *by_region})
        for region in claims.grown:
            if region.hides:
                # Anything that the cell read may have gone into the part that can't be seen.
                region.regions |= self.reached - {region}
        if any(region.size > TRIFLE_BYTES for region in by_region):
            self.names.recount()
        self.owners.update(owners)
        self.forget_dead_owners()

        survivors = self.names.bound_again - {region.name for region in made if region.within}
        bindings = (self.names.bound[name] for name in written)
        return {
            "bound": [{**each.report(), "name": each.name, "keepable": each.is_keepable()} for each in bindings],
            "made": [{**each.report(), "name": each.name, "survived": each.name in survivors} for each in made],
            "changed": [region.report() for region in by_region],
        }

    def bind(self, name: str, claims: Claims) -> Region | None:
        value = self.names.values[name]
        binding = self.names.bound[name] = Binding(name, value)
        if is_atom(value):
            binding.digest, binding.size = split([value])[0], sys.getsizeof(value)
            binding.traits.update(("table", name) for name in tables_if_query(value))
            return None
        if id(value) in claims.scan.outside:
            binding.digest = id(value)
            binding.traits.add(library(library_of(value)))
        return claims.for_name(binding, name, id(value))

    def forget_dead_owners(self) -> None:
        if len(self.owners) > self.max_owners:
            alive = regions_of([*self.names.bound.values(), *(binding for binding, _ in self.names.kept.values())])
            self.owners = {key: region for key, region in self.owners.items() if region in alive}
            self.max_owners = max(MAX_OWNERS, 2 * len(self.owners))
