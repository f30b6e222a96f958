"""Picks, for each class, a safe way to read its instances."""

from __future__ import annotations

import dis
import gc
import struct
from collections import deque
from functools import lru_cache
from itertools import islice
from pickle import dumps
from types import CodeType, MemberDescriptorType
from typing import Any, Callable, Optional
from zlib import crc32

from .arrays import read_array, read_frame, read_index
from .look import DRIVES, PASSES, SAMPLE, UNKNOWN_SIZE, Budget, Look
from .peek import (
    attributes,
    dict_getter,
    full_name,
    inherited,
    is_a,
    is_atom,
    is_library_class,
    library_of,
    lives_in_library,
    loaded,
    module_of,
    of_class,
)

Read = Callable[[Look, Any, Budget, Optional[Look]], None]

POINTER = struct.calcsize("P")
# Their objects belong to the process rather than to the notebook, or never change but for a cache.
INERT_MODULES = (
    *("logging", "threading", "_thread", "asyncio", "ipykernel", "zmq", "comm", "IPython.core.interactiveshell"),
    *("weakref", "_abc", "re", "typing", "pathlib", "zoneinfo", "dateutil", "pytz", "pyarrow", "pandas._libs.tslibs"),
    *("pandas._libs.missing", "pandas._config", "numpy.dtypes"),
)
CLASS_BOOKKEEPING = {"__dict__", "__weakref__", "__slotnames__", "__firstlineno__", "__annotations_cache__"}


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
        look.hold(items + list(islice(dict.values(value), SAMPLE)) if kind is dict else items)
        look.mix(length)
        look.hides = True
        look.size = UNKNOWN_SIZE if look.children else 80 * length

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

    return read


def read_opaque(look: Look, value: Any, *_: object) -> None:
    look.doubt = DRIVES
    look.size = UNKNOWN_SIZE


def read_iterator(look: Look, value: Any, *_: object) -> None:
    read_referents(look, value)
    look.doubt = PASSES
    look.traits = ["volatile"]
    look.size = UNKNOWN_SIZE


def read_counter(look: Look, value: Any, *_: object) -> None:
    read_referents(look, value)
    look.traits = ["volatile"]
    if all(is_a(child, type) for child in look.children):
        look.mix(loaded("itertools", "count").__repr__(value))


