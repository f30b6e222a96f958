"""Reads all of a value that a scan only sampled. It is far quicker, and says only whether anything changed."""

from __future__ import annotations

from pickle import Pickler
from typing import Any
from zlib import crc32

from .faults import note_fault
from .look import WRITES, Trait
from .scan import Scan

# What one pass may read: of Python's own containers as pickle writes them, of other objects, and of arrays' data.
MAX_PICKLED = 16 << 20
MAX_OTHERS = 50_000
MAX_DATA = 256 << 20


class OutOfReach(Exception):
    pass


class Digest(Pickler):
    """pickle goes through Python's own containers in C. The helper's readers get the rest, so no user's code runs."""

    def __init__(self, closer: CloserLook) -> None:
        super().__init__(closer, 5)
        self.scan = closer.scan
        self.pending: list[Any] = []

    def reducer_override(self, value: object) -> Any:
        if value is int:
            return NotImplemented
        look = self.scan.looks.get(id(value)) or self.scan.look(value)
        if look.sampled or look.doubt < WRITES or self.scan.room < 0:
            raise OutOfReach
        self.pending += look.children
        return int, (id(value), look.content)


class CloserLook:
    def __init__(self, outside: dict[int, Trait]) -> None:
        self.scan = Scan(outside)
        self.scan.room, self.scan.budget.items, self.scan.budget.bytes = MAX_OTHERS, MAX_PICKLED // 8, MAX_DATA
        self.room = MAX_PICKLED
        self.checksum = 0

    def write(self, data: bytes) -> None:
        self.room -= len(data)
        if self.room < 0:
            raise OutOfReach
        self.checksum = crc32(data, self.checksum)

    def digest(self, value: object) -> int | None:
        """Nothing for a value that is too big, too deep or too closed even for this."""
        if self.room < 0:
            return None
        self.checksum, pickler, level = 0, Digest(self), [value]
        try:
            while level:
                pickler.dump(level)
                level, pickler.pending = pickler.pending, []
        except (OutOfReach, RecursionError):
            return None
        except Exception as error:
            note_fault("take a closer look at a value", error, type(value))
            return None
        return self.checksum
