"""Notes what the running cell does outside the kernel, as it happens. It only listens, and has to be quick."""

from __future__ import annotations

import os
import re
import sys
from glob import glob, has_magic
from itertools import islice
from time import time_ns
from typing import Any, Callable, Iterable, Iterator
from urllib.parse import unquote

from .callers import STANDARD, author_of, is_by_library, is_housekeeping, modules_loading
from .disk import TICK_NS, Signature, is_folder, signature_of
from .hooks import ImportWatch, before_calls, guarded, listen, process_listeners
from .known import WHEN_IMPORTED
from .peek import is_a, loaded
from .places import LIBRARY_FOLDERS, is_under, is_users, notebook_folder

#: Past so many files, those that a cell reads are only listed until the kernel is idle.
MAX_SINGLES = 200
WRITING = os.O_WRONLY | os.O_RDWR
WORDS = re.compile(r"""'([^'\n]+)'|"([^"\n]+)"|([^\s'"<>|;&=(),]+)""")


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


class Access:
    """All paths are absolute. A signature is the one that a file had when the cell first came to it."""

    def __init__(self) -> None:
        self.began_ns = time_ns()
        self.read: dict[str, Signature] = {}
        #: As they were given, each group with the working directory of the time.
        self.more: list[tuple[str, list[Any]]] = []
        #: Each with how: "replaced" or "continued".
        self.written: dict[str, str] = {}
        #: What compiled code or another process was given. Whether it read or wrote shows only afterwards.
        self.handed: dict[str, Signature] = {}
        self.databases: dict[str, Signature] = {}
        self.tested: set[str] = set()
        self.folders_tested: set[str] = set()
        #: Each with whether it was for a pattern.
        self.listed: dict[str, bool] = {}
        self.patterns: set[str] = set()
        self.temporary: list[str] = []
        #: What was there before the first write.
        self.found: dict[str, Signature] = {}
        #: By one of the user's own modules, the files that it read as it loaded.
        self.read_by_modules: dict[str, set[str]] = {}
        self.may_be_loading = False
        #: The globals that a query named.
        self.names: set[str] = set()
        self.has_queried = False
        #: The libraries whose hidden state it changed for good.
        self.changed_modules: set[str] = set()
        self.effects: set[str] = set()

    def own(self, path: object) -> str | None:
        text = text_of(path)
        if not text or text.startswith(LIBRARY_FOLDERS) or "\0" in text:
            return None
        absolute = os.path.abspath(text)
        return absolute if is_users(absolute) else None

    def opens(self, given: object, _: object, flags: int) -> None:
        path = self.own(given)
        if path is None:
            return
        if flags & WRITING:
            # `r+` and a database's own way of opening often write nothing.
            if flags & (os.O_TRUNC | os.O_EXCL | os.O_APPEND):
                self.writes(path, "continued" if flags & os.O_APPEND else "replaced")
            else:
                self.handed.setdefault(path, signature_of(path))
        else:
            self.reads(path)

    def reads(self, path: str) -> None:
        if path in self.read or self.written.get(path) == "replaced":
            return
        if self.may_be_loading:
            loading = modules_loading()
            self.may_be_loading = bool(loading)
            for module in loading:
                self.read_by_modules.setdefault(module, set()).add(path)
        if self.more:
            self.more[-1][1].append(path)
            return
        self.read[path] = signature_of(path)
        if len(self.read) >= MAX_SINGLES:
            self.list_further_reads()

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

    def writes(self, given: object, how: str = "replaced") -> None:
        path = self.own(given)
        if path is not None and path not in self.written and not is_housekeeping():
            self.written[path] = how
            self.found[path] = signature_of(path)

    def alters(self, path: object, *rest: object) -> None:
        """For the events that end in a folder's descriptor. `rmtree` works through those, and has its own event."""
        if not rest or rest[-1] in (None, -1):
            self.writes(path)

    def makes_folder(self, given: object, *rest: object) -> None:
        path = self.own(given)
        if path is not None and signature_of(path) is None:
            self.alters(path, *rest)

    def renames(self, old: object, new: object, *_: object) -> None:
        self.writes(old)
        self.writes(new)

    def lists(self, given: object) -> None:
        path = self.own("." if given is None else given)
        if path is not None and path not in self.written and not is_housekeeping():
            frame = sys._getframe(1)
            while frame.f_back and frame.f_code.co_filename.startswith("<frozen sayso.hooks"):
                frame = frame.f_back
            caller = str(frame.f_globals.get("__name__"))
            by_pattern = caller.startswith(("glob", "pathlib")) and "iterdir" not in frame.f_code.co_name
            self.listed[path] = self.listed.get(path, True) and by_pattern

    def globs(self, *arguments: object, recursive: bool = False) -> None:
        pattern = text_of(arguments[-1]) or "*"
        self.patterns.update(part for part in re.split(r"[/\\]", pattern) if has_magic(part) or recursive)
        self.patterns.update(["**"] * recursive)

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
            self.tested.add(path) if is_folder(signature_of(path)) else self.reads(path)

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
        else:
            self.tested.add(path)

    def expands(self, arguments: tuple[Any, ...], _: object) -> None:
        """polars, pyarrow and most others that read in compiled code do this first to each path that they are given."""
        if arguments and is_by_library() and not is_housekeeping():
            self.hands(arguments[0])

    def hands(self, given: object, whole_folders: bool = True) -> None:
        text = text_of(given) or ""
        if len(text) > 1000 or "://" in text or "\n" in text:
            return
        path = self.own(plain_expanduser(text))
        if path is None or path in self.handed:
            return
        signature = signature_of(path)
        if signature is None and has_magic(path):
            for match in glob(path, recursive=True):
                self.hands(match, whole_folders=False)
        elif is_folder(signature) and not is_under(notebook_folder(), path):
            self.handed[path] = signature
            self.listed[path] = False
            for folder, _, names in os.walk(path) if whole_folders else ():
                for name in names:
                    self.hands(os.path.join(folder, name))
        elif len(self.handed) >= MAX_SINGLES and signature is not None:
            self.reads(path)
        elif not is_folder(signature):
            self.handed[path] = signature

    def mentions(self, texts: Iterable[object]) -> None:
        """For what a command, a query or an unknown library may take as paths: each text, and each word in it."""
        for text in filter(None, map(text_of, texts)):
            for word in {text, *map("".join, WORDS.findall(text[:20_000]))}:
                # `*` alone is SQL's, and a path that isn't there yet has to look like one.
                if re.search(r"[\w*]\.[A-Za-z]\w*$|\w/", word) or (word.isidentifier() and signature_of(word)):
                    self.hands(word, whole_folders=word != text or len(word) < 200)

    def connects_database(self, given: object) -> None:
        text = text_of(given) or ""
        if text.startswith("file:"):
            text = "" if "mode=memory" in text else unquote(re.sub(r"^file:(//(?=/))?|\?.*", "", text))
        path = None if text.startswith(":") else self.own(text)
        if path is not None and not is_housekeeping():
            self.databases.setdefault(path, signature_of(path))

    def sends(self, socket: Any, *_: object) -> None:
        is_network = getattr(socket, "family", None) in (loaded("socket", "AF_INET"), loaded("socket", "AF_INET6"))
        if is_network and "network" not in self.effects and not is_housekeeping():
            self.effects.add("network")

    def starts(self, command: object) -> None:
        if not is_housekeeping():
            self.effects.add("process")
            self.mentions(command if type(command) in (list, tuple) else [command])  # type: ignore[arg-type]

    def executes(self, code: Any) -> None:
        self.may_be_loading = self.may_be_loading or not code.co_filename.startswith((*LIBRARY_FOLDERS, "<"))

    def has_changed_since_start(self, signature: Signature) -> bool:
        return signature is not None and signature[3] > self.began_ns - TICK_NS


