"""Answers Sayso's requests: sets the kernel up for a cell, and reports what the cell did. See helper.ts."""

from __future__ import annotations

import gc
import re
import signal
import sys
from contextlib import contextmanager
from threading import RLock, current_thread, main_thread
from time import monotonic
from types import FunctionType, ModuleType
from typing import Any, Callable, Iterable, Iterator

from .access import text_of
from .callbacks import Callbacks
from .disk import new_version
from .faults import note_fault
from .heap import Heap, Message
from .known import CURRENT, NEEDS_SOLE_REFERENCE, SETTINGS, SHARED
from .look import Trait, library
from .namespace import Namespace
from .outside import Outside
from .peek import attributes, is_a, is_atom, is_local, loaded, running_shell
from .profiles import profiles_of
from .regions import Holder, Region, regions_of
from .scan import GONE, Scan, refer
from .settings import Options, Patches, Setting
from .shown import Shown
from .store import Store
from .threads import Threads
from .variables import describe

#: A cell that starts so soon after the last is part of the same run, and what changed between them counts as its doing.
BACK_TO_BACK_SECONDS = 0.01


def star_names(module: str, values: dict[str, Any]) -> list[str]:
    members = attributes(sys.modules.get(module))
    listed = members.get("__all__")
    names = listed if type(listed) is list or type(listed) is tuple else [n for n in members if not n.startswith("_")]
    return [name for name in names if type(name) is str and name in values and values[name] is members.get(name)]


def databases_in(regions: Iterable[Region]) -> set[str]:
    return {trait[1] for region in regions for trait in region.traits if trait[:1] == ("database-file",)}


