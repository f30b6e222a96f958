"""Puts files back as they were before some runs, where they are still as those runs left them. See file-undo.ts."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import lru_cache
from glob import glob
from typing import Any, NamedTuple

from .disk import open_inodes, plain_stat
from .file_changes import DIGEST_BYTES, MAX_LISTED, summary_of
from .file_state import State, bytes_of, chunks_of, is_same, real_path, state_of, with_digest, write_new
from .file_store import (
    MAX_BYTES,
    SAME,
    START,
    Entry,
    Record,
    Source,
    is_served,
    load,
    served_folder,
    settle,
    source_of,
)
from .places import name_of
from .watch import undisturbed

DATABASE_LOGS = ("-wal", "-journal", ".wal")


class Refusal(Exception):
    """With a key of `WHY_LEFT`."""


class Wanted(NamedTuple):
    """What some runs come to for one path."""

    left: State
    earlier: State
    source: Source | None
    is_database: bool
    #: Something else changed it between two of them, so it goes back only as far as that.
    is_cut_short: bool


def net_of(path: str, entries: list[tuple[str, Entry]]) -> Wanted:
    """`entries` come with their records' ids, the newest first."""
    left = earlier = entries[0][1].after
    source: Source | None = Source(path)
    is_database = any(entry.is_database for _, entry in entries)
    for record_id, entry in entries:
        if not is_same(entry.after, earlier):
            return Wanted(left, earlier, source, is_database, True)
        earlier = entry.before
        source = source if entry.kept in (SAME, START) else source_of(record_id, entry.kept, earlier)
    return Wanted(left, earlier, source, is_database, False)


