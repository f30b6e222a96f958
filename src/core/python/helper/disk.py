"""Gives versions to what cells have read from the disk. A file is read again only if its size or times have changed."""

from __future__ import annotations

import os
import re
import stat
import sys
from contextlib import suppress
from fnmatch import fnmatch
from functools import lru_cache
from hashlib import sha256
from time import time_ns
from typing import Any, Iterator, Optional, Tuple

from .hooks import unfollowed
from .places import LITTER, name_of, path_of
from .regions import handles

#: Past this, any change to a file's size or times counts as a change to the file.
MAX_COMPARED_BYTES = 256 << 20
CHUNK_BYTES = 1 << 20
#: A file system's clock ticks so seldom that a second write can leave the times as they were.
TICK_NS = 20_000_000
ABSENT = "absent"
#: A Jupyter server lists none of these, and a host may have only that to go by.
UNLISTED = re.compile(r"\..*|__pycache__|.*(\.pyc|\.pyo|\.so|\.dylib|~)", re.S)
#: Of a batch's folders, so many are remembered.
MAX_SIGHTED_FOLDERS = 200

#: Its type, size, times of writing and of any change, and inode. Nothing where there is no such file.
Signature = Optional[Tuple[int, int, int, int, int]]

# The functions in `os` are stand-ins while cells are followed.
plain_stat, plain_lstat = unfollowed(os.stat), unfollowed(os.lstat)


def signature_of(path: str) -> Signature:
    try:
        found = plain_stat(path)
    except (OSError, ValueError):
        return None
    return stat.S_IFMT(found.st_mode), found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino


def is_file(signature: Signature) -> bool:
    return signature is not None and signature[0] == stat.S_IFREG


def is_folder(signature: Signature) -> bool:
    return signature is not None and signature[0] == stat.S_IFDIR


@lru_cache(maxsize=1)
def open_inodes() -> frozenset[int]:
    """Of the files that this process has open. Clear its cache before each round of questions."""
    inodes = set()
    for descriptor in map(int, os.listdir("/dev/fd")) if sys.platform in ("linux", "darwin") else range(256):
        with suppress(OSError):
            found = os.fstat(descriptor)
            inodes.update([found.st_ino] if stat.S_ISREG(found.st_mode) else [])
    return frozenset(inodes)


@lru_cache(maxsize=None)
def real_folder(folder: str) -> str:
    """Clear its cache before each round of questions."""
    return os.path.realpath(folder)


def target_of(path: str) -> str:
    """As `realpath`, but quick for many files in one folder."""
    with suppress(OSError):
        if stat.S_ISLNK(plain_lstat(path).st_mode):
            return os.path.realpath(path)
    folder, name = os.path.split(path)
    return os.path.join(real_folder(folder), name)


def entries_of(folder: str) -> list[os.DirEntry[str]] | None:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return None


def presence_of(signature: Signature) -> str:
    return ABSENT if signature is None else "folder" if is_folder(signature) else "file"


def new_version() -> str:
    return f"disk {next(handles)}"


def utf16(text: str) -> bytes:
    return text.encode("utf-16-be", "surrogatepass")


class Presence:
    """Whether there is anything at a path. It is also the base of all that can be read there."""

    kind = "path"

    def __init__(self, name: str) -> None:
        self.name = name
        self.signature: Any = ()
        self.version = ""

    def look(self) -> None:
        self.signature = signature_of(path_of(self.name))
        self.version = presence_of(self.signature)

    def chores(self) -> Iterator[None]:
        """Work that can wait until the kernel is idle, in small steps."""
        return iter(())

    def watched(self) -> list[tuple[str, str | None]]:
        """Folders, each with the name in it whose events matter. With no name, all do."""
        return [os.path.split(path_of(self.name))]

    def describe(self) -> dict[str, Any]:
        return {"kind": self.kind, "name": self.name, "version": self.version}

    def sightings(self) -> list[dict[str, Any]]:
        """How it was at the last look, for a host to compare with later. See past/stored.ts."""
        return [{"kind": "path", "path": self.name, "is": self.version}]


class Listing(Presence):
    """The names in a folder, or those that fit any of some patterns."""

    kind = "folder"

    def __init__(self, folder: str, patterns: tuple[str, ...]) -> None:
        super().__init__(f"{folder}/{'|'.join(patterns)}")
        self.folder, self.patterns = folder, patterns
        self.listed = ""

    def look(self) -> None:
        path = path_of(self.folder)
        signature = signature_of(path)
        if signature == self.signature:
            return
        self.signature = () if signature and time_ns() - signature[3] < TICK_NS else signature
        entries = entries_of(path) or []
        self.version = self.version_of(entries)
        names = [entry.name for entry in entries if self.takes(entry) and not UNLISTED.fullmatch(entry.name)]
        # In JavaScript's order.
        self.listed = sha256(os.fsencode("/".join(sorted(names, key=utf16)))).hexdigest()[:16]

    def version_of(self, entries: list[os.DirEntry[str]]) -> str:
        return sha256(os.fsencode("/".join(sorted(entry.name for entry in entries if self.takes(entry))))).hexdigest()

    def takes(self, entry: os.DirEntry[str]) -> bool:
        fits = (entry.is_dir() if each == "**" else fnmatch(entry.name, each) for each in self.patterns)
        return not LITTER.fullmatch(entry.name) and (not self.patterns or any(fits))

    def watched(self) -> list[tuple[str, str | None]]:
        return [(path_of(self.folder), None), os.path.split(path_of(self.folder))]

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "path": self.folder + "/"}

    def sightings(self) -> list[dict[str, Any]]:
        return [{"kind": "folder", "path": self.folder, "patterns": self.patterns, "names": self.listed}]


