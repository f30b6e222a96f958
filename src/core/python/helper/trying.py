"""Both ends of a try: `copy_out` runs in the notebook's kernel, and the rest in the confined one."""

from __future__ import annotations

import builtins
import os
import sys
from contextlib import suppress
from importlib import import_module
from math import inf
from typing import TYPE_CHECKING, Any

from . import copiers, store_files, wishes  # noqa: F401
from .copies import Copy, Paste
from .heap import Message
from .inputs import shared_objects
from .known import DISPLAY_MODULES
from .parts import NotCopied
from .peek import first_cell_hooks, running_shell
from .settings import Patches
from .storing import is_table

if TYPE_CHECKING:
    from .watch import Watcher


def copy_out(watcher: Watcher, request: Message) -> list[int]:
    """Gives the handles of what can't be copied. Only where there are none has it written the file."""
    names = watcher.names
    shared = shared_objects([*request["modules"], *watcher.disk.modules.loaded, "_sayso.settings"])
    held = {each.handle: each.value for each, _ in names.kept.values()}
    held.update((each.handle, names.values[name]) for name, each in names.bound.items() if name in names.values)

    def item(handle: int, kind: str, name: str) -> tuple[int, str | None, object]:
        if kind == "name":
            return handle, None, held[handle]
        if isinstance(watcher.settings[name], Patches):
            raise NotCopied("it is what a cell has assigned in a library")
        return handle, name, watcher.snapshots[handle]

    def copy(wanted: list[Any]) -> Copy | None:
        with suppress(Exception):
            # An array that shares a table's memory can say so only once the table is in.
            items = sorted((item(*each) for each in wanted), key=lambda each: not is_table(each[2]))
            taken = Copy(inf, lambda value: shared.get(id(value)), room=0)
            taken.keeps_order = True
            taken.take(items)
            return taken
        return None

    whole = copy(request["handles"])
    if whole is None:
        # Each may be fine alone, and yet not with the memory that they share.
        return [each[0] for each in request["handles"] if not copy([each])] or [each[0] for each in request["handles"]]
    head = {
        # Before the first cell it lacks the notebook's folder, which the second kernel's own has.
        "path": None if first_cell_hooks() else sys.path,
        "modules": [name for name in (*request["modules"], *DISPLAY_MODULES) if name in sys.modules],
    }
    os.replace(store_files.write(os.path.dirname(request["path"]), head, whole.all_parts()), request["path"])
    return []


def warm(_: object, request: Message) -> None:
    """No cell has run, so the notebook's folder is not among the places to import from."""
    for name in request["modules"]:
        # It is imported again when it is needed, and fails then.
        # pandas, for one, picks its defaults by whether it finds the builtins that IPython gives a cell.
        with suppress(Exception), running_shell().builtin_trap:
            import_module(name)


def receive(_: object, request: Message) -> None:
    """The cells that Sayso puts between the tried ones call `_sayso_take` for each copy."""
    items = {}
    if request["path"]:
        stored = store_files.StoredFile(request["path"])
        sys.path[:] = stored.head["path"] or sys.path
        warm(_, stored.head)
        with stored.file, running_shell().builtin_trap:
            paste = Paste(stored.part, lambda at: getattr(import_module(at[0]), at[1]))
            items = {handle: (setting, value) for handle, setting, value in paste.load()}

    def take(handle: int) -> object:
        setting, value = items[handle]
        if setting is None:
            return value
        import_module("_sayso.known").SETTINGS[setting].set_as_a_cell(value)
        return None

    vars(builtins)["_sayso_take"] = take
    wishes.listen(running_shell())
