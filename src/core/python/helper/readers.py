"""Picks, for each class, a safe way to read its instances. Those for Python's own classes are listed here."""

from __future__ import annotations

import struct
from collections import deque
from functools import cached_property
from types import FunctionType, MemberDescriptorType
from typing import Any

from .containers import (
    collection_reader,
    constant_reader,
    read_buffer,
    read_bytes,
    read_defaults,
    read_fixed,
    read_ordered,
    read_referents,
    read_wrapper,
)
from .functions import (
    read_builtin,
    read_cached_function,
    read_class,
    read_code,
    read_function,
    read_generator,
    read_module,
)
from .known import BY_MODULE, CONSTANTS, NATIVE, PARTS, REMAINING, WHOLE, by_module, lineage
from .look import DRIVES, UNKNOWN_SIZE, WRITES, Budget, Look, Read
from .native import (
    read_client,
    read_counter,
    read_iterator,
    read_native,
    read_position,
    read_service,
    read_sink,
)
from .peek import dict_getter, full_name, inherited, is_library_class, of_class

POINTER = struct.calcsize("P")
SEQUENCES: tuple[Any, ...] = ([], (), range(0), "", "é", b"", {}, set())


def read_nothing(*_: object) -> None:
    pass


BY_MODULE.update(dict.fromkeys(("_abc", "re", "typing", "pathlib", "zoneinfo"), read_fixed))
BY_MODULE.update(dict.fromkeys(("threading", "_thread", "asyncio"), read_service))
BY_MODULE.update(dict.fromkeys(("socket", "ssl"), read_client))
NATIVE.update(dict.fromkeys(("xml", "_csv", "_hashlib", "_queue", "zlib", "_bz2", "_lzma", "mmap"), read_sink))
WHOLE.update(
    {
        "builtins.type": read_class,
        "builtins.module": read_module,
        "builtins.function": read_function,
        "builtins.code": read_code,
        "builtins.generator": read_generator,
        "builtins.builtin_function_or_method": read_builtin,
        "builtins.cell": read_referents,
        **dict.fromkeys(("builtins.method", "builtins.mappingproxy", "builtins.slice"), read_wrapper),
        **dict.fromkeys(("builtins.dict_keys", "builtins.dict_values", "builtins.dict_items"), read_wrapper),
        **dict.fromkeys(("builtins.property", "builtins.classmethod", "builtins.staticmethod"), read_wrapper),
        **dict.fromkeys(("builtins.member_descriptor", "builtins.getset_descriptor", "builtins.frame"), read_fixed),
        **dict.fromkeys(("builtins.method_descriptor", "builtins.wrapper_descriptor"), read_fixed),
        **dict.fromkeys(("types.GenericAlias", "types.UnionType", "_collections._tuplegetter"), read_fixed),
        **dict.fromkeys(("weakref.ReferenceType", "builtins.weakref", "builtins.traceback"), read_fixed),
        **{full_name(type(iter(items))): read_position for items in SEQUENCES},
        "datetime.tzinfo": read_fixed,
    }
)
PARTS.update(
    {
        **{full_name(kind): collection_reader(kind) for kind in (list, tuple, set, frozenset, deque, dict)},
        "collections.defaultdict": read_defaults,
        **dict.fromkeys(("_io.StringIO", "_io.BytesIO"), read_buffer),
        "collections.OrderedDict": read_ordered,
        **dict.fromkeys(("builtins.bytearray", "builtins.memoryview", "array.array"), read_bytes),
        "builtins.BaseException": read_nothing,
        "functools.partial": read_nothing,
        "functools._lru_cache_wrapper": read_cached_function,
        "itertools.count": read_counter,
    }
)
CONSTANTS.update(dict.fromkeys(("builtins.int", "builtins.float", "builtins.complex", "builtins.range"), "__repr__"))
CONSTANTS.update(dict.fromkeys(("datetime.date", "datetime.timedelta", "decimal.Decimal"), "__repr__"))
CONSTANTS.update({"builtins.str": "__hash__", "builtins.bytes": "__hash__", "datetime.datetime": "ctime"})


def slots_of(cls: type) -> list[Any]:
    members = (member for base in of_class(cls, "__mro__") for member in of_class(base, "__dict__").values())
    slots = [member for member in members if type(member) is MemberDescriptorType]
    return [slot for slot in slots if slot.__name__ not in ("__dict__", "__weakref__", "__vectorcalloffset__")]


def has_hidden_state(cls: type) -> bool:
    """Whether its instances take more room than their attributes explain, as those of a class written in C do."""
    pointers = len(slots_of(cls)) + sum(of_class(cls, name) > 0 for name in ("__dictoffset__", "__weakrefoffset__"))
    return bool(of_class(cls, "__basicsize__") > object.__basicsize__ + POINTER * pointers)


def is_memo(attribute: str) -> bool:
    """A library's caches fill as an object is looked at, and make no difference to what it gives."""
    private = attribute.startswith("_")
    return private and ("cache" in attribute or attribute.startswith("_has_")) or attribute in ("diagn", "_nobs_int")


def with_attributes(cls: type, read_rest: Read) -> Read:
    library = is_library_class(cls)
    slots = [slot for slot in slots_of(cls) if not (library and is_memo(slot.__name__))]
    getter = dict_getter(cls)
    finalized = not library and inherited(cls, "__del__") is not None
    members = (pair for base in of_class(cls, "__mro__") for pair in of_class(base, "__dict__").items())
    cached = {name for name, member in members if type(member) is cached_property} if library else set()
    # A sparse matrix, for one, keeps its items in the arrays that it holds.
    passes_on = WRITES if type(inherited(cls, "__setitem__")) is FunctionType else DRIVES
    # SQLAlchemy loads a row's attributes as they are asked for, and making it anew may insert it again.
    is_row = inherited(cls, "_sa_class_manager") is not None
    if library and not slots and not getter:
        return read_rest

    def read(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
        read_rest(look, value, budget, earlier)
        parts = []
        for name, item in list(dict.items(getter(value))) if getter else ():
            if not (library and type(name) is str and (name in cached or is_memo(name))):
                parts += [name, item]
        for slot in slots:
            try:
                parts.append(slot.__get__(value))
            except AttributeError:
                parts.append(Ellipsis)
        look.hold(parts if library else [*parts, cls])
        look.fixed = look.fixed and not getter
        look.external = is_row
        look.passes_on = max(look.passes_on, passes_on)
        if finalized:
            look.size = UNKNOWN_SIZE

    return read


def reader_for(cls: type) -> Read:
    read = None if type.__subclasscheck__(type, cls) else by_module(BY_MODULE, cls)
    if read:
        return read
    for name, base in lineage(cls):
        if name in WHOLE:
            return WHOLE[name]
        if name in PARTS:
            return with_attributes(cls, PARTS[name])
        if name in CONSTANTS:
            return with_attributes(cls, constant_reader(CONSTANTS[name], base))
    return by_module(REMAINING, cls) or with_attributes(cls, hidden_state_reader(cls))


def hidden_state_reader(cls: type) -> Read:
    if not has_hidden_state(cls):
        return read_nothing
    return read_iterator if inherited(cls, "__next__") else by_module(NATIVE, cls) or read_native
