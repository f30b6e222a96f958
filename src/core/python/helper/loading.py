"""Finds a stored run that can stand in for a cell, and does what that run did. See storing.py."""

from __future__ import annotations

import ast
import os
import re
from contextlib import suppress
from importlib import import_module
from math import inf
from typing import TYPE_CHECKING, Any, Callable

from . import conditions, store_files
from .copies import Paste
from .faults import note_fault
from .heap import Message
from .inputs import Inputs
from .peek import first_cell_hooks, running_shell
from .scan import GONE
from .slices import all_cores
from .store_files import StoredFile
from .storing import digest_of

if TYPE_CHECKING:
    from .watch import Watcher


class Search:
    def __init__(self, watcher: Watcher, request: Message) -> None:
        self.watcher, self.request, self.inputs = watcher, request, Inputs()

    def find(self) -> Found | None:
        if not self.watcher.disk.modules.are_as_installed():
            return None
        for name in self.request["files"]:
            path = os.path.join(self.request["folder"], name)
            try:
                stored = StoredFile(path)
            except Exception as error:
                note_fault("open stored values", error)
                store_files.remove(path)
                continue
            # A value that can't be copied is not the one that was.
            with suppress(Exception):
                if self.fits(stored.head):
                    self.inputs.prints = {name: self.inputs.prints[name] for name in stored.head["inputs"]}
                    return Found(stored, self.inputs)
            stored.file.close()
        return None

    def fits(self, head: Message) -> bool:
        """What is quick to tell comes first."""
        watcher, handles = self.watcher, dict(self.request["found"])
        here = [store_files.VERSION, watcher.disk.modules.installation, conditions.place(), conditions.process()]
        if [head["version"], head["installation"], head["place"], head["process"]] != here:
            return False
        bound = watcher.names.own()
        if not (head["inputs"].keys() <= bound & set(self.request["reads"]) and bound.isdisjoint(head["absent"])):
            return False
        if not all(map(conditions.holds, [*head["sources"], *head["files"]])):
            return False
        for name, digest in head["settings"].items():
            if digest != (handles.get(name) and digest_of(watcher.snapshots[handles[name]], inf)):
                return False
        with all_cores() as threads:
            for name in sorted(head["inputs"], key=lambda name: watcher.names.bound[name].cost()):
                taken = self.inputs.prints.get(name) or self.inputs.add(name, watcher.names.values[name], inf, room=0)
                if taken.digest(threads.map) != head["inputs"][name]:
                    return False
        return True


def define_classes(source: str, values: dict[str, Any]) -> None:
    """Runs the cell's imports and classes, and nothing else of it."""
    code = running_shell().transform_cell(re.sub(r"^\s*%%time\b.*", "", source))
    tree = ast.parse(code)
    tree.body = [each for each in tree.body if isinstance(each, (ast.Import, ast.ImportFrom, ast.ClassDef))]
    exec(compile(tree, running_shell().compile.cache(code), "exec", dont_inherit=True), values)


class Found:
    def __init__(self, stored: StoredFile, inputs: Inputs) -> None:
        self.stored, self.inputs = stored, inputs

    def load(self, watcher: Watcher) -> Message | None:
        """It comes between `before` and `after`, in the cell's place. Where it fails, it has changed no value."""
        values, head = watcher.names.values, self.stored.head
        earlier = dict(values)
        try:
            # As they are imported, libraries such as pandas tell a notebook by the `get_ipython` that this lends.
            with self.stored.file, running_shell().builtin_trap:
                everything = self.read(watcher)
            changes = [
                (self.inputs.object_at(places, is_changed=True), state) for places, state in everything["changes"]
            ]
            if not all(state.fits(value) for value, state in changes):
                raise LookupError
        except Exception as error:
            for name in [name for name, value in values.items() if value is not earlier.get(name, GONE)]:
                values.pop(name) if name not in earlier else values.update({name: earlier[name]})
            if type(error) is not LookupError:
                note_fault("load stored values", error)
            store_files.remove(self.stored.path)
            return None
        for value, state in changes:
            state.put(value)
        values.update(everything["bound"])
        for name in everything["deleted"]:
            values.pop(name, None)
        for name, snapshot in everything["settings"]:
            watcher.settings[name].set_as_a_cell(snapshot)
        conditions.go_through(head["files"], watcher.disk.access)
        watcher.disk.access.names.update(everything["tables"])
        self.stored.note_use()
        return {"shown": everything["shown"], "about": head["about"]}

    def read(self, watcher: Watcher) -> Any:
        values, stored = watcher.names.values, self.stored
        # This may stand in for the first cell.
        for hook in first_cell_hooks():
            hook()
        for path in [*watcher.request["modules"], *stored.head["imported"]]:
            # Some of them name what is in a module, or stand in a branch that the cell didn't take.
            with suppress(ImportError, TypeError, ValueError):
                import_module(path)
        if stored.head["classes"]:
            with suppress(Exception):
                define_classes(stored.head["source"], values)
        defined = Inputs()
        for name, digest in stored.head["classes"].items():
            if name not in values or defined.add(name, values[name], inf).digest() != digest:
                raise LookupError
        ways: dict[str, Callable[[Any], object]] = {
            "class": defined.object_at,
            "member": lambda place: getattr(import_module(place[0]), place[1]),
            "input": self.inputs.object_at,
        }
        return Paste(stored.part, lambda name: ways[name[0]](name[1])).load()
