"""Notes what the running cell does outside the kernel, as it happens. It only listens, and has to be quick."""

from __future__ import annotations

import os
import re
import sys
from glob import has_magic, iglob
from itertools import islice
from time import time_ns
from typing import Any, Iterable, Iterator
from urllib.parse import unquote

from .callers import (
    STANDARD,
    author_of,
    calling_module,
    is_by_library,
    is_for_librarys_cache,
    is_housekeeping,
    library_intent,
    modules_loading,
)
from .commands import targets_of, words_of
from .disk import TICK_NS, Signature, entries_of, is_folder, signature_of
from .file_changes import APPEND, DATABASE, LIKELY, MAYBE, MOVE, OVERWRITE, REMOVE, FileChanges, temporary
from .file_state import NOTHING, state_of
from .hooks import guarded, listen, process_listeners, unfollowed
from .peek import is_a, loaded
from .places import LIBRARY_FOLDERS, is_under, is_users, notebook_folder

#: Past so many files, those that a cell reads are only listed until the kernel is idle.
MAX_SINGLES = 200
#: Of a folder or a pattern that is handed to compiled code, so many files are followed.
MAX_INSIDE = 50_000
LIKE_A_PATH = re.compile(r"[\w*]\.[A-Za-z]\w*$|\w/")
#: A file with such a name is the user's if its neighbours are.
ORDINARY_NAME = re.compile(r"\w[\w .=-]*\.\w+")
LISTS_ONLY = re.compile(r"\s*(ls|dir|tree|find|du|cd|mkdir)\b")
WRITING = os.O_WRONLY | os.O_RDWR

plain_expanduser = unfollowed(os.path.expanduser)


def text_of(path: object) -> str | None:
    """Nothing for a descriptor, or an object whose `__fspath__` may be the user's."""
    if type(path) is str:
        return path
    pure = loaded("pathlib", "PurePath")
    is_plain = type(path) is bytes or type(path) is os.DirEntry or (pure is not None and is_a(path, pure))
    return os.fsdecode(path) if is_plain else None  # type: ignore[arg-type]


def texts_among(values: Iterable[Any], depth: int = 2) -> Iterator[object]:
    """Those that could be paths, also in small containers."""
    for value in islice(values, 10 * MAX_SINGLES):
        if text_of(value):
            yield value
        elif depth and any(type(value) is kind for kind in (list, tuple, set, dict)) and len(value) <= 10 * MAX_SINGLES:
            yield from texts_among(value.values() if type(value) is dict else value, depth - 1)


def files_below(folder: str) -> Iterator[str]:
    return (os.path.join(inner, name) for inner, _, names in os.walk(folder) for name in names)


