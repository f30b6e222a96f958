"""Reads Python's own containers, constants and buffers."""

from __future__ import annotations

import gc
from io import SEEK_END
from itertools import islice
from typing import Any
from zlib import crc32

from .look import ARRAYS, SAMPLE, UNKNOWN_SIZE, Budget, Look, Read
from .peek import inherited, is_a, is_atom, loaded


def spread(items: Any, kind: Any, length: int) -> list[Any]:
    if kind is list or kind is tuple:
        return [*kind.__getitem__(items, slice(None, None, length // SAMPLE + 1)), kind.__getitem__(items, -1)]
    return list(islice(kind.__iter__(items), SAMPLE))


def collection_reader(kind: Any) -> Read:
    def read(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
        length = kind.__len__(value)
        if budget.affords(look, earlier, length):
            items = list(kind.__iter__(value))
            look.hold(items + list(dict.values(value)) if kind is dict else items)
            look.fixed = kind is tuple or kind is frozenset
            return
        items = spread(value, kind, length)
        look.hold(items, length)
        if kind is dict:
            look.hold(list(islice(dict.values(value), SAMPLE)), length)
        look.mix(length)
        look.hides = True
        look.size = UNKNOWN_SIZE if look.children else look.size + 40 * length

    return read


read_dict = collection_reader(dict)


def read_ordered(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    read_dict(look, value, budget, earlier)
    if not look.sampled:
        # Going through it would hash its keys. The collector has them in their order too.
        look.hold([item for item in gc.get_referents(value) if is_atom(item)])


def read_referents(look: Look, value: Any, *_: object) -> None:
    look.hold(gc.get_referents(value))


def read_fixed(look: Look, value: Any, *_: object) -> None:
    look.fixed = True


def read_wrapper(look: Look, value: Any, *_: object) -> None:
    look.fixed = True
    read_referents(look, value)


def constant_reader(method: str, base: type) -> Read:
    def read(look: Look, value: Any, *_: object) -> None:
        look.fixed = True
        look.mix(inherited(base, method)(value))
        look.size += inherited(base, "__sizeof__")(value)

    return read


def read_buffer(look: Look, buffer: Any, budget: Budget, earlier: Look | None) -> None:
    native = loaded("io", "StringIO" if is_a(buffer, loaded("io", "StringIO")) else "BytesIO")
    look.traits = ["volatile"]
    if native.closed.__get__(buffer):
        return
    position = native.tell(buffer)
    length = native.seek(buffer, 0, SEEK_END)
    native.seek(buffer, position)
    look.mix((position, length))
    look.size += length
    if budget.affords(look, earlier, 0, length):
        look.mix(native.getvalue(buffer))


def read_defaults(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    read_dict(look, value, budget, earlier)
    look.traits = ["volatile"]


def read_bytes(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    try:
        view = memoryview(value)
    except ValueError:
        # It has been released.
        return
    with view:
        look.size += view.nbytes
        look.mix(view.nbytes)
        look.extent = ARRAYS
        in_full = budget.affords(look, earlier, 0, view.nbytes)
        look.mix(crc32(view.tobytes() if in_full else view[:: len(view) // SAMPLE + 1].tobytes()))
    if type(value) is memoryview:
        look.children.append(value.obj)