def read_cached_function(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    info = type(value).cache_info(value)
    look.mix(tuple(info))
    look.traits = ["volatile"]
    if budget.affords(look, earlier, info.currsize):
        read_referents(look, value)


def read_bytes(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    with memoryview(value) as view:
        look.size += view.nbytes
        look.mix(view.nbytes)
        in_full = budget.affords(look, earlier, 0, view.nbytes)
        look.mix(crc32(view.tobytes() if in_full else view[:: len(view) // SAMPLE + 1].tobytes()))
    if type(value) is memoryview:
        look.children.append(value.obj)


def state_reader(state_of: Callable[[Any], object]) -> Read:
    def read(look: Look, value: Any, *_: object) -> None:
        look.mix(crc32(dumps(state_of(value), 2)))
        look.traits = ["volatile"]

    return read


def bit_generator_state(bits: Any) -> object:
    return bits.state, getattr(bits._seed_seq, "n_children_spawned", 0)


def read_artist(look: Look, value: Any, *_: object) -> None:
    """A figure has many thousands of parts, which drawing changes. It counts as one object that any use may change."""
    fields = attributes(value)
    figure = fields.get("_parent_figure", fields.get("figure"))
    if figure is not None and figure is not value:
        look.children.append(figure)
    look.doubt = PASSES
    look.traits = ["volatile"]
    look.size = UNKNOWN_SIZE


@lru_cache(maxsize=4096)
def globals_read(code: CodeType) -> tuple[str, ...]:
    names = {op.argval for op in dis.get_instructions(code) if op.opname.endswith(("_GLOBAL", "LOAD_NAME"))}
    for constant in code.co_consts:
        if type(constant) is CodeType:
            names.update(globals_read(constant))
    return tuple(sorted(names))


def read_code(look: Look, code: Any, *_: object) -> None:
    look.fixed = True
    look.mix((code.co_code, code.co_names))
    look.hold(code.co_consts)


def note_code(look: Look, code: CodeType, namespace: Any) -> None:
    if namespace.get("__name__") == "__main__":
        look.names = globals_read(code)
        look.traits = [*look.traits, "code"]
        look.children.append(code)


def read_function(look: Look, function: Any, *_: object) -> None:
    if lives_in_library(function, function.__module__, function.__qualname__):
        look.fixed = True
        look.traits = ["library:" + library_of(function)]
        return
    look.traits = ["function"]
    look.hold([function.__defaults__, function.__kwdefaults__, function.__closure__, function.__doc__])
    look.hold([*function.__dict__, *function.__dict__.values()])
    note_code(look, function.__code__, function.__globals__)


def read_generator(look: Look, generator: Any, *_: object) -> None:
    frame = generator.gi_frame
    if frame is not None:
        read_iterator(look, generator)
        note_code(look, generator.gi_code, frame.f_globals)
        # Asking for the frame made it one of the referents, if it wasn't before.
        look.children = [child for child in look.children if child is not frame]
        look.mix(frame.f_lasti)


def read_class(look: Look, cls: Any, *_: object) -> None:
    if is_library_class(cls):
        look.fixed = True
        look.traits = ["library:" + library_of(cls)]
        return
    members = [pair for pair in of_class(cls, "__dict__").items() if pair[0] not in CLASS_BOOKKEEPING]
    look.hold([part for pair in members for part in pair])
    look.children += [*of_class(cls, "__bases__"), type(cls)]
    look.traits = ["function"]


def read_module(look: Look, module: Any, *_: object) -> None:
    look.fixed = True
    look.traits = ["library:" + library_of(module)]


def read_builtin(look: Look, function: Any, *_: object) -> None:
    look.fixed = True
    look.mix(function.__name__)
    look.hold([function.__self__])


def read_nothing(*_: object) -> None:
    pass


# These give all that there is to see. For the others, an instance's attributes are read as well.
WHOLE: dict[str, Read] = {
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
    **dict.fromkeys(("builtins.method_descriptor", "builtins.wrapper_descriptor", "builtins.traceback"), read_fixed),
    **dict.fromkeys(("numpy.dtype", "numpy.ufunc", "numpy._ArrayFunctionDispatcher", "datetime.tzinfo"), read_fixed),
    **dict.fromkeys(("types.GenericAlias", "types.UnionType", "_collections._tuplegetter"), read_fixed),
    "matplotlib.artist.Artist": read_artist,
    "pandas.core.generic.NDFrame": read_frame,
    **dict.fromkeys(("pandas.core.indexes.base.Index", "pandas.Index"), read_index),
}
PARTS: dict[str, Read] = {
    **{full_name(kind): collection_reader(kind) for kind in (list, tuple, set, frozenset, deque, dict)},
    "collections.OrderedDict": read_ordered,
    **dict.fromkeys(("builtins.bytearray", "builtins.memoryview", "array.array"), read_bytes),
    "builtins.BaseException": read_nothing,
    "functools.partial": read_nothing,
    "functools._lru_cache_wrapper": read_cached_function,
    "itertools.count": read_counter,
    "numpy.ndarray": read_array,
    "_random.Random": state_reader(lambda generator: loaded("_random", "Random").getstate(generator)),
    "numpy.random.bit_generator.BitGenerator": state_reader(bit_generator_state),
    "numpy.random._generator.Generator": read_referents,
    "numpy.random.mtrand.RandomState": state_reader(
        lambda generator: loaded("numpy.random", "RandomState").get_state(generator, legacy=False)
    ),
}
CONSTANTS = {
    **dict.fromkeys(("builtins.int", "builtins.float", "builtins.complex", "builtins.range"), "__repr__"),
    **dict.fromkeys(("builtins.str", "builtins.bytes"), "__hash__"),
    **dict.fromkeys(("datetime.date", "datetime.timedelta", "decimal.Decimal"), "__repr__"),
    "datetime.datetime": "ctime",
    "numpy.generic": "tobytes",
}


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
    return "cache" in attribute or attribute.startswith("_has_") or attribute in ("diagn", "_nobs_int")


def with_attributes(cls: type, read_rest: Read) -> Read:
    library = is_library_class(cls)
    slots = [slot for slot in slots_of(cls) if not (library and is_memo(slot.__name__))]
    getter = dict_getter(cls)
    finalized = not library and inherited(cls, "__del__") is not None
    if library and not slots and not getter:
        return read_rest

    def read(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
        read_rest(look, value, budget, earlier)
        parts = []
        for name, item in list(dict.items(getter(value))) if getter else ():
            if not (library and type(name) is str and is_memo(name)):
                parts += [name, item]
        for slot in slots:
            try:
                parts.append(slot.__get__(value))
            except AttributeError:
                parts.append(Ellipsis)
        look.hold(parts if library else [*parts, cls])
        look.fixed = look.fixed and not getter
        look.passes_on = max(look.passes_on, DRIVES)
        if finalized:
            look.size = UNKNOWN_SIZE

    return read


def reader_for(cls: type) -> Read:
    module = module_of(cls)
    if any(module == name or module.startswith(name + ".") for name in INERT_MODULES):
        return read_class if type.__subclasscheck__(type, cls) else read_fixed
    for base in of_class(cls, "__mro__"):
        name = full_name(base)
        if name in WHOLE:
            return WHOLE[name]
        if name in PARTS:
            return with_attributes(cls, PARTS[name])
        if name in CONSTANTS:
            return with_attributes(cls, constant_reader(CONSTANTS[name], base))
    if not has_hidden_state(cls):
        return with_attributes(cls, read_nothing)
    return with_attributes(cls, read_iterator if inherited(cls, "__next__") else read_opaque)
