"""Stores all that a slow cell did, for loading.py to stand in for its next run. When in doubt, it stores nothing."""

from __future__ import annotations

import json
import os
import sys
from _thread import start_new_thread
from contextlib import suppress
from hashlib import sha256
from threading import Event, Lock
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from . import conditions, copiers, store_files  # noqa: F401
from .copies import Copy, is_like_its_equals
from .disk import Content
from .faults import note_fault
from .heap import Message
from .inputs import Inputs, shared_objects
from .known import DISPLAY_MODULES, MEASURES, lineage
from .outside import packages_in
from .own_classes import has_own
from .parts import NotCopied
from .peek import attributes, is_a, is_library_class, loaded, of_class
from .places import name_of, path_of
from .regions import Region, regions_of
from .scan import Scan
from .states import state_of
from .unrepeatable import check_module, check_source

if TYPE_CHECKING:
    from .watch import Watcher

#: What a cell may be kept waiting for before it is known to be slow, in seconds and in bytes copied.
GLANCE_SECONDS, GLANCE_BYTES = 0.004, 2 << 20
#: What the next cell may be kept waiting for: this share of the slow one's time, or these seconds.
WAIT_SHARE, WAIT_SECONDS = 0.03, 0.25
#: So little is written at once, so that even a restart right afterwards finds it.
PROMPT_BYTES = 4 << 20


class Finished(NamedTuple):
    """A cell that has just run, and was slow."""

    #: The names that were bound when it began, and the fingerprints that were taken then.
    found: set[str]
    inputs: Inputs
    written: set[str]
    #: The objects that were there before, and may have changed.
    changed: list[Any]
    #: The modules that came in as it ran. Later cells may reach them through their packages.
    imported: list[str]
    seconds: float


def look_before(watcher: Watcher, wish: Message) -> Inputs:
    """Takes the fingerprints of the values that the cell may change or replace, since afterwards is too late."""
    inputs, names, is_slow = Inputs(), watcher.names, wish["isSlow"]
    deadline = monotonic() + (10 * WAIT_SECONDS if is_slow else GLANCE_SECONDS)
    for name in wish["atRisk"]:
        if name not in names.bound or name in watcher.unseen or not (is_slow or names.bound[name].is_keepable()):
            continue
        # A value that can't be copied only matters if the cell turns out to be slow, and then `store` says so.
        with suppress(Exception):
            taken = inputs.add(name, names.values[name], deadline, room=GLANCE_BYTES)
            if taken.is_live and is_slow:
                taken.digest()
            elif taken.is_live:
                del inputs.prints[name]
    return inputs


def digest_of(value: object, deadline: float) -> str:
    return Inputs().add("", value, deadline).digest()


def is_table(value: object) -> bool:
    return any(name in MEASURES and "ndarray" not in name for name, _ in lineage(type(value)))


def held_by_modules(names: list[str]) -> set[int]:
    """The ids of all that can change in these modules' data, however deep."""
    members = (pair for name in names for pair in attributes(sys.modules.get(name)).items())
    scan = Scan({})
    scan.add([value for name, value in members if not name.startswith("__")])
    return {key for key, look in scan.looks.items() if not look.fixed}


