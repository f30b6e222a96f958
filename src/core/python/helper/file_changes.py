"""Finds which files one run created, changed or deleted, and keeps their earlier bytes just before it does."""

from __future__ import annotations

import os
from contextlib import suppress
from itertools import islice
from threading import RLock
from typing import Any, Container, Iterable, Iterator

from .disk import open_inodes
from .file_state import (
    NOTHING,
    UNKNOWN,
    State,
    bytes_of,
    chunks_of,
    is_same,
    paths_inside,
    real_path,
    state_of,
    with_digest,
)
from .file_store import (
    MAX_COPY_BYTES,
    SAME,
    START,
    Entry,
    Kept,
    Record,
    earlier_runs,
    is_served,
    served_folder,
    source_of,
)
from .places import is_under, is_users, name_of, notebook_folder

# What may be about to happen to a path. `MAYBE` is for one that unknown code is given, and `LIKELY` for one that is
# opened for reading and writing, or lies in a folder that is written to. `IN_USE` is for one that is open already.
OVERWRITE, APPEND, REMOVE, REMOVE_ALL, MOVE, LIKELY, MAYBE, IN_USE, DATABASE = range(9)
#: These are about a link itself, and not what it leads to.
UNNAMING = REMOVE, REMOVE_ALL, MOVE
#: How many bytes one run may copy for each.
ROOM = {**dict.fromkeys((OVERWRITE, *UNNAMING), 512 << 20), APPEND: 64 << 20, LIKELY: 64 << 20, MAYBE: 1 << 20}
#: A file that still has these last bytes in their place has only been added to.
END_BYTES = 256 << 10
#: So much of what a run left is read, to know it again by its bytes. The rest is known by its size and time.
DIGEST_BYTES = 16 << 20
MAX_DIGESTS = 500
MAX_INSIDE = {MAYBE: 200}
MAX_PATHS = 100_000
MAX_RUNS_SEARCHED = 20
MAX_LISTED = 200
MAX_NAMED = 5

#: All that `tempfile` has made in this kernel, and is still there.
temporary: set[str] = set()


def lies_in(path: str, places: Container[str]) -> bool:
    while path and path not in places:
        path = path.rpartition(os.sep)[0]
    return bool(path)


class Noted:
    kept: Kept = None
    is_linked = is_replaced = is_patched = is_in_use = is_database = False
    #: The last bytes that it had, if it may only be added to.
    end: bytes | None = None

    def __init__(self, given: str, before: State) -> None:
        self.given, self.before = given, before

    def starts(self, path: str, now: State) -> bool:
        """Whether the file still begins with its earlier bytes."""
        end = self.kept if type(self.kept) is bytes else None if self.is_patched else self.end
        if end is None or self.is_replaced or now.kind != "file" or now.size < self.before.size:
            return False
        try:
            return bytes_of(path, len(end), self.before.size - len(end)) == end
        except OSError:
            return False


