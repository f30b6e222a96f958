"""Keeps, in Sayso's own folder on the kernel's machine, what runs did to files and the bytes that they replaced."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from contextlib import suppress
from hashlib import sha256
from time import time_ns
from typing import Any, Iterator, NamedTuple, Union

from .file_state import State, Unseen, bytes_of, chunks_of, is_same, paths_inside, real_path, state_of, write_new
from .places import HOME, is_under, notebook_folder

VERSION = 1
#: A larger file is kept only where a hard link will do.
MAX_COPY_BYTES = 256 << 20
MAX_BYTES = 2 << 30
MAX_AGE_NS = 30 * 86_400 * 10**9
MAX_RECORDS = 2000
#: Files of up to this size wait in memory, and then share one file.
SMALL_BYTES = 256 << 10
MAX_WAITING_BYTES = 64 << 20
#: The store is gone through each time that it has grown by this much.
PRUNE_BYTES = 64 << 20
#: When it was made, whose run it was, and some random digits.
RECORD_ID = re.compile(r"([0-9a-f]{16})-([0-9a-f]{12})-[0-9a-f]{8}")

#: The earlier bytes are just those that the run left, or their start.
SAME, START = "same", "start"
#: Otherwise they are in a file of their own with this name, or at this offset in the shared one, or still in memory.
Kept = Union[str, int, bytes, None]


class Entry(NamedTuple):
    before: State
    after: State
    kept: Kept
    #: The run wrote all of what it left.
    is_whole: bool = False
    is_database: bool = False


class Source(NamedTuple):
    path: str
    start: int = 0


#: See `FilePlaces` in file-undo.ts.
places: dict[str, str] = {}


def settle(_: object, request: dict[str, str]) -> None:
    places.clear()
    places.update(request)


def store_folder() -> str:
    """Unless the host names it, it is where the app would have it on this machine."""
    if sys.platform == "win32":
        usual = os.path.join(os.environ.get("LOCALAPPDATA") or os.path.join(HOME, "AppData", "Local"), "sayso", "Data")
    elif sys.platform == "darwin":
        usual = os.path.join(HOME, "Library", "Application Support", "sayso")
    else:
        usual = os.path.join(os.environ.get("XDG_DATA_HOME") or os.path.join(HOME, ".local", "share"), "sayso")
    return os.path.join(places.get("home") or os.environ.get("SAYSO_HOME") or usual, "earlier-files")


def served_folder() -> str:
    """The notebook's own, where the kernel's name for that doesn't show the way up."""
    folder, tail = notebook_folder(), places.get("notebookFolder", "").replace("/", os.sep)
    return real_path(folder[: -len(tail)] if tail and folder.endswith(os.sep + tail) else folder)


def is_served(path: str, served: str) -> bool:
    return path != served and is_under(path, served.rstrip(os.sep))


def author_key(cell_id: str) -> str:
    return sha256(os.fsencode(f"{notebook_folder()}\0{cell_id}")).hexdigest()[:12]


