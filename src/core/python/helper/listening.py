"""Passes on to the running cell's `Access` each event and call that it needs to hear of."""

from __future__ import annotations

import os
import sys
from functools import partial
from typing import Any, Callable

from .access import Access, text_of
from .callers import WRITERS
from .file_changes import OVERWRITE, REMOVE, REMOVE_ALL
from .hooks import ImportWatch, before_calls, listen, process_listeners
from .known import WHEN_IMPORTED

#: That of the cell that is running, if one is.
current: list[Access] = []


def noting(work: Callable[..., object]) -> Callable[..., None]:
    """Makes a listener that gives `work` the running cell's `Access` before a call's arguments and keywords."""

    def listener(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        if current:
            work(current[0], arguments, keywords)

    return listener


def follow_paths(owner: object, names: str) -> None:
    """For functions that open what they are given in compiled code."""

    def hand_all(writes: bool, access: Access, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        texts = [text_of(each) or "" for each in (*arguments, *keywords.values())]
        for path in (text for text in texts if "." in text):
            if writes or "w" in texts:
                access.may_write(path)
            access.hands(path)

    for name in names.split():
        before_calls(owner, name, noting(partial(hand_all, WRITERS.search(name) is not None)))


def follow_connections(owner: object, names: str) -> None:
    before_calls(owner, names, noting(lambda access, *_: access.effects.add("network")))


def follow_sends(socket_class: object) -> None:
    """A connection that is kept alive raises no event after its first use."""
    before_calls(socket_class, "send sendall", noting(lambda access, arguments, _: access.sends(*arguments)))


def install() -> None:
    before_calls(os, "stat lstat", noting(Access.stats))
    tests = noting(lambda access, arguments, _: access.tests(*arguments[:1]))
    before_calls(os, "access", tests)
    # Before Python 3.11, pathlib holds on to the function that `os` had at its import.
    before_calls(getattr(sys.modules.get("pathlib"), "_normal_accessor", None), "stat", noting(Access.stats))
    if sys.platform == "win32":
        before_calls(os.path, "exists lexists isfile isdir", tests)
    before_calls(os.path, "expanduser", noting(Access.expands))
    ImportWatch(
        {
            "socket": lambda socket: follow_sends(socket.socket),
            "ssl": lambda ssl: follow_sends(ssl.SSLSocket),
            **WHEN_IMPORTED,
        }
    )
    end()


def begin(cell_id: str) -> Access:
    access = Access(cell_id)
    current[:] = [access]
    listen("open", access.opens)
    listen("os.chdir", access.changes_directory)
    listen("os.listdir os.scandir", access.lists)
    listen("glob.glob", lambda pattern, _: access.globs(pattern))
    listen("pathlib.Path.glob", access.globs)
    listen("pathlib.Path.rglob", lambda *arguments: access.globs(*arguments, recursive=True))
    listen("os.remove os.rmdir", access.alters)
    listen("shutil.rmtree", partial(access.alters, how=REMOVE_ALL))
    listen("os.truncate", lambda path, _: access.writes(path, OVERWRITE))
    listen("os.mkdir", access.makes_folder)
    listen("os.rename", access.renames)
    listen("os.link os.symlink", lambda _, path, *__: access.writes(path, REMOVE))
    listen("tempfile.mkstemp tempfile.mkdtemp", access.makes_temporary)
    listen("sqlite3.connect", access.connects_database)
    listen("socket.connect socket.sendto socket.sendmsg", access.sends)
    listen("os.system", access.starts)
    listen("subprocess.Popen os.posix_spawn", lambda _, command, *__: access.starts(command))
    listen("os.spawn", lambda _, __, command, *___: access.starts(command))
    listen("os.forkpty", lambda: access.starts(()))
    listen("exec", access.executes)
    return access


def end() -> None:
    current.clear()
    listeners = process_listeners()
    for event in listeners.keys() - {""}:
        listeners.pop(event, None)
