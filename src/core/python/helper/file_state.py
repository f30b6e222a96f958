"""How a path is at one moment, in terms that last beyond a kernel. Nothing done here counts as a cell's doing."""

from __future__ import annotations

import os
import stat
from hashlib import sha256
from typing import Iterable, Iterator, NamedTuple

from .disk import CHUNK_BYTES, plain_lstat
from .known import HOUSEKEEPERS

HOUSEKEEPERS.update(f"{__package__}.{name}" for name in ("file_state", "file_store"))

BINARY = getattr(os, "O_BINARY", 0)
KINDS = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}


class Unseen(str):
    """A path that no listener takes for one."""


class State(NamedTuple):
    #: One of `KINDS`, "absent", or "unknown".
    kind: str
    size: int = 0
    modified: int = 0
    mode: int = 0
    inode: int = 0
    #: Of a file's bytes, where they have been read. For a link, its target.
    digest: str | None = None


NOTHING, UNKNOWN = State("absent"), State("unknown")


def state_of(path: str) -> State:
    try:
        found = plain_lstat(path)
        kind = KINDS.get(stat.S_IFMT(found.st_mode))
        if kind == "file":
            return State(kind, found.st_size, found.st_mtime_ns, stat.S_IMODE(found.st_mode), found.st_ino)
        target = os.readlink(path) if kind == "link" else None
        return State(kind, mode=stat.S_IMODE(found.st_mode), digest=target) if kind else UNKNOWN
    except (FileNotFoundError, NotADirectoryError):
        return NOTHING
    except OSError:
        return UNKNOWN


def is_same(one: State, other: State) -> bool:
    if one.kind != other.kind or one.size != other.size:
        return False
    return one.digest == other.digest if one.digest and other.digest else one.modified == other.modified


def real_path(path: str) -> str:
    """From here, the paths that this tests on the way don't count as the cell's."""
    return os.path.realpath(path)


def paths_inside(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in os.listdir(Unseen(folder))]


def chunks_of(path: str, size: int, start: int = 0) -> Iterator[bytes]:
    descriptor = os.open(Unseen(path), os.O_RDONLY | BINARY)
    try:
        if start:
            os.lseek(descriptor, start, os.SEEK_SET)
        while size > 0:
            chunk = os.read(descriptor, min(size, CHUNK_BYTES))
            if not chunk:
                raise OSError(f"{path} has become shorter")
            size -= len(chunk)
            yield chunk
    finally:
        os.close(descriptor)


def bytes_of(path: str, size: int, start: int = 0) -> bytes:
    return b"".join(chunks_of(path, size, start))


def with_digest(state: State, chunks: Iterable[bytes]) -> State:
    """It stays without one if the bytes can't be read."""
    digest = sha256()
    try:
        for chunk in chunks:
            digest.update(chunk)
    except OSError:
        return state
    return State(*state[:-1], digest.hexdigest()[:32])


def write_new(path: str, chunks: Iterable[bytes], durably: bool = False) -> None:
    """Only its owner can read the file, and none is left if this fails."""
    descriptor = os.open(Unseen(path), os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, 0o600)
    try:
        with open(descriptor, "wb") as file:
            file.writelines(chunks)
            if durably:
                file.flush()
                os.fsync(descriptor)
    except BaseException:
        os.remove(Unseen(path))
        raise
