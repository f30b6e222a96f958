"""The files of the store of values. docs/stored-data.md has the format, which value-store.ts reads too."""

from __future__ import annotations

import json
import os
import struct
from contextlib import suppress
from itertools import count
from time import time
from typing import Any, BinaryIO, Iterable, Iterator
from zlib import crc32

from .file_state import BINARY
from .known import HOUSEKEEPERS
from .parts import Part
from .slices import SLICE_BYTES, all_cores, slices_of

VERSION = 2
#: The length of the head, and its checksum.
FOOT = struct.Struct("<II")
#: A file that has been half written for so long was left by a kill.
ABANDONED_SECONDS = 3600

# What this module does on disk is no cell's doing.
HOUSEKEEPERS.add(__name__)


class Damaged(Exception):
    pass


def open_own(path: str) -> BinaryIO:
    """To load a pickle is to run it, so the file must be one that no one else can have written."""
    file = open(path, "rb")  # noqa: SIM115
    status = os.fstat(file.fileno())
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        file.close()
        raise Damaged
    return file


def read_slice(file: BinaryIO, memory: Any, start: int, checksum: int) -> None:
    file.seek(start)
    if file.readinto(memory) != len(memory) or crc32(memory) != checksum:  # type: ignore[attr-defined]
        raise Damaged


class StoredPart:
    def __init__(self, file: BinaryIO, places: list[list[int]]) -> None:
        self.file, self.places = file, places
        self.size = sum(place[1] for place in places)

    def read_into(self, memory: Any, number: int = 0) -> Any:
        (start, length, *checksums), slices = self.places[number], slices_of(memory)
        if len(memory) != length or len(slices) != len(checksums):
            raise Damaged
        if len(slices) == 1:
            read_slice(self.file, memory, start, checksums[0])
        else:
            with all_cores() as threads:
                list(threads.map(self.read_apart, slices, count(start, SLICE_BYTES), checksums))
        return memory

    def read_apart(self, memory: memoryview, start: int, checksum: int) -> None:
        """Each thread needs its own position in the file."""
        with open_own(self.file.name) as file:
            read_slice(file, memory, start, checksum)

    def pieces(self) -> Iterator[bytearray]:
        return (self.read_into(bytearray(place[1]), number) for number, place in enumerate(self.places))


class StoredFile:
    def __init__(self, path: str) -> None:
        self.path, self.file = path, open_own(path)
        try:
            foot = self.file.seek(-FOOT.size, os.SEEK_END)
            length, checksum = FOOT.unpack(self.file.read())
            head = bytearray(min(length, foot))
            read_slice(self.file, head, foot - length, checksum)
            self.head = json.loads(head)
        except BaseException:
            self.file.close()
            raise

    def part(self, number: int) -> StoredPart:
        return StoredPart(self.file, self.head["parts"][number])

    def note_use(self) -> None:
        with suppress(OSError):
            os.utime(self.path)


def write(folder: str, head: dict[str, Any], parts: Iterable[Part]) -> str:
    """Gives the path of a file that counts for nothing until `commit`."""
    path = os.path.join(folder, f"{os.urandom(8).hex()}.part")
    try:
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, 0o600), "wb") as file:

            def place(piece: Any) -> list[int]:
                return [file.tell(), file.write(piece), *map(crc32, slices_of(piece))]

            text = json.dumps(
                {**head, "version": VERSION, "parts": [list(map(place, part.pieces())) for part in parts]}
            )
            file.write(text.encode() + FOOT.pack(len(text), crc32(text.encode())))
    except BaseException:
        remove(path)
        raise
    return path


def commit(path: str, name: str) -> None:
    os.replace(path, os.path.join(os.path.dirname(path), f"{name}.values"))


def remove(path: str) -> None:
    with suppress(OSError):
        os.remove(path)


def make_room(folder: str, room: int) -> None:
    """Drops the least recently used, until the rest fit in `room` bytes."""
    os.makedirs(folder, 0o700, exist_ok=True)
    files = []
    for entry in list(os.scandir(folder)):
        # Another Sayso may be doing the same.
        with suppress(FileNotFoundError):
            status = entry.stat()
            if entry.name.endswith(".values"):
                files.append((status.st_mtime, status.st_size, entry.path))
            elif entry.name.endswith(".part") and time() - status.st_mtime > ABANDONED_SECONDS:
                remove(entry.path)
    for _, size, path in sorted(files, reverse=True):
        room -= size
        if room < 0:
            remove(path)