class Watcher:
    def __init__(self, values: dict[str, Any]) -> None:
        self.names = Namespace(values)
        self.settings = dict(SETTINGS)
        #: By library. Each is among the settings too.
        self.patches: dict[str, Patches] = {}
        self.snapshots: dict[int, Options] = {}
        #: Those of the snapshots that a later change can spoil.
        self.perishable: dict[int, Setting] = {}
        self.heap = Heap(self.names)
        self.callbacks = Callbacks(self.heap)
        self.threads = Threads()
        self.disk = Outside()
        self.store = Store(self)
        self.shown = Shown(self.names)
        #: What `from module import name` gave. Running the import again gives the same object, changed or not.
        self.imported: dict[int, tuple[object, Trait]] = {}
        self.request: Message = {}
        self.module_states: dict[str, int] = {}
        self.module_count = 0
        self.current: dict[str, Callable[[], object]] = {}
        #: Names whose values nothing may refer to while this cell runs, however weakly.
        self.unseen: list[str] = []
        #: Until when the last report is taken to tell how things stand.
        self.known_until = 0.0
        self.execution_count = 0
        self.in_cell = False
        events = running_shell().events
        # The hook of an earlier helper would keep that one alive, with all the values that it holds.
        hooks = events.callbacks["pre_execute"]
        hooks[:] = [hook for hook in hooks if getattr(hook, "__module__", None) != __name__]
        events.register("pre_execute", self.note_start)

    def note_start(self) -> None:
        """Sayso hears of another client's code, or of a callback in a subshell, too late to look first."""
        if not self.in_cell:
            with undisturbed():
                self.expect_callback({})

    def changed_settings(self) -> Iterable[tuple[str, Setting, Options]]:
        for key, setting in list(self.settings.items()):
            try:
                changes = setting.changes()
            except Exception as error:
                # One of the user's modules may have taken the library's name.
                if not is_local(setting.module):
                    note_fault(f"read the setting {key}", error)
                continue
            if changes:
                yield key, setting, changes

    def arrange(self, request: Message) -> Message:
        self.names.unhide()
        self.callbacks.end()
        self.follow_threads()
        if monotonic() > self.known_until:
            self.names.follow()
            list(self.changed_settings())
        self.known_until = 0
        for name, handle in request["names"]:
            self.names.put(name, handle)
        stuck = []
        for key, handle in request["settings"]:
            try:
                if not self.settings[key].restore(self.snapshots.get(handle, {})):
                    stuck.append(key)
            except Exception as error:
                note_fault(f"put back the setting {key}", error)
                stuck.append(key)
        for handle in request["drop"]:
            self.snapshots.pop(handle, None)
            if handle in self.names.kept:
                self.names.drop(handle)
        self.names.shelve(request["shelve"])
        return {"lost": self.names.take_lost(), "stuck": stuck}

    def outside(self) -> dict[int, Trait]:
        shared = ((loaded(*place), trait) for place, trait in SHARED.items())
        found = {id(value): trait for value, trait in shared if value is not None}
        found[id(self.names.values)] = "everything"
        found.update(dict.fromkeys(map(id, (sys.stdout, sys.stderr, sys.modules, loaded("builtins", "__dict__"))), ""))
        return {**{key: trait for key, (_, trait) in self.imported.items()}, **found}

    def before(self, request: Message) -> Message:
        answer = self.arrange(request)
        names = self.names
        self.request, self.in_cell, self.execution_count = request, True, running_shell().execution_count
        self.shown.begin(request["cellId"])
        names.claim(request["binds"] + request["mayBind"])
        for name, path in request["patches"]:
            package = path.partition(".")[0]
            self.settings[name] = self.patches.setdefault(package, Patches(package))
            self.patches[package].watch(path)

        read = [name for name in request["reads"] if name in names.bound]
        self.unseen = [name for name, methods in request["methods"] if self.needs_sole_reference(name, methods)]
        self.heap.before(read, self.unseen, self.outside())
        self.heap.expect(request)
        names.hold(name for name in request["replaces"] if name not in self.unseen)
        names.spare(name for name in request.get("spared", ()) if name not in self.unseen)
        for name in self.unseen:
            names.bound[name].ref = lambda: GONE
        names.hide(request["mayBind"])
        for setting in self.settings_in_use():
            setting.before_use()
        self.module_count = len(sys.modules)
        self.current = {name: refer(get()) for name, get in CURRENT.items()}
        answer["unloaded"] = self.disk.modules.unload_changed()
        # A module may change another as it loads.
        loading = [name for name in self.disk.modules.loaded if "." not in name] if request["modules"] else []
        self.module_states = self.read_modules([*request["libraries"], *loading])
        self.store.before_cell(request)
        self.disk.before(
            request, [names.values[name] for name in read if name in names.values], databases_in(self.heap.reached)
        )
        return answer

    def needs_sole_reference(self, name: str, methods: list[str]) -> bool:
        traits = [NEEDS_SOLE_REFERENCE[method] for method in methods if method in NEEDS_SOLE_REFERENCE]
        regions = self.names.bound[name].regions if name in self.names.bound else ()
        return any(trait in region.traits for trait in traits for region in regions)

    def settings_in_use(self) -> list[Setting]:
        return [setting for setting in SETTINGS.values() if setting.module in self.request["libraries"]]

    def read_modules(self, packages: Iterable[str]) -> dict[str, int]:
        """A digest of the data, less caches, in each of the user's own modules."""
        states = {}
        for package in filter(is_local, packages):
            patched = {path.replace(".[]", "") for path in getattr(self.patches.get(package), "paths", ())}
            data = [
                value
                for name, value in attributes(sys.modules[package]).items()
                if not re.search("^__|cache|memo", name) and f"{package}.{name}" not in patched
                if not (type(value) is FunctionType or is_a(value, type) or is_a(value, ModuleType))
            ]
            states[package] = self.summarise(data, {}).digest
        return states

    def summarise(self, values: list[Any], outside: dict[int, Trait]) -> Holder:
        scan, holder = Scan(outside), Holder()
        scan.add([values])
        for look in scan.looks.values():
            holder.digest += look.content
            holder.names.update(look.names)
        return holder

    def after(self, _: Message) -> Message:
        names, values, request, shell = self.names, self.names.values, self.request, running_shell()
        # After an error, a kernel drops the cells that wait.
        ran = shell.execution_count != self.execution_count
        # An interrupt can come before IPython has replaced the last cell's result.
        result = shell.last_execution_result
        succeeded = ran and result is not None and result.execution_count == self.execution_count and result.success
        is_worth_storing = succeeded and self.store.is_slow()
        ran, succeeded = ran or self.store.has_loaded, succeeded or self.store.has_loaded
        self.in_cell = False
        self.disk.stop(request, values)
        written = names.unhide()
        written.update(names.differences())
        workers = self.threads.take_new()
        if workers:
            written.update(request["replaces"] & values.keys())
            self.threads.names.update(request["reads"], written)
        imported = dict(request["imports"])
        if succeeded:
            written.update(request["binds"] & values.keys())
        starred = {name: module for module in request["stars"] for name in star_names(module, values)}
        imported.update(starred)
        written.update(starred if succeeded else ())
        written -= names.ignored
        unseen = regions_of(names.bound[name] for name in self.unseen if name in names.bound)
        names.retire(written)
        names.release(request["replaces"])
        for name in written & imported.keys() & values.keys():
            if not is_atom(values[name]):
                self.imported[id(values[name])] = values[name], library(imported[name].partition(".")[0])

        report = self.heap.after(request, sorted(written & values.keys()), unseen, self.outside(), workers)
        in_place, self.heap.changed = self.heap.changed, None
        objects = None
        if is_worth_storing and in_place is not None and not self.threads.workers:
            objects = [value for value in (ref() for ref in in_place) if value is not GONE]
        may_be_stored = self.store.after_cell(report, written, objects)
        self.follow_threads(but=[region["handle"] for region in report["changed"]])
        bound = {name: values[name] for name in written & values.keys()}
        states = self.read_modules(self.module_states)
        changed = {name: str(state) for name, state in states.items() if state != self.module_states[name]}
        on_disk = self.disk.after(request, bound, self.only_connects(bound), set(changed))
        for setting in self.settings_in_use():
            setting.after_use(values.get(name) for name in written)
        settings, current = self.report_settings(), {name: get() for name, get in CURRENT.items()}
        profiles = profiles_of(self.touched(bound.keys() - imported.keys(), report), values) if succeeded else []
        self.shown.end(profiles, [region["handle"] for region in report["changed"]])
        self.known_until = monotonic() + BACK_TO_BACK_SECONDS
        return {
            **report,
            "ran": ran,
            "mayBeStored": may_be_stored,
            "succeeded": succeeded,
            "count": self.execution_count,
            "hasResult": self.execution_count in shell.history_manager.output_hist,
            "current": [[name, now is self.current[name]()] for name, now in current.items() if now is not None],
            "starred": starred,
            "profiles": profiles,
            "disk": on_disk,
            "threads": {"atWork": bool(self.threads.workers), "changed": bool(self.callbacks.changed)},
            "deleted": sorted(written - values.keys()),
            "settings": settings,
            "modules": [*changed.items(), *([name, new_version()] for name in self.disk.access.changed_modules)],
            "lost": names.take_lost(),
        }

    def touched(self, bound: set[str], report: Message) -> list[str]:
        """The names that the cell bound, and those whose values it changed in place."""
        changed = {region["handle"] for region in report["changed"]}
        for name, binding in self.names.bound.items() if changed else ():
            if name in self.names.values and any(region.handle in changed for region in binding.regions):
                bound.add(name)
        return sorted(name for name in bound if name[:1] != "_")

    def only_connects(self, bound: dict[str, object]) -> bool:
        """Whether all that the cell has made is connections, but for the modules and paths that those took."""
        made = [name for name, value in bound.items() if not (is_a(value, ModuleType) or text_of(value))]
        connections = [name for name in made if databases_in(regions_of([self.names.bound[name]]))]
        imported = dict(self.request["imports"])
        others = set(made) - set(connections) - imported.keys()
        return bool(connections) and not others and not self.request["strangers"]

    def expect_callback(self, _: Message) -> None:
        # What happens between `before` and `after` counts as the cell's doing.
        if not self.in_cell:
            self.known_until = 0
            self.store.wait()
            self.callbacks.begin(self.outside())

    def called_back(self, _: Message) -> Message:
        if self.in_cell:
            return {"changed": [], "lost": [], "atWork": bool(self.threads.workers)}
        self.follow_threads()
        report = self.callbacks.report()
        self.shown.changed(report["changed"])
        return {**report, "atWork": bool(self.threads.workers)}

    def follow_threads(self, but: Iterable[int] = ()) -> None:
        """What they have changed counts as a callback's doing."""
        if self.threads.workers or self.threads.scan:
            self.callbacks.changed |= {region.handle for region in self.threads.changes(self.heap.owners)} - {*but}
            self.threads.watch(self.names.values, self.outside())

    def store_run(self, request: Message | None) -> str | None:
        return self.store.store(request)

    def find_stored(self, request: Message) -> Message:
        return {**self.arrange(request), "isFound": self.store.find(request)}

    def load_stored(self, _: Message) -> Message | None:
        return self.store.load()

    def finish_storing(self, request: Message) -> None:
        self.store.wait(request["seconds"])

    def copy_out(self, request: Message) -> list[int]:
        from .trying import copy_out

        return copy_out(self, request)

    def check_disk(self, request: Message) -> Message | None:
        return None if self.in_cell else self.disk.check(request)

    def disk_chores(self, _: Message) -> Message | None:
        return None if self.in_cell else self.disk.do_chores()

    def report_settings(self) -> list[Message]:
        reports = []
        imported_something = len(sys.modules) > self.module_count
        for key, setting, changes in self.changed_settings():
            by_import = imported_something and key not in self.request["maySet"] and not setting.is_generator
            if by_import and setting.baseline is not None:
                # A module did this as it loaded, and won't do so when its import runs again.
                setting.baseline.update(changes)
                continue
            snapshot = setting.snapshot()
            parts = [[key, snapshot[key]] for key in sorted(snapshot)] if setting.is_keepable else []
            summary = self.summarise(parts, self.outside())
            self.snapshots[summary.handle] = snapshot
            if not setting.is_keepable:
                self.perishable[summary.handle] = setting
            reports.append({**summary.report(), "name": key, "keepable": setting.is_keepable})
        for handle, setting in list(self.perishable.items()):
            if handle not in self.snapshots or setting.is_spoiled(self.snapshots[handle]):
                self.names.lost.append(handle)
                self.snapshots.pop(handle, None)
                del self.perishable[handle]
        return reports

    def variables(self, request: Message) -> list[Message]:
        names = self.names
        own = [name for name, value in names.values.items() if value is not names.given.get(name, GONE)]
        public = [
            name for name in own if name in names.bound and name[:1] != "_" and not is_a(names.values[name], ModuleType)
        ]
        wanted = request.get("names") or sorted(public)
        return [describe(name, names.values[name]) for name in wanted if name in names.values]


watchers: list[Watcher] = []
turns = RLock()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """An interrupt is meant for a cell. One that came here would leave the books half kept."""
    if current_thread() is not main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def uncollected() -> Iterator[None]:
    """A scan makes many small objects. They would set off the collector, and with it the user's finalizers."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def undisturbed() -> Iterator[None]:
    with uninterrupted(), turns, uncollected():
        yield


def answer(values: dict[str, Any], method: str, request: Message) -> object:
    with undisturbed():
        if not watchers:
            watchers.append(Watcher(values))
        return getattr(watchers[0], method)(request)