class Record:
    """Of one run. It is `ID.json`, and has its bytes in the folder `ID`."""

    grown = PRUNE_BYTES

    def __init__(self, cell_id: str) -> None:
        self.id = f"{time_ns():016x}-{author_key(cell_id)}-{os.urandom(4).hex()}"
        self.folder = os.path.join(store_folder(), self.id)
        self.size = self.waiting = self.count = 0

    def keep(self, path: str, state: State, by_link: bool, most_copied: int = MAX_COPY_BYTES) -> Kept:
        """Gives nothing for a file that is past a limit, or can't be read, or has no room."""
        if self.size + state.size > MAX_BYTES:
            return None
        try:
            kept = self.take(path, state, by_link, most_copied)
        except OSError:
            return None
        self.size += state.size if kept is not None else 0
        return kept

    def take(self, path: str, state: State, by_link: bool, most_copied: int) -> Kept:
        size = state.size
        if size <= min(SMALL_BYTES, most_copied, MAX_WAITING_BYTES - self.waiting):
            self.waiting += size
            return bytes_of(path, size)
        if size > most_copied and not by_link:
            return None
        self.count += 1
        name = os.path.join(self.made_folder(), str(self.count))
        if by_link and hasattr(os, "link"):
            # No link leads to another disk.
            with suppress(OSError):
                os.link(Unseen(path), Unseen(name))
                return str(self.count)
        # The copy must not take the room that the cell is about to need.
        if size > most_copied or shutil.disk_usage(self.folder).free < 4 * size:
            return None
        write_new(name, chunks_of(path, size))
        # As a link would have, so that both are checked alike.
        os.utime(name, ns=(state.modified, state.modified))
        return str(self.count)

    def made_folder(self) -> str:
        make_private(self.folder)
        return self.folder

    def discard(self, kept: Kept) -> None:
        if type(kept) is str and kept not in (SAME, START):
            with suppress(OSError):
                os.remove(Unseen(os.path.join(self.folder, kept)))

    def save(self, entries: dict[str, Entry], durably: bool = False) -> None:
        """`entries` are by real path."""
        small: list[bytes] = []
        offset, stored, folder = 0, {}, os.path.join(real_path(notebook_folder()), "")
        for path, entry in entries.items():
            kept = entry.kept
            if type(kept) is bytes:
                small.append(kept)
                offset, kept = offset + len(kept), offset
            stored[path[len(folder) :] if path.startswith(folder) else path] = (*entry[:2], kept, *entry[3:])
        if small:
            write_new(os.path.join(self.made_folder(), "small"), small, durably)
        make_private(os.path.dirname(self.folder))
        text = json.dumps({"version": VERSION, "folder": folder, "entries": stored}, separators=(",", ":")).encode()
        write_new(self.folder + ".json", [text], durably)
        Record.grown += self.size + len(text) + (PRUNE_BYTES >> 6)

    def close(self) -> None:
        if self.count:
            # Only if all that it held has been discarded.
            with suppress(OSError):
                os.rmdir(Unseen(self.folder))
        if Record.grown >= PRUNE_BYTES:
            Record.grown = 0
            prune()


def make_private(folder: str) -> None:
    if state_of(folder).kind == "absent":
        make_private(os.path.dirname(folder))
        with suppress(FileExistsError):
            os.mkdir(Unseen(folder), 0o700)


def load(record_id: str) -> dict[str, Entry] | None:
    """By real path. Nothing for a record that has been dropped, or is another machine's."""
    if not RECORD_ID.fullmatch(record_id):
        return None
    try:
        with open(Unseen(os.path.join(store_folder(), record_id + ".json")), "rb") as file:
            stored: dict[str, Any] = json.load(file)
    except (OSError, ValueError):
        return None
    if stored["version"] != VERSION:
        return None
    # A folder that has gone was renamed, with the notebook in it.
    folder = stored["folder"] if state_of(stored["folder"]).kind == "folder" else real_path(notebook_folder())
    return {
        os.path.join(folder, name): Entry(State(*before), State(*after), *rest)
        for name, (before, after, *rest) in stored["entries"].items()
    }


def source_of(record_id: str, kept: Kept, before: State) -> Source | None:
    """Nothing if the bytes have been dropped, or were written to through another link."""
    if kept is None:
        return None
    path = os.path.join(store_folder(), record_id, "small" if type(kept) is int else str(kept))
    found = state_of(path)
    if type(kept) is int:
        return Source(path, kept) if found.kind == "file" and found.size >= kept + before.size else None
    return Source(path) if is_same(found, before) else None


def record_ids() -> list[str]:
    """The newest first."""
    try:
        names = {name.partition(".")[0] for name in os.listdir(Unseen(store_folder()))}
    except OSError:
        return []
    return sorted(filter(RECORD_ID.fullmatch, names), reverse=True)


def earlier_runs(cell_id: str) -> Iterator[dict[str, Entry]]:
    """Of this cell in any kernel, the newest first."""
    key = f"-{author_key(cell_id)}-"
    return (load(record_id) or {} for record_id in record_ids() if key in record_id)


def prune() -> None:
    """The oldest bytes go first. What a run did is remembered for longer, as that tells whose work a file is."""
    room, store = MAX_BYTES, store_folder()
    for index, record_id in enumerate(record_ids()):
        folder = os.path.join(store, record_id)
        with suppress(OSError):
            room -= sum(state_of(path).size for path in paths_inside(folder))
            is_old = time_ns() - int(record_id[:16], 16) > MAX_AGE_NS
            if room < 0 or is_old or index >= MAX_RECORDS:
                shutil.rmtree(folder)
        if index >= MAX_RECORDS:
            with suppress(OSError):
                os.remove(folder + ".json")