class Access:
    """All paths are absolute. A signature is the one that a file had when the cell first came to it."""

    def __init__(self, cell_id: str) -> None:
        self.began_ns = time_ns()
        self.changes = FileChanges(cell_id)
        #: By a folder as it was given, and the working directory of the time.
        self.own_folders: dict[object, str] = {}
        self.read: dict[str, Signature] = {}
        #: For each of those, the module of the user's that read it.
        self.readers: dict[str, str | None] = {}
        #: As they were given, each group with the working directory of the time.
        self.more: list[tuple[str, list[Any]]] = []
        #: Each with how: "replaced" or "continued".
        self.written: dict[str, str] = {}
        #: What compiled code or another process was given. Whether it read or wrote shows only afterwards.
        self.handed: dict[str, Signature] = {}
        self.databases: dict[str, Signature] = {}
        self.tested: dict[str, Signature] = {}
        #: What it tested or listed more than once. It may have been waiting, so the last state counts.
        self.polled: set[str] = set()
        self.folders_tested: set[str] = set()
        #: Each with whether it was for a pattern.
        self.listed: dict[str, bool] = {}
        #: What the first of them held at the time.
        self.entries: dict[str, list[os.DirEntry[str]]] = {}
        self.is_listing = False
        self.patterns: set[str] = set()
        self.temporary: list[str] = []
        #: What was there before its first write.
        self.found: set[str] = set()
        #: By one of the user's own modules, the files that it read as it loaded.
        self.read_by_modules: dict[str, set[str]] = {}
        #: Those files, and the modules' own.
        self.loaded: dict[str, Signature] = {}
        self.may_be_loading = False
        #: The globals that a query named.
        self.names: set[str] = set()
        self.has_queried = False
        #: Its own code took a widget's value.
        self.has_read_widget = False
        #: The libraries whose hidden state it changed for good.
        self.changed_modules: set[str] = set()
        self.effects: set[str] = set()

    def own(self, path: object) -> str | None:
        text = text_of(path)
        if not text or text.startswith(LIBRARY_FOLDERS) or "\0" in text:
            return None
        folder, separator, name = text.rpartition(os.sep)
        key = (folder + separator, "" if text[0] == "/" else os.getcwd()) if ORDINARY_NAME.fullmatch(name) else None
        if key in self.own_folders:
            return self.own_folders[key] + name
        absolute = os.path.abspath(text)
        if not is_users(absolute):
            return None
        if key and absolute.endswith(os.sep + name) and absolute != notebook_folder():
            self.own_folders[key] = absolute[: -len(name)]
        return absolute

    def opens(self, given: object, _: object, flags: int) -> None:
        path = self.own(given)
        if path is None:
            return
        if flags & WRITING:
            # `r+` and a database's own way of opening often write nothing.
            if flags & (os.O_TRUNC | os.O_EXCL | os.O_APPEND):
                self.note_write(path, APPEND if flags & os.O_APPEND and not flags & os.O_TRUNC else OVERWRITE)
            else:
                self.may_write(path, LIKELY)
                self.handed.setdefault(path, signature_of(path))
        elif not is_for_librarys_cache():
            self.reads(path)

    def reads(self, path: str) -> None:
        self.note_if_loading(path)
        if path in self.read or self.written.get(path) == "replaced":
            return
        if self.more:
            self.more[-1][1].append(path)
            return
        self.read[path] = signature_of(path)
        self.readers[path] = calling_module()
        if len(self.read) >= MAX_SINGLES:
            self.list_further_reads()

    def note_if_loading(self, path: str) -> None:
        loading = modules_loading() if self.may_be_loading else []
        self.may_be_loading = bool(loading)
        for module in loading:
            self.read_by_modules.setdefault(module, set()).add(path)
            self.loaded.setdefault(path, signature_of(path))

    def list_further_reads(self) -> None:
        paths: list[Any] = []
        self.more.append((os.getcwd(), paths))
        add, in_full = paths.append, guarded(self.opens)

        def opens(arguments: tuple[Any, ...]) -> None:
            if arguments[2] & WRITING or self.may_be_loading:
                in_full(arguments)
            else:
                add(arguments[0])

        process_listeners()["open"] = opens

    def changes_directory(self, _: object) -> None:
        # The event comes before the change, so the new folder is known only at the next read.
        if self.more:
            self.more.append((os.sep, []))
            listen("open", self.opens)

    def writes(self, given: object, how: int) -> None:
        path = self.own(given)
        if path is not None:
            self.note_write(path, how)

    def note_write(self, path: str, how: int) -> None:
        if is_housekeeping():
            return
        now = self.changes.expect(path, how)
        if path not in self.written:
            self.written[path] = "continued" if how == APPEND else "replaced"
            if (now or state_of(path)) is not NOTHING:
                self.found.add(path)

    def may_write(self, given: object, how: int = OVERWRITE) -> None:
        """For what compiled code or another process is likely to do."""
        text = text_of(given) or ""
        path = None if "://" in text else self.own(plain_expanduser(text))
        if path is not None and not is_housekeeping():
            self.changes.expect(path, how)

    def makes_temporary(self, given: Any) -> None:
        self.temporary.append(os.fsdecode(given))
        temporary.add(self.temporary[-1])

    def alters(self, path: object, *rest: object, how: int = REMOVE) -> None:
        """For the events that end in a folder's descriptor. `rmtree` works through those, and has its own event."""
        if not rest or rest[-1] in (None, -1):
            self.writes(path, how)

    def makes_folder(self, given: object, *rest: object) -> None:
        path = self.own(given)
        if path is not None and signature_of(path) is None:
            self.alters(path, *rest)

    def renames(self, old: object, new: object, *_: object) -> None:
        self.writes(old, MOVE)
        self.writes(new, REMOVE)

    def lists(self, given: object) -> None:
        path = None if self.is_listing else self.own("." if given is None else given)
        if path is not None and path not in self.written and not is_housekeeping():
            frame = sys._getframe(1)
            while frame.f_back and frame.f_code.co_filename.startswith("<frozen sayso.hooks"):
                frame = frame.f_back
            caller = str(frame.f_globals.get("__name__"))
            by_pattern = caller.startswith(("glob", "pathlib")) and frame.f_code.co_name != "iterdir"
            self.listed[path] = self.listed.get(path, True) and by_pattern
            if path in self.entries:
                self.polled.add(path)
            elif len(self.entries) < MAX_SINGLES:
                self.is_listing = True
                self.entries[path] = entries_of(path) or []
                self.is_listing = False

    def globs(self, *arguments: object, recursive: bool = False) -> None:
        pattern = text_of(arguments[-1]) or "*"
        self.patterns.update(part for part in re.split(r"[/\\]", pattern) if has_magic(part) or recursive)
        self.patterns.update(["**"] * recursive, ["*"] * pattern.endswith("**"))

    def stats(self, arguments: tuple[Any, ...], _: object) -> None:
        # Listener, guard and stand-in lie between.
        caller = sys._getframe(4)
        if caller.f_code.co_name in ("stat", "lstat") and caller.f_back:
            caller = caller.f_back
        is_standard = author_of(str(caller.f_globals.get("__name__"))) == STANDARD
        asks_more = not is_standard or caller.f_code.co_name in ("getsize", "getmtime", "getctime")
        if not asks_more or is_by_library():
            self.tests(*arguments[:1])
            return
        path = self.own(arguments[0]) if arguments else None
        if path is not None and not is_housekeeping():
            self.tests(path) if is_folder(signature_of(path)) else self.reads(path)

    def tests(self, given: object = None) -> None:
        """Past so many, the listing of its folder stands for a path."""
        is_many = len(self.tested) >= MAX_SINGLES
        text = text_of(given) or ""
        asked = os.path.dirname(text) or "." if is_many else text
        path = None if is_many and asked in self.folders_tested else self.own(asked)
        if path is None or is_housekeeping():
            return
        if is_many:
            self.folders_tested.add(asked)
            self.listed[path] = False
        elif path in self.tested:
            self.polled.add(path)
        else:
            self.tested[path] = signature_of(path)

    def expands(self, arguments: tuple[Any, ...], _: object) -> None:
        """polars, pyarrow and most others that read in compiled code do this first to each path that they are given."""
        if arguments and is_by_library() and not is_housekeeping():
            intent = library_intent()
            if intent == "write":
                self.may_write(arguments[0])
            self.hands(arguments[0], only_read=intent == "read")

    def hands(self, given: object, only_read: bool = False, most_inside: int = MAX_INSIDE) -> None:
        """A pattern stands for what fits it, and a folder for so many of the files below it."""
        text = text_of(given) or ""
        path = None if len(text) > 1000 or "://" in text or "\n" in text else self.own(plain_expanduser(text))
        if path is None or path in self.handed:
            return
        signature = signature_of(path)
        if not only_read and len(self.handed) < MAX_SINGLES:
            self.changes.expect(path, MAYBE)
        if signature is None and has_magic(path):
            for match in islice(iglob(path, recursive=True), MAX_INSIDE):
                self.hands(match, only_read, most_inside=0)
        elif is_folder(signature):
            if not is_under(notebook_folder(), path):
                self.listed[path] = False
                if not only_read and most_inside:
                    self.handed[path] = signature
                for inner in islice(files_below(path), most_inside):
                    self.hands(inner, only_read)
        elif only_read or (len(self.handed) >= MAX_SINGLES and signature is not None):
            self.reads(path)
        else:
            self.note_if_loading(path)
            self.handed[path] = signature

    def mentions(self, texts: Iterable[object], only_read: bool = False) -> None:
        """For what a query or an unknown library may take as paths. One that isn't there yet has to look like one."""
        for text in filter(None, map(text_of, texts)):
            if len(text) < 300 and (LIKE_A_PATH.search(text) or (text.isidentifier() and signature_of(text))):
                self.hands(text, only_read)

    def commands(self, command: str) -> None:
        for path, how in targets_of(command):
            self.may_write(path, how)
        most_inside = 0 if LISTS_ONLY.match(command) else MAX_SINGLES
        for word in words_of(command):
            if LIKE_A_PATH.search(word) or (word.isidentifier() and signature_of(word)):
                self.hands(word, most_inside=most_inside)

    def connects_database(self, given: object) -> None:
        text = text_of(given) or ""
        if text.startswith("file:"):
            text = "" if "mode=memory" in text else unquote(re.sub(r"^file:(//(?=/))?|\?.*", "", text))
        path = None if text.startswith(":") else self.own(text)
        if path is not None and not is_housekeeping():
            self.databases.setdefault(path, signature_of(path))
            self.changes.expect(path, DATABASE)

    def sends(self, socket: Any, *_: object) -> None:
        is_network = getattr(socket, "family", None) in (loaded("socket", "AF_INET"), loaded("socket", "AF_INET6"))
        if is_network and "network" not in self.effects and not is_housekeeping():
            self.effects.add("network")

    def starts(self, command: object) -> None:
        if not is_housekeeping():
            self.effects.add("process")
            words: Any = command if type(command) in (list, tuple) else [command]
            self.commands(" ".join(filter(None, map(text_of, words))))
            self.mentions(word for word in words if " " in (text_of(word) or ""))

    def executes(self, code: Any) -> None:
        if not code.co_filename.startswith((*LIBRARY_FOLDERS, "<")):
            self.may_be_loading = True
            self.loaded[os.path.abspath(code.co_filename)] = signature_of(code.co_filename)

    def has_changed_since_start(self, signature: Signature) -> bool:
        return signature is not None and signature[3] > self.began_ns - TICK_NS