class FileChanges:
    def __init__(self, cell_id: str) -> None:
        self.cell_id = cell_id
        #: By real path.
        self.noted: dict[str, Noted] = {}
        #: Whatever is below one of these, and has not been noted, is new.
        self.accounted: set[str] = set()
        self.real_folders: dict[str, str] = {}
        self.room = dict(ROOM)
        self.process, self.turns = os.getpid(), RLock()
        self.made_record: Record | None = None
        self.digest_room = DIGEST_BYTES
        #: From now on, how a path is tells nothing of how it was.
        self.is_over = False

    @property
    def record(self) -> Record:
        self.made_record = self.made_record or Record(self.cell_id)
        return self.made_record

    def expect(self, given: str, how: int) -> State | None:
        """Gives how the path is now, if it has looked."""
        # A forked child has a copy of all this, which nothing will ever ask.
        if os.getpid() != self.process or self.is_over or (temporary and lies_in(given, temporary)):
            return None
        with self.turns:
            return self.note(given, self.locate(given), how)

    def locate(self, given: str) -> str:
        folder, _, name = given.rpartition(os.sep)
        if folder not in self.real_folders:
            self.real_folders[folder] = os.path.join(real_path(folder + os.sep), "")
        return self.real_folders[folder] + name

    def note(self, given: str, path: str, how: int, by_link: bool = False) -> State:
        now = state_of(path)
        if now.kind == "link" and how not in UNNAMING:
            path = real_path(path)
            now = state_of(path)
        noted = self.noted.get(path)
        if noted is None:
            is_new = now is NOTHING or lies_in(path, self.accounted)
            noted = self.noted[path] = Noted(given, NOTHING if is_new else now)
        noted.is_in_use |= how == IN_USE
        noted.is_database |= how == DATABASE
        if noted.before.kind != "folder":
            self.accounted.add(path)
        if noted.before.kind == "file" and how in ROOM:
            self.keep(noted, path, now, how, by_link or how in (REMOVE, REMOVE_ALL))
            noted.is_patched |= how == LIKELY
            noted.is_replaced |= how == OVERWRITE or how in UNNAMING
        elif now.kind == "folder" and path not in self.accounted and how in ROOM:
            self.note_inside(given, path, how)
        return now

    def note_inside(self, given: str, folder: str, how: int) -> None:
        if how not in UNNAMING and is_under(notebook_folder(), folder):
            return
        with suppress(OSError):
            for path in paths_inside(folder):
                # Only an empty folder can be removed by itself.
                if how == REMOVE or len(self.noted) >= MAX_INSIDE.get(how, MAX_PATHS):
                    return
                self.note(given + path[len(folder) :], path, LIKELY if how == OVERWRITE else how, how == MOVE)
            self.accounted.add(folder)

    def keep(self, noted: Noted, path: str, now: State, how: int, by_link: bool) -> None:
        """A link is enough for a file that loses its name. One that is written to needs a copy."""
        before = noted.before
        is_untouched = is_same(now, before)
        if how == APPEND and before.size > END_BYTES and not noted.is_linked:
            if is_untouched:
                with suppress(OSError):
                    noted.end = bytes_of(path, END_BYTES, before.size - END_BYTES)
            return
        if noted.kept is not None and (by_link or not noted.is_linked):
            return
        if not (is_untouched or noted.starts(path, now)) or (how in (LIKELY, MAYBE) and self.may_be_locked(noted)):
            return
        most = min(MAX_COPY_BYTES, self.room[how])
        by_link = is_untouched and (by_link or (how == MOVE and before.size > most))
        kept = self.record.keep(path, before, by_link, most)
        if kept is None:
            return
        self.record.discard(noted.kept)
        noted.kept = kept
        noted.is_linked = type(kept) is str and state_of(os.path.join(self.record.folder, kept)).inode == now.inode
        self.room[how] -= 0 if noted.is_linked else before.size

    def may_be_locked(self, noted: Noted) -> bool:
        """To close a second handle on a file would drop the locks that a database holds through the first."""
        return noted.is_database or noted.before.inode in open_inodes()

    def finish(self, written: Iterable[str], databases: Iterable[str]) -> dict[str, Any] | None:
        """`written` may have paths that came to light too late. `databases` have changed, if only in their logs."""
        with self.turns:
            known = {noted.given for noted in self.noted.values()}
            for given in written:
                if given not in known and not lies_in(given, temporary):
                    path = self.locate(given)
                    self.noted.setdefault(path, Noted(given, NOTHING if lies_in(path, self.accounted) else UNKNOWN))
            outcome = self.conclude({real_path(path) for path in databases}) if self.noted else None
            # Lets go of the bytes in memory.
            self.noted = {}
            return outcome

    def conclude(self, databases: set[str]) -> dict[str, Any] | None:
        entries: dict[str, Entry] = {}
        for path, noted, after in self.outcomes():
            entry = self.entry_for(path, noted, after, path in databases)
            if entry is not None:
                entries[path] = entry
        served = served_folder() if entries else ""
        for path, noted in self.noted.items():
            entry = entries.get(path)
            if noted.kept is not None and not (entry and entry.kept is noted.kept and is_served(path, served)):
                self.record.discard(noted.kept)
                if entry and entry.kept is noted.kept:
                    entries[path] = entry._replace(kept=None)
        losing = self.losing_work(entries)
        if entries:
            # Without its record, a run can't be taken back, and Undo says so.
            with suppress(OSError):
                self.record.save(entries)
        if self.made_record:
            self.record.close()
        changed = {path: entry for path, entry in entries.items() if entry.kept != SAME}
        names = {path: self.noted[path].given for path in changed}
        return summary_of(self.record.id, changed, names, losing) if entries else None

    def outcomes(self) -> Iterator[tuple[str, Noted, State]]:
        """With all that has come to lie in the folders which were new, or were gone through."""
        waiting = list(self.noted)
        for path in waiting:
            noted, after = self.noted[path], state_of(path)
            yield path, noted, after
            if after.kind == "folder" and path in self.accounted:
                with suppress(OSError):
                    for inner in paths_inside(path):
                        is_new = inner not in self.noted and inner not in temporary and is_users(inner)
                        if is_new and len(waiting) < MAX_PATHS:
                            self.noted[inner] = Noted(noted.given + inner[len(path) :], NOTHING)
                            self.accounted.add(inner)
                            waiting.append(inner)

    def entry_for(self, path: str, noted: Noted, after: State, has_log: bool) -> Entry | None:
        before, kept = noted.before, noted.kept
        is_as_it_was = is_same(before, after) and not has_log
        # A second write within one tick of the clock leaves the time as it was.
        if (is_as_it_was and not (noted.is_replaced and type(kept) is bytes)) or after.kind == "unknown":
            return None
        if before.kind == "unknown" and after.kind != "file":
            return None
        if type(kept) is bytes:
            before = with_digest(before, [kept])
        elif kept is not None:
            source = source_of(self.record.id, kept, before)
            kept = kept if source else None
            if source and (before.size == after.size or before.size <= self.digest_room):
                before = with_digest(before, chunks_of(source.path, before.size))
        if after.kind == "file" and not noted.is_database:
            if before.digest and before.size == after.size:
                after = with_digest(after, chunks_of(path, after.size))
            elif after.size <= self.digest_room and after.inode not in open_inodes():
                self.digest_room -= after.size + DIGEST_BYTES // MAX_DIGESTS
                after = with_digest(after, chunks_of(path, after.size))
        if is_same(before, after) and not has_log:
            return None if is_as_it_was else Entry(before, after, SAME, noted.is_replaced)
        if noted.starts(path, after):
            return Entry(before, after, START)
        is_whole = before.kind == "absent" or noted.is_replaced or not (noted.is_in_use or noted.is_database)
        return Entry(before, after, kept, is_whole, noted.is_database)

    def losing_work(self, entries: dict[str, Entry]) -> set[str]:
        """What was only moved is not lost, nor is what this cell wrote in an earlier run."""
        losing = {
            path: entry.before
            for path, entry in entries.items()
            if entry.is_whole and entry.before.size
            if entry.kept != SAME
        }
        if losing:
            left = {(after.size, after.modified): after for _, after, *_ in entries.values()}
            losing = {
                path: before
                for path, before in losing.items()
                if not is_same(before, left.get((before.size, before.modified), NOTHING))
            }
        for run in islice(earlier_runs(self.cell_id), MAX_RUNS_SEARCHED) if losing else ():
            for path in losing.keys() & run.keys():
                if run[path].is_whole and is_same(run[path].after, losing[path]):
                    del losing[path]
            if not losing:
                break
        return set(losing)


def summary_of(
    record_id: str, entries: dict[str, Entry], names: dict[str, str], losing: Container[str] = ()
) -> dict[str, Any]:
    """See `FilesChanged` in file-undo.ts. Folders go unmentioned."""
    changes = {}
    for path, entry in entries.items():
        was, now = (state.kind not in ("absent", "folder") for state in entry[:2])
        if was or now:
            changes[path] = "changed" if was and now else "deleted" if was else "created"
    listed = sorted(changes, key=lambda path: (path not in losing, path))[:MAX_LISTED]
    files = [
        {"path": name_of(names[path]), "change": changes[path], **({"losesWork": True} if path in losing else {})}
        for path in listed
    ]
    return {
        "files": files,
        **({"moreFiles": len(changes) - len(files)} if len(changes) > len(files) else {}),
        "fileRecord": {"id": record_id, "paths": [each["path"] for each in files[:MAX_NAMED]]},
    }
