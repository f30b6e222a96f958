"""Keeps the books on all that cells have used on disk, and tells what has changed there."""

from __future__ import annotations

import os
from functools import lru_cache
from time import monotonic
from typing import Any, Callable, Iterable, Iterator

from .disk import Batch, Content, Presence, is_folder, open_inodes, real_folder, signature_of
from .heap import Message
from .modules import Modules
from .places import name_of

#: How much is read right after a cell, so that a file which is written again at once can be compared.
PROMPT_BYTES = 4 << 20
#: How long one round of chores may keep a cell waiting.
CHORE_SECONDS = 0.01


class Ledger:
    def __init__(self) -> None:
        self.entries: dict[tuple[str, str], Presence] = {}
        #: By cell id, all that its last run read or wrote, and then some of what earlier ones did.
        self.by_cell: dict[str, list[Presence]] = {}
        self.modules = Modules(self.content_of)
        self.told: dict[Presence, tuple[str, list[Message]]] = {}
        #: What the host is watching for each.
        self.told_places: dict[Presence, list[Message]] = {}
        self.chores: list[Iterator[None]] = []

    def entry(self, fresh: Any) -> Any:
        entry = self.entries.setdefault((fresh.kind, fresh.name), fresh)
        entry.look()
        return entry

    def content_of(self, path: str, is_database: bool = False) -> Content:
        content: Content = self.entries.setdefault(("file", name_of(path)), Content(name_of(path)))  # type: ignore[assignment]
        content.is_database = content.is_database or is_database
        content.look()
        return content

    def plan_chores(self, entries: Iterable[Presence]) -> None:
        room = PROMPT_BYTES
        for entry in entries:
            size = entry.size() if isinstance(entry, Content) else None
            if size is not None and size <= room:
                room -= size + (PROMPT_BYTES >> 5)
                list(entry.chores())
            elif size is not None or isinstance(entry, Batch):
                self.chores.append(entry.chores())

    def live(self) -> set[Presence]:
        return {entry for entries in self.by_cell.values() for entry in entries}

    def check(self, request: Message) -> Message:
        """Looks at all that cells have read or written, but for batches unless it is to be `thorough`."""
        open_inodes.cache_clear()
        live = self.live()
        for entry in live:
            if request["thorough"] or not isinstance(entry, Batch):
                entry.look()
        if request["thorough"]:
            self.told_places.clear()
        places = self.new_places(live) if request["thorough"] else None
        return {**self.news(live), "places": places, "replacedPackages": self.modules.replaced_packages()}

    def do_chores(self) -> Message:
        open_inodes.cache_clear()
        end = monotonic() + CHORE_SECONDS
        while self.chores and monotonic() < end:
            if next(self.chores[0], self) is self:
                self.chores.pop(0)
        return self.news(self.live() if not self.chores else ())

    def news(self, entries: Iterable[Presence]) -> Message:
        changed = []
        for entry in entries:
            state = entry.version, entry.sightings()
            if self.told.get(entry) != state:
                self.told[entry] = state
                changed.append({**entry.describe(), "sightings": state[1]})
        return {"changed": changed, "hasChores": bool(self.chores)}

    def new_places(self, entries: Iterable[Presence]) -> list[Message]:
        real_folder.cache_clear()
        is_there = lru_cache(maxsize=None)(lambda folder: is_folder(signature_of(folder)))
        new = []
        for entry in entries:
            places = list(places_of(entry, is_there))
            if self.told_places.get(entry) != places:
                self.told_places[entry] = places
                new += places
        return new


def places_of(entry: Presence, is_there: Callable[[str], bool]) -> Iterator[Message]:
    """A folder that isn't there yet is watched for from the nearest one that is."""
    for folder, name in entry.watched():
        while not is_there(folder) and os.path.dirname(folder) != folder:
            folder, name = os.path.split(folder)
        yield {"folder": folder, "entry": name, "kind": entry.kind, "name": entry.name}