class Content(Presence):
    """A file's bytes. Equal bytes have one version, as far as each was read in time."""

    kind = "file"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.is_database = False
        self.digest: str | None = None
        #: By digest. Only a file of one of these sizes is worth reading.
        self.versions: dict[str, str] = {}
        self.sizes: set[int | None] = set()
        self.is_recent = False
        #: Its signature and version before the last change.
        self.previous: tuple[Any, str] = (), ""

    def paths(self) -> list[str]:
        path = path_of(self.name)
        return [path, path + "-wal", path + ".wal"] if self.is_database else [path]

    def sign(self) -> Any:
        """A database's newest changes may be in a log beside it."""
        own, *logs = map(signature_of, self.paths())
        return (own, *(log[:3] for log in logs if log and log[1]))

    def look(self) -> None:
        signature = self.sign()
        if signature == self.signature and not (self.is_recent and self.digest):
            return
        if signature != self.signature:
            self.previous = self.signature[:1], self.version
        earlier, self.digest = self.digest, None
        is_new, self.signature = signature != self.signature, signature
        self.is_recent = is_file(signature[0]) and time_ns() - signature[0][3] < TICK_NS
        if self.size() in self.sizes:
            list(self.read())
        if self.digest is not None and self.digest in self.versions:
            self.version = self.versions[self.digest]
        elif not is_new and self.digest is None:
            self.digest = earlier
        else:
            self.version = ABSENT if signature[0] is None else new_version()
        self.remember()

    def version_at(self, signature: Signature) -> str | None:
        if signature == self.signature[0]:
            return self.version
        earlier_signature, earlier_version = self.previous
        return earlier_version if (signature,) == earlier_signature else None

    def size(self) -> int | None:
        """Nothing for what can't be compared by its bytes."""
        own, *logs = self.signature
        return own[1] if is_file(own) and own[1] <= MAX_COMPARED_BYTES and not logs else None

    def is_open(self) -> bool:
        return is_file(self.signature[0]) and self.signature[0][4] in open_inodes()

    def read(self) -> Iterator[None]:
        signature, digest = self.signature, sha256()
        # To close a second handle on a file would drop the locks that a database holds through the first.
        if self.size() is None or self.is_open():
            return
        try:
            with open(path_of(self.name), "rb", buffering=0) as file:
                for chunk in iter(lambda: file.read(CHUNK_BYTES), b""):
                    digest.update(chunk)
                    yield
        except OSError:
            # With no digest, any change to its times makes its readers stale.
            return
        if signature == self.signature == self.sign():
            self.digest = digest.hexdigest()

    def remember(self) -> None:
        if self.digest is not None:
            self.versions[self.digest] = self.version
            self.sizes.add(self.size())

    def chores(self) -> Iterator[None]:
        if self.digest is None:
            yield from self.read()
            self.remember()

    def watched(self) -> list[tuple[str, str | None]]:
        # A link's own folder hears nothing of a change to its target.
        return [os.path.split(path) for each in self.paths() for path in {each, target_of(each)}]

    def sightings(self) -> list[dict[str, Any]]:
        own = self.signature[0]
        if not is_file(own):
            return [] if own else [{"kind": "path", "path": self.name, "is": ABSENT}]
        found = {"kind": "file", "path": self.name, "size": own[1], "modified": own[2] / 1e6, "changed": own[3] / 1e6}
        if self.is_database:
            found["logged"] = max((log[2] / 1e6 for log in self.signature[1:]), default=0)
        return [{**found, "digest": self.digest} if self.digest else found]


class Batch(Presence):
    """The many files that one run read after its first. Nothing is done about them until the kernel is idle."""

    kind = "files"

    def __init__(self, name: str, paths: Iterator[str], since_ns: int) -> None:
        super().__init__(name)
        self.version = new_version()
        self.unseen, self.since_ns = paths, since_ns
        self.members: dict[str, Content] = {}
        self.culprit: str | None = None
        self.folders: list[dict[str, Any]] = []

    def look(self) -> None:
        for member in self.members.values():
            version = member.version
            member.look()
            if member.version != version:
                self.blame(member)

    def blame(self, member: Content) -> None:
        if self.culprit is None:
            self.version, self.culprit = new_version(), member.name

    def meet_members(self) -> Iterator[None]:
        for path in self.unseen:
            member = Content(name_of(path))
            member.look()
            self.members.setdefault(member.name, member)
            if member.signature[0] and member.signature[0][3] > self.since_ns:
                self.blame(member)
            yield

    def chores(self) -> Iterator[None]:
        yield from self.meet_members()
        yield from self.sight_folders()
        for member in self.members.values():
            yield from member.chores()

    def let_go(self) -> Iterator[None]:
        """Freeing so many takes as long as a small cell does."""
        self.members = {}
        yield

    def sight_folders(self) -> Iterator[None]:
        """Its files are too many to remember, so all with their endings in their folders stand for them."""
        patterns: dict[str, set[str]] = {}
        for name in self.members:
            patterns.setdefault(os.path.dirname(name) or ".", set()).add("*" + os.path.splitext(name)[1])
        for folder in list(patterns)[:MAX_SIGHTED_FOLDERS]:
            listing = Listing(folder, tuple(sorted(patterns[folder])))
            listing.look()
            self.folders += [{**each, "until": self.since_ns / 1e6} for each in listing.sightings()]
            yield

    def sightings(self) -> list[dict[str, Any]]:
        return list(self.folders)

    def watched(self) -> list[tuple[str, str | None]]:
        return [(folder, None) for folder in {os.path.dirname(path_of(name)) for name in self.members}]

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "path": self.culprit or "other files"}
