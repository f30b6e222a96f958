"""Reads objects whose state lies where Python can't see it: in C, or outside the kernel."""

from __future__ import annotations

import gc
from io import StringIO
from pickle import dumps
from typing import Any, Callable, Iterable
from zlib import crc32

from .containers import read_referents
from .look import ASKS, CALLS, DRIVES, PASSES, UNKNOWN_SIZE, WRITES, Look, Read
from .peek import attributes, is_a, is_atom, loaded


def read_opaque(look: Look, value: Any, *_: object) -> None:
    """One that changes only when it is trained or written to, not when it is used."""
    look.doubt = DRIVES
    look.size = UNKNOWN_SIZE


def read_native(look: Look, value: Any, *_: object) -> None:
    """An object written in C shows what it holds, and no more."""
    own = attributes(value)
    look.hold([item for item in gc.get_referents(value) if item is not own])
    look.doubt = CALLS
    look.size = UNKNOWN_SIZE


def read_sink(look: Look, value: Any, *_: object) -> None:
    """One that is there to be filled, so any function that is given it may change it."""
    read_native(look, value)
    look.doubt = PASSES
    look.traits = ["volatile"]


def read_iterator(look: Look, value: Any, *_: object) -> None:
    read_sink(look, value)
    look.doubt = ASKS


def read_position(look: Look, iterator: Any, *_: object) -> None:
    """An iterator over one of Python's own containers says how far it has got."""
    read_referents(look, iterator)
    look.mix(type(iterator).__length_hint__(iterator))
    look.traits = ["volatile"]


def read_client(look: Look, value: Any, *_: object) -> None:
    """It stands for something outside the kernel, and all that changes in it is connections and counters."""
    look.doubt = DRIVES
    look.external = True


def read_service(look: Look, value: Any, *_: object) -> None:
    """It leads to the whole process, so only its own numbers and texts are read, and what a thread is to work on."""
    look.doubt = WRITES
    members = attributes(value)
    # What a logger writes to a buffer in memory is there for a cell to read.
    handlers = members["handlers"] if type(members.get("handlers")) is list else [value]
    buffers = [stream for each in handlers for stream in [attributes(each).get("stream")] if type(stream) is StringIO]
    work = [members.get(name) for name in ("_target", "_args", "_kwargs", "function", "args", "kwargs")]
    look.hold([item for item in members.values() if is_atom(item)] + buffers + work)


def note_handle(look: Look, is_stored: bool, *traits: str, paths: Iterable[str] = ()) -> None:
    """For a connection or a cursor. A query leaves it as it was: databases.ts follows the rows it has yet to give."""
    look.doubt = WRITES
    look.size = UNKNOWN_SIZE
    look.external = is_stored
    look.traits = (
        [*traits, "stored-database", *(("database-file", path) for path in paths if path)] if is_stored else traits
    )


def read_counter(look: Look, value: Any, *_: object) -> None:
    read_referents(look, value)
    look.traits = ["volatile"]
    if all(is_a(child, type) for child in look.children):
        look.mix(loaded("itertools", "count").__repr__(value))


def state_reader(state_of: Callable[[Any], object]) -> Read:
    def read(look: Look, value: Any, *_: object) -> None:
        look.mix(crc32(dumps(state_of(value), 2)))
        look.traits = ["volatile"]

    return read
