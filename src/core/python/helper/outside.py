"""Works out what a cell has read and written outside the kernel, from what its `Access` heard."""

from __future__ import annotations

import os
import sys
from glob import escape, glob
from importlib.machinery import FileFinder
from itertools import islice
from types import ModuleType
from typing import Iterable, Iterator

from . import listening
from .access import MAX_INSIDE, MAX_SINGLES, Access, files_below, text_of, texts_among
from .disk import (
    ABSENT,
    Batch,
    Content,
    Listing,
    Presence,
    is_file,
    is_folder,
    open_inodes,
    presence_of,
    signature_of,
)
from .file_changes import DATABASE, IN_USE, temporary
from .heap import Message
from .ledger import Ledger
from .peek import is_a, is_local
from .places import is_always_there, is_under, is_users, name_of, notebook_folder, path_of
from .threads import follow_late_reads, late_reads

#: So much of what only a cell's earlier runs used is still watched, since Undo can bring those runs back.
MAX_EARLIER = 200


def packages_in(request: Message) -> list[str]:
    return [*request["libraries"], *(path.partition(".")[0] for path in request["modules"])]


class Outside(Ledger):
    def __init__(self) -> None:
        super().__init__()
        #: The files that cells have opened for writing and not closed, such as a log.
        self.held: set[Content] = set()
        #: Of the cell that is running: its databases and the held files, each with the version that it found.
        self.found: dict[Content, str] = {}
        self.access = Access("")
        listening.install()

    def before(self, request: Message, values: list[object], databases: Iterable[str]) -> None:
        """`values` are those that the cell reads, and `databases` the files that their connections are to."""
        open_inodes.cache_clear()
        if request["modules"]:
            # Python remembers what a folder held for as long as its time is the same.
            invalidate_caches_under(notebook_folder())
        reached = [self.content_of(path, is_database=True) for path in databases]
        for file in self.held:
            file.look()
        self.found = {file: file.version for file in [*self.held, *reached]}
        self.access = listening.begin(request["cellId"])
        follow_late_reads(request["cellId"])
        for file in self.found:
            self.access.changes.expect(path_of(file.name), DATABASE if file.is_database else IN_USE)
        self.access.databases.update((path_of(file.name), file.signature[0]) for file in reached)
        for command in request["commands"]:
            self.access.commands(command)
        if self.may_open_unseen(request):
            self.access.mentions([*request["texts"], *texts_among(values)])

    def may_open_unseen(self, request: Message) -> bool:
        strangers = request["strangers"]
        # A pool imports it only as it starts, which is too late to keep a file's earlier bytes.
        starts_processes = request["runsCommands"] or "multiprocessing" in strangers
        return starts_processes or any(name in sys.modules and not is_local(name) for name in strangers)

    def stop(self, request: Message, values: dict[str, object]) -> None:
        """Has to come before the helper looks at anything, or that would count as the cell's doing."""
        if self.may_open_unseen(request):
            self.hand_late([*request["texts"], *texts_among(map(values.get, request["binds"] + request["replaces"]))])
        # The entries that `scandir` gives can't be followed.
        for folder in list(self.access.listed) if request["sizesFiles"] else ():
            for path in glob(os.path.join(escape(folder), "*")):
                self.access.reads(path)
        listening.end()
        follow_late_reads(None)

    def after(self, request: Message, bound: dict[str, object], only_connects: bool, changed: set[str]) -> Message:
        """`changed` are the user's own modules whose data the cell changed."""
        seen = self.access
        open_inodes.cache_clear()
        writes = self.find_writes()
        reads = self.find_reads(request, writes, only_connects)

        imported = self.modules.take_in(seen.read_by_modules, seen.loaded)
        self.modules.note_packages(packages_in(request))
        reads.update(self.modules.files_of([*request["modules"], *imported]).items())
        for missing in {path.partition(".")[0] for path in request["modules"]} - sys.modules.keys():
            for entry in (self.entry(Presence(name_of(os.path.abspath(name)))) for name in (missing, missing + ".py")):
                reads[entry] = entry.version

        used = {*reads, *writes}
        earlier = (each for each in self.by_cell.get(request["cellId"], ()) if type(each) is not Batch)
        entries = list(used)
        self.by_cell[request["cellId"]] = [
            *entries,
            *islice((each for each in earlier if each not in used), MAX_EARLIER),
        ]
        self.plan_chores(entries)
        return {
            "reads": [{**entry.describe(), "version": version} for entry, version in reads.items()],
            "writes": [{**entry.describe(), "how": how} for entry, how in writes.items()],
            "effects": self.effects_of(writes),
            "changes": self.changes_to_files(writes),
            "names": sorted(seen.names),
            "readsWidget": seen.has_read_widget,
            "hasLateReads": bool(late_reads),
            "keptByModules": self.kept_by_modules(reads, changed),
            "ownModules": self.files_behind(request["imports"], request["stars"], bound),
            "folder": notebook_folder().replace(os.sep, "/") if entries else None,
            "news": self.news(entries),
            "places": self.new_places(entries),
        }

    def hand_late(self, texts: list[object]) -> None:
        """For paths that came to light only now, whose earlier state is known by their times alone."""
        seen = self.access
        early = set(seen.handed)
        seen.changes.is_over = True
        seen.mentions(texts)
        for path in seen.handed.keys() - early:
            known = self.entries.get(("file", name_of(path)))
            if known is not None or seen.has_changed_since_start(seen.handed[path]):
                seen.handed[path] = known.signature[0] if known else None

    def find_writes(self) -> dict[Presence, str]:
        """Each with how: "replaced" whole, "continued" from what was there, or "added" to in passing."""
        seen = self.access
        for path, then in list(seen.handed.items()):
            now = signature_of(path)
            if is_folder(now):
                inside = islice(files_below(path), MAX_INSIDE)
                made = [each for each in inside if each not in seen.handed and each not in seen.read]
                seen.written.update(
                    (each, "replaced") for each in made if seen.has_changed_since_start(signature_of(each))
                )
            elif now != then and path not in seen.databases and path not in seen.written:
                seen.written[path] = "replaced"
                seen.found.update([path] if then else [])
        # What came and went within the cell has left nothing.
        for path in [path for path in seen.written if path not in seen.found and signature_of(path) is None]:
            del seen.written[path]
            seen.read.pop(path, None)

        writes: dict[Presence, str] = {}
        for path, how in list(seen.written.items())[:MAX_SINGLES]:
            writes[self.entry(Presence(name_of(path)))] = "replaced"
            if not is_folder(signature_of(path)):
                file = self.content_of(path)
                writes[file] = how
                self.held.update([file] if file.is_open() else [])
        for path, then in seen.databases.items():
            file = self.content_of(path, is_database=True)
            has_changed = file.version != self.found[file] if file in self.found else file.signature != (then,)
            if has_changed:
                writes.setdefault(file, "continued")
        for file in list(self.held):
            file.look()
            if file.version != self.found.get(file, file.version) and not file.is_database:
                writes.setdefault(file, "added")
            if not file.is_open():
                self.held.discard(file)
        return writes

    def find_reads(
        self, request: Message, writes: dict[Presence, str], only_connects: bool
    ) -> dict[Presence, str | None]:
        """Each with the version that was read. There is none where the file changed meanwhile."""
        seen = self.access
        reads: dict[Presence, str | None] = {}
        handed = {path: then for path, then in seen.handed.items() if path not in seen.written}
        for path, then in {**handed, **seen.read}.items():
            if is_folder(then) or path in seen.databases or (then is None and path in seen.written):
                continue
            if then is None and not any(is_under(path, each) for each in seen.temporary):
                seen.tested[path] = None
            elif is_file(then):
                file = self.content_of(path)
                reads[file] = file.version_at(then)
                self.held.update([file] if path in handed and file.is_open() else [])
        # A cell that only connects, or only writes, has read nothing.
        is_reading = seen.has_queried or request["readsSql"] or not (only_connects or request["queries"])
        for path in seen.databases if is_reading else ():
            file = self.content_of(path, is_database=True)
            reads[file] = file.version
        read = {path_of(entry.name) for entry in reads}
        for path in seen.tested.keys() - seen.written.keys() - seen.databases.keys() - read:
            if not is_always_there(path):
                entry = self.entry(Presence(name_of(path)))
                reads[entry] = entry.version if path in seen.polled else presence_of(seen.tested[path])
        changed_here = {os.path.dirname(path) for path in [*seen.written, *seen.databases, *seen.temporary]}
        for path, by_pattern in seen.listed.items():
            if not any(is_under(path, each) for each in seen.written):
                listing = self.entry(Listing(name_of(path), tuple(sorted(seen.patterns)) if by_pattern else ()))
                is_known = path in seen.entries and path not in changed_here and path not in seen.polled
                reads[listing] = listing.version_of(seen.entries[path]) if is_known else listing.version
        if seen.more:
            earlier = self.entries.get(("files", request["cellId"]))
            if isinstance(earlier, Batch):
                self.told.pop(earlier, None)
                self.told_places.pop(earlier, None)
                self.chores.append(earlier.let_go())
            batch = Batch(request["cellId"], self.further(seen), seen.began_ns)
            self.entries["files", request["cellId"]] = batch
            reads[batch] = batch.version
        return reads

    def further(self, seen: Access) -> Iterator[str]:
        for folder, given in seen.more:
            paths = (os.path.normpath(os.path.join(folder, text)) for text in filter(None, map(text_of, given)))
            yield from (path for path in paths if is_users(path) and path not in seen.written)

    def effects_of(self, writes: dict[Presence, str]) -> list[Message]:
        seen = self.access
        effects: list[Message] = [{"kind": kind} for kind in sorted(seen.effects)]
        for entry in writes:
            path = path_of(entry.name)
            # A path goes with its file, and a folder that is only made does no harm a second time.
            if entry.kind == "path" or any(is_under(path, each) for each in seen.temporary):
                continue
            is_database = isinstance(entry, Content) and entry.is_database
            kind = "deleted" if entry.version == ABSENT else "database" if is_database else "wrote"
            effects.append({"kind": kind, "path": entry.name})
        return effects

    def changes_to_files(self, writes: dict[Presence, str]) -> Message | None:
        seen = self.access
        databases = [path_of(each.name) for each in writes if isinstance(each, Content) and each.is_database]
        changes = seen.changes.finish(seen.written, databases)
        temporary.difference_update(path for path in seen.temporary if signature_of(path) is None)
        return changes

    def kept_by_modules(self, reads: dict[Presence, str | None], changed: set[str]) -> list[Message]:
        """A module that may keep what it has read rests on that file from now on."""
        kept = []
        for path, name in self.access.readers.items():
            file, module = self.entries.get(("file", name_of(path))), self.modules.loaded.get(name or "")
            if not (name and module and isinstance(file, Content)):
                continue
            if file in reads and file not in module.files and (name in changed or self.modules.keeps_things(name)):
                module.files[file] = reads[file]
                kept.append({**file.describe(), "module": module.source})
        return kept

    def files_behind(self, imports: list[list[str]], stars: list[str], bound: dict[str, object]) -> Message:
        """By what was imported from the user's own modules, all the files that it rests on."""
        paths = {
            path: self.modules.within(path) if is_a(bound.get(name), ModuleType) else [path] for name, path in imports
        }
        files = {
            path: self.modules.files_of(roots) for path, roots in {**paths, **{each: [each] for each in stars}}.items()
        }
        return {
            path: [file.describe() for file in sorted(each, key=lambda file: file.name)]
            for path, each in files.items()
            if each
        }

    def take_late_reads(self) -> Message:
        """What threads and tasks have read since their cells ended."""
        open_inodes.cache_clear()
        reads, files = [], []
        for cell, path in list(late_reads):
            then, used = late_reads.pop((cell, path)), self.by_cell.get(cell, [])
            if is_file(then) and len(used) < MAX_SINGLES + MAX_EARLIER:
                file = self.content_of(path)
                used += [] if file in used else [file]
                files.append(file)
                reads.append({**file.describe(), "version": file.version_at(then), "cellId": cell})
        self.plan_chores(files)
        return {"reads": reads, "news": self.news(files), "places": self.new_places(files)}


def invalidate_caches_under(folder: str) -> None:
    for path, finder in list(sys.path_importer_cache.items()):
        if type(finder) is FileFinder and is_under(os.path.abspath(path), folder) and "-packages" not in path:
            finder.invalidate_caches()


def take_late_reads(*_: object) -> Message | None:
    from .watch import undisturbed, watchers

    with undisturbed():
        return None if watchers[0].in_cell else watchers[0].disk.take_late_reads()