plain_expanduser = getattr(os.path.expanduser, "_sayso_original", os.path.expanduser)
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

    def hand_all(access: Access, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        for path in [*arguments, *keywords.values()]:
            if "." in (text_of(path) or ""):
                access.hands(path)

    before_calls(owner, names, noting(hand_all))


def follow_connections(owner: object, names: str) -> None:
    before_calls(owner, names, noting(lambda access, *_: access.effects.add("network")))


def follow_sends(socket_class: object) -> None:
    """A connection that is kept alive raises no event after its first use."""
    before_calls(socket_class, "send sendall", noting(lambda access, arguments, _: access.sends(*arguments)))


def install() -> None:
    before_calls(os, "stat lstat", noting(Access.stats))
    tests = noting(lambda access, arguments, _: access.tests(*arguments[:1]))
    before_calls(os, "access", tests)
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


def begin() -> Access:
    access = Access()
    current[:] = [access]
    listen("open", access.opens)
    listen("os.chdir", access.changes_directory)
    listen("os.listdir os.scandir", access.lists)
    listen("glob.glob", lambda pattern, _: access.globs(pattern))
    listen("pathlib.Path.glob", access.globs)
    listen("pathlib.Path.rglob", lambda *arguments: access.globs(*arguments, recursive=True))
    listen("os.remove os.rmdir shutil.rmtree", access.alters)
    listen("os.truncate", lambda path, _: access.writes(path))
    listen("os.mkdir", access.makes_folder)
    listen("os.rename", access.renames)
    listen("os.link os.symlink", lambda _, path, *__: access.writes(path))
    listen("tempfile.mkstemp tempfile.mkdtemp", lambda path: access.temporary.append(os.fsdecode(path)))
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
