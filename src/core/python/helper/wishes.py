"""Says what tried code wanted to do. This is for the card's words alone: it is the operating system that refuses."""

from __future__ import annotations

import os
import re
import sys
from traceback import walk_tb
from typing import Any

from .access import WRITING, Access, text_of
from .callers import is_housekeeping
from .listening import current
from .places import is_under, is_users, name_of

WRITABLE = os.environ.get("TMPDIR", os.devnull)
START = "start a program"
#: By audit event, what the code was about to do. A `{}` stands for the path that it was given first.
WISHES = {
    **dict.fromkeys(("open", "os.truncate"), "write to {}"),
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), "delete {}"),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime", "os.setxattr"), "change the mode, owner or time of {}"),
    **dict.fromkeys(("os.link", "os.symlink"), "link to {}"),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname", "socket.__new__"), "use the network"),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.posix_spawn", "os.exec"), START),
    **dict.fromkeys(("os.kill", "os.killpg"), "signal a program"),
    "os.rename": "move {}",
    "os.mkdir": "make the folder {}",
}
#: What compiled code says when it has been refused. DuckDB says the last while the live kernel has the database open.
REFUSED = re.compile(r"Permission denied|Operation not permitted|os error (1|13)\b|readonly database|not set lock")
wished: list[str] = []
#: By path, what libraries may try and do without. It counts if the cell then fails for it.
attempts: dict[str, str] = {}


def note_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in WISHES or wished or (event == "open" and not arguments[2] & WRITING):
        return
    # The event loop makes a pair for itself.
    if event == "socket.__new__" and sys._getframe(1).f_back.f_code.co_name in ("socketpair", "accept"):  # type: ignore[union-attr]
        return
    path = os.path.abspath(text_of(arguments[0]) or os.devnull) if "{}" in WISHES[event] else ""
    # A name in an open folder, as `rmtree` gives them. That has an event of its own.
    if event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1):
        return
    attempts[path] = WISHES[event].format(name_of(path))
    is_harmless = path and (is_under(path, WRITABLE) or not is_users(path))
    if not is_harmless and not (event == "os.mkdir" and os.path.isdir(path)) and not is_housekeeping():
        wished.append(attempts[path])


def wish_behind(error: BaseException, access: Access) -> str:
    # Its first step is a lock in shared memory.
    if any(frame.f_globals.get("__name__") == "multiprocessing.context" for frame, _ in walk_tb(error.__traceback__)):
        return START
    given = text_of(error.filename) if isinstance(error, OSError) else None
    if given:
        path = os.path.abspath(given)
        return attempts.get(path, f"read {name_of(path)}")
    named = [path for path in [*access.databases, *access.handed] if os.path.basename(path) in str(error)]
    if named and named[-1] in access.databases:
        return f"open the database {name_of(named[-1])}, which a try can only read, and only while nothing writes to it"
    if named or access.handed:
        return f"write to {name_of([*access.handed, *named][-1])}"
    return "write to a database" if "database" in str(error) else attempts.get("", f"do what a try may not ({error})")


def note_failure(result: Any) -> None:
    error = result and result.error_in_exec
    if error is not None and current and REFUSED.search(str(error)):
        wished.append(wish_behind(error, current[0]))
    attempts.clear()


def listen(shell: Any) -> None:
    sys.addaudithook(note_event)
    shell.events.register("post_run_cell", note_failure)


def first(*_: object) -> str | None:
    return wished[0] if wished else None