class Entry:
    """One cell's run on its way to the store. It is taken in at once, and then hashed and written by a thread."""

    def __init__(self, watcher: Watcher, finished: Finished, request: Message) -> None:
        inputs = finished.inputs
        self.request, self.inputs = request, inputs
        self.deadline = monotonic() + max(WAIT_SECONDS, WAIT_SHARE * finished.seconds)
        check_source(request["source"])
        if not watcher.disk.modules.are_as_installed():
            raise NotCopied("packages have changed since the kernel began")
        if any(map(os.path.exists, watcher.disk.access.temporary)):
            raise NotCopied("it left a temporary file")
        self.take_inputs(watcher, finished)
        self.head: Message = {
            "installation": watcher.disk.modules.installation,
            "place": conditions.place(),
            "process": conditions.process(),
            "imported": [name for name in finished.imported if not name.startswith("_") and "._" not in name],
            "absent": sorted(set(request["reads"]) - inputs.prints.keys()),
            "source": request["source"],
            "settings": {
                name: handle and digest_of(watcher.snapshots[handle], self.deadline)
                for name, handle in request["found"]
            },
            **self.files_of(watcher),
        }
        self.copy = self.take_outputs(watcher, finished)
        # The cell that brought one in may not have run by the time that this one is loaded.
        self.head["imported"] += [
            module for module, cls in DISPLAY_MODULES.items() if module in sys.modules and cls in self.copy.classes
        ]
        names = watcher.names.bound
        #: Where a cell must not write before the thread is through.
        self.regions: set[Region] = set()
        copies = [self.copy, *inputs.prints.values()]
        self.hindrances = [hindrance for each in copies for hindrance in each.hindrances]
        if any(each.is_live for each in copies):
            self.regions = regions_of(names[name] for name in {*inputs.prints, *finished.written} if name in names)
        self.written, self.lock = Event(), Lock()
        self.path: str | None = None
        self.name = ""
        self.is_spoiled = False
        #: A cell that could change its data has begun, and has yet to turn out harmless.
        self.is_in_doubt = False

    def take_inputs(self, watcher: Watcher, finished: Finished) -> None:
        inputs, changed, read = self.inputs, set(map(id, finished.changed)), set(self.request["reads"])
        inputs.prints = {name: taken for name, taken in inputs.prints.items() if name in read}
        for name in sorted(read & finished.found - inputs.prints.keys()):
            if name in finished.written:
                raise NotCopied("it replaced a value that was not looked at before")
            if not changed.isdisjoint(inputs.add(name, watcher.names.values[name], self.deadline).positions):
                raise NotCopied("it changed a value that was not looked at before")

    def files_of(self, watcher: Watcher) -> Message:
        disk, asked = watcher.disk, watcher.request
        libraries = packages_in(asked)
        sources = disk.modules.files_of(path for name in libraries for path in disk.modules.within(name))
        if any(file.version != version for file, version in sources.items()):
            raise NotCopied("a module has changed since it was loaded")
        for file in sources:
            if file.name.endswith(".py"):
                check_module(path_of(file.name))
        packages = [
            Content(name_of(loaded(name, "__file__"))) for name in set(libraries) & disk.modules.packages.keys()
        ]
        for package in packages:
            package.look()
        # A value such as a lazy scan holds only the path of what a cell above has seen.
        above = [entry for cell in self.request["ancestors"] for entry in disk.by_cell.get(cell, ())]
        return {
            "files": conditions.conditions_of(disk.by_cell[asked["cellId"]]),
            "sources": conditions.conditions_of([*sources, *packages, *above]),
        }

    def take_outputs(self, watcher: Watcher, finished: Finished) -> Copy:
        values, asked, inputs = watcher.names.values, watcher.request, self.inputs
        # An array that shares a table's memory can say so only once the table is in.
        bound = sorted(finished.written & values.keys(), key=lambda name: (not is_table(values[name]), name))
        classes = {
            name: values[name]
            for name in bound
            if is_a(values[name], type) and not is_library_class(values[name]) and not inputs.places_of(values[name])
            if of_class(values[name], "__qualname__") == name
        }
        if classes and finished.changed:
            raise NotCopied("to define its classes again could change what it read")
        defined = Inputs()
        self.head["classes"] = {name: defined.add(name, cls, self.deadline).digest() for name, cls in classes.items()}
        imported = [name for path in asked["modules"] for name in (path, path.rpartition(".")[0])]
        modules = watcher.disk.modules
        shared = shared_objects([*asked["libraries"], *imported, *modules.loaded, "_sayso.settings"])
        in_modules = held_by_modules(
            [*modules.under(path for name in asked["libraries"] for path in modules.within(name))]
        )

        def refer(value: object) -> object:
            if id(value) in shared:
                return "member", shared[id(value)]
            places = inputs.places_of(value)
            if not places and defined.places_of(value):
                return "class", defined.places_of(value)
            if not places and id(value) in in_modules and not is_like_its_equals(value):
                raise NotCopied("it holds a part of a module's data")
            # As a key, it would be hashed before the changes are made again.
            if places and finished.changed and has_own(type(value), "__hash__"):
                raise NotCopied("a copy might have another hash")
            return ("input", places) if places else None

        copy = Copy(self.deadline, refer)
        copy.earlier, copy.neighbours, copy.keeps_order = list(inputs.prints.values()), list(values.values()), True
        changes = [(inputs.places_of(each), state_of(each)) for each in finished.changed]
        if not all(places for places, _ in changes):
            raise NotCopied("it changed an object that can't be found again")
        everything = {
            "changes": changes,
            "bound": [(name, values[name]) for name in bound],
            "deleted": sorted(finished.written - values.keys()),
            "settings": [(name, watcher.snapshots[handle]) for name, handle in self.request["left"]],
            "tables": sorted(watcher.disk.access.names),
            "shown": self.request["shown"],
        }
        taken: Copy = copy.take(everything)
        return taken

    def start(self) -> None:
        size = sum(part.size for part in self.copy.parts) + self.copy.stream.tell()
        if size > self.request["maxBytes"]:
            raise NotCopied("it is larger than the store")
        to_hash = sum(part.size for taken in self.inputs.prints.values() for part in taken.parts)
        if size + to_hash <= PROMPT_BYTES:
            self.write(size)
        else:
            # `threading` would list it, and it would be taken for a cell's.
            start_new_thread(self.write, (size,))

    def write(self, size: int) -> None:
        request = self.request
        try:
            head = {**self.head, "inputs": {name: taken.digest() for name, taken in sorted(self.inputs.prints.items())}}
            key = json.dumps({**head, "imported": None})
            self.name = f"{request['prefix']}{sha256(key.encode()).hexdigest()[:16]}"
            store_files.make_room(request["folder"], request["maxBytes"] - size)
            self.path = store_files.write(request["folder"], {**head, "about": request["about"]}, self.copy.all_parts())
        except Exception as error:
            note_fault("store a cell's values", error)
        finally:
            del self.copy, self.inputs
            with self.lock:
                self.settle()
                self.written.set()

    def settle(self) -> None:
        """Both threads come here, and the later of them puts the file in its place."""
        if self.path is not None and not self.is_in_doubt:
            path, self.path = self.path, None
            with suppress(OSError):
                store_files.remove(path) if self.is_spoiled else store_files.commit(path, self.name)

    def before_cell(self, reached: set[Region], may_write: bool) -> None:
        if may_write and any(hinders() for hinders in self.hindrances):
            self.written.wait()
        if self.regions.isdisjoint(reached):
            return
        if may_write:
            self.written.wait()
        with self.lock:
            self.is_in_doubt = not self.written.is_set()

    def after_cell(self, changed: set[int]) -> None:
        with self.lock:
            self.is_spoiled |= self.is_in_doubt and any(region.handle in changed for region in self.regions)
            self.is_in_doubt = False
            self.settle()
