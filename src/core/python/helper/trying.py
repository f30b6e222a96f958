"""Both ends of a try: `copy_out` runs in the notebook's kernel, and the rest in the confined one."""

from __future__ import annotations

import builtins
import os
import sys
from contextlib import suppress
from importlib import import_module
from math import inf
from typing import TYPE_CHECKING, Any

from . import copiers, store_files  # noqa: F401
from .access import WRITING, text_of
from .callers import is_housekeeping
from .copies import Copy, Paste
from .heap import Message
from .inputs import shared_objects
from .parts import NotCopied, Part
from .places import is_under, is_users, name_of
from .settings import Patches
from .storing import is_table

if TYPE_CHECKING:
    from .watch import Watcher

#: By audit event, what the code was about to do. A `{}` stands for the path that it was given first.
WISHES = {
    **dict.fromkeys(("open", "os.truncate"), "write to {}"),
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), "delete {}"),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime", "os.setxattr"), "change {}"),
    **dict.fromkeys(("os.link", "os.symlink"), "link to {}"),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname", "socket.__new__"), "use the network"),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.posix_spawn"), "start a program"),
    "os.rename": "move {}",
    "os.mkdir": "make the folder {}",
    "os.kill": "signal a program",
}
wished: list[str] = []


def copy_out(watcher: Watcher, request: Message) -> list[int]:
    """Gives the handles of what can't be copied. Only where there are none has it written the file."""
    names, shared = (
        watcher.names,
        shared_objects([*request["modules"], *watcher.disk.modules.loaded, "_sayso.settings"]),
    )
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
            taken: Copy = Copy(inf, lambda value: shared.get(id(value)), room=0).take(items)
            return taken
        return None

    whole = copy(request["handles"])
    if whole is None:
        # Each may be fine alone, and yet not with the memory that they share.
        return [each[0] for each in request["handles"] if not copy([each])] or [each[0] for each in request["handles"]]
    head = {"path": sys.path, "modules": [name for name in request["modules"] if name in sys.modules]}
    parts = [*whole.parts, Part(lambda: [whole.stream.getvalue()], 0)]
    os.replace(store_files.write(os.path.dirname(request["path"]), head, parts), request["path"])
    return []


def warm(_: object, request: Message) -> None:
    """No cell has run, so the notebook's folder is not among the places to import from."""
    for name in request["modules"]:
        # It is imported again when it is needed, and fails then.
        with suppress(Exception):
            import_module(name)


def note_wish(event: str, arguments: tuple[Any, ...]) -> None:
    """This is for the card's words alone. It is the operating system that refuses."""
    if event not in WISHES or wished or (event == "open" and not arguments[2] & WRITING):
        return
    # The event loop makes a pair for itself.
    if event == "socket.__new__" and sys._getframe(1).f_back.f_code.co_name in ("socketpair", "accept"):  # type: ignore[union-attr]
        return
    path = os.path.abspath(text_of(arguments[0]) or os.devnull) if "{}" in WISHES[event] else ""
    is_harmless = path and (is_under(path, os.environ["TMPDIR"]) or not is_users(path))
    if not is_harmless and not (event == "os.mkdir" and os.path.isdir(path)) and not is_housekeeping():
        wished.append(WISHES[event].format(name_of(path)))


def receive(_: object, request: Message) -> None:
    """The cells that Sayso puts between the tried ones call `_sayso_take` for each copy."""
    items = {}
    if request["path"]:
        stored = store_files.StoredFile(request["path"])
        sys.path[:] = stored.head["path"]
        warm(_, stored.head)
        with stored.file:
            paste = Paste(next(stored.part(-1).pieces()), stored.part, lambda at: getattr(import_module(at[0]), at[1]))
            items = {handle: (setting, value) for handle, setting, value in paste.load()}

    def take(handle: int) -> object:
        setting, value = items[handle]
        if setting is None:
            return value
        import_module("_sayso.known").SETTINGS[setting].set_as_a_cell(value)
        return None

    vars(builtins)["_sayso_take"] = take
    sys.addaudithook(note_wish)


def wish(*_: object) -> str | None:
    return wished[0] if wished else None