class Undo:
    def __init__(self) -> None:
        self.record = Record("")
        self.served = served_folder()
        self.real_folder = lru_cache(maxsize=None)(real_path)
        self.wanted: dict[str, Wanted] = {}
        #: What is about to be done, with all that it replaces already kept.
        self.entries: dict[str, Entry] = {}
        self.left: dict[str, str] = {}

    def prepare(self, path: str, wanted: Wanted) -> None:
        left, earlier, source, is_database, is_cut_short = wanted
        # A database's log may hold changes that its file doesn't show.
        is_in_doubt = is_database and earlier.kind == "file" and source is None
        if is_same(left, earlier) and not is_in_doubt:
            if is_cut_short:
                raise Refusal("changed-since")
            return
        now = state_of(path)
        is_open = now.kind == "file" and now.inode in open_inodes()
        is_comparable = any(each.digest and each.size == now.size for each in (left, earlier))
        if now.kind == "file" and is_comparable and not is_open:
            now = with_digest(now, chunks_of(path, now.size))
        if is_same(now, earlier) and not is_in_doubt:
            return
        # A folder on the way may have become a link.
        folder = os.path.dirname(path)
        if not is_served(path, self.served) or self.real_folder(folder) != folder:
            raise Refusal("outside")
        if is_in_doubt:
            raise Refusal("database")
        if not is_same(now, left):
            raise Refusal("changed-since")
        if earlier.kind == "unknown" or (earlier.kind == "file" and source is None):
            raise Refusal("not-kept")
        if is_open or ((is_database or is_database_file(path, now)) and is_database_in_use(path, now)):
            raise Refusal("open")
        kept = self.record.keep(path, now, by_link=True, most_copied=MAX_BYTES) if now.kind == "file" else None
        if now.kind == "file" and kept is None:
            raise Refusal("too-large")
        if now.kind == "file" and not now.digest and now.size <= DIGEST_BYTES:
            now = with_digest(now, chunks_of(path, now.size))
        self.wanted[path], self.entries[path] = wanted, Entry(now, earlier, kept, is_database=is_database)

    def carry_out(self) -> None:
        """What has to go goes first, from the inside out, as a folder may take a file's place or give way to one."""
        paths = sorted(self.entries)
        for work, order in ((self.clear, paths[::-1]), (self.fill, paths)):
            for path in filter(self.entries.__contains__, order):
                try:
                    work(path, self.entries[path])
                except (Refusal, OSError) as error:
                    self.leave(path, str(error) if type(error) is Refusal else "failed", self.entries.pop(path))

    def leave(self, path: str, why: str, states: tuple[Any, ...]) -> None:
        # A folder that others have put files in stays, and is no loss.
        if {states[0].kind, states[1].kind} != {"folder", "absent"}:
            self.left[name_of(path)] = why

    def clear(self, path: str, entry: Entry) -> None:
        if entry.before.kind == "folder":
            os.rmdir(path)
        elif entry.before.kind != "absent" and entry.after.kind in ("absent", "folder"):
            check_still(path, entry.before)
            os.remove(path)

    def fill(self, path: str, entry: Entry) -> None:
        state, source, folder = entry.after, self.wanted[path].source, os.path.dirname(path)
        if state.kind == "absent":
            return
        if real_path(folder) != folder:
            raise Refusal("outside")
        os.makedirs(folder, exist_ok=True)
        if state.kind == "folder":
            os.mkdir(path, state.mode | 0o700)
            return
        part = os.path.join(folder, f".sayso-{os.urandom(8).hex()}.tmp")
        try:
            if state.kind == "link":
                os.symlink(state.digest or "", part)
            elif source:
                write_checked(part, source, state)
            check_still(path, entry.before if entry.before.kind != "folder" else State("absent"))
            os.replace(part, path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(part)


def check_still(path: str, state: State) -> None:
    if not is_same(state_of(path), state):
        raise Refusal("changed-since")


def write_checked(path: str, source: Source, state: State) -> None:
    write_new(path, chunks_of(source.path, state.size, source.start))
    if state.digest and with_digest(state, chunks_of(path, state.size)) != state:
        raise Refusal("not-kept")
    # Some disks have no modes.
    with suppress(PermissionError):
        os.chmod(path, state.mode)
    os.utime(path, ns=(state.modified, state.modified))


def is_database_file(path: str, now: State) -> bool:
    start = bytes_of(path, 16) if now.kind == "file" and now.size >= 512 else b""
    return start == b"SQLite format 3\0" or start[8:12] == b"DUCK"


def is_database_in_use(path: str, now: State) -> bool:
    """Only Linux tells which files other programs have open. Elsewhere any database that is there may be."""
    if any(state_of(path + ending).kind != "absent" for ending in DATABASE_LOGS):
        return True
    if now.kind != "file" or sys.platform != "linux":
        return now.kind == "file"
    own = plain_stat(path)
    for handle in glob("/proc/[0-9]*/fd/*"):
        with suppress(OSError):
            # To ask about every file would wait on disks that are away.
            has_its_name = os.path.basename(os.readlink(handle)) == os.path.basename(path)
            if has_its_name and os.path.samestat(plain_stat(handle), own):
                return True
    return False


def put_back(values: object, request: dict[str, Any]) -> dict[str, Any]:
    with undisturbed():
        settle(values, request["places"])
        open_inodes.cache_clear()
        undo = Undo()
        by_path: dict[str, list[tuple[str, Entry]]] = {}
        for record in request["records"][::-1]:
            entries = load(record["id"])
            undo.left.update(dict.fromkeys(record["paths"] if entries is None else (), "not-kept"))
            for path, entry in (entries or {}).items():
                by_path.setdefault(path, []).append((record["id"], entry))
        for path, each in by_path.items():
            wanted = net_of(path, each)
            try:
                undo.prepare(path, wanted)
            except (Refusal, OSError) as error:
                undo.leave(path, str(error) if type(error) is Refusal else "failed", wanted)
        try:
            if undo.entries:
                undo.record.save(undo.entries, durably=True)
        except OSError:
            # Nothing is replaced that couldn't be had again.
            for path in list(undo.entries):
                undo.leave(path, "failed", undo.entries.pop(path))
        undo.carry_out()
        undo.record.close()
        left = [{"path": path, "why": why} for path, why in sorted(undo.left.items())]
        done = summary_of(undo.record.id, undo.entries, {path: path for path in undo.entries})
        return {
            **(done if undo.entries else {"files": []}),
            "left": left[:MAX_LISTED],
            **({"moreLeft": len(left) - MAX_LISTED} if len(left) > MAX_LISTED else {}),
        }
