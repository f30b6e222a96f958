"""Picks, for each class, a safe way to read its instances."""

from __future__ import annotations

import struct
from collections import deque
from functools import cached_property
from types import FunctionType, MemberDescriptorType
from typing import Any

from .arrays import read_array, read_arrow, read_frame, read_index, read_polars, read_record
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
from .databases import read_alchemy, read_driver, read_duckdb, read_relation, read_sqlite, read_sqlite_cursor
from .functions import (
    read_builtin,
    read_cached_function,
    read_class,
    read_code,
    read_function,
    read_generator,
    read_module,
)
from .look import DRIVES, UNKNOWN_SIZE, WRITES, Budget, Look, Read
from .native import (
    bit_generator_state,
    read_artist,
    read_client,
    read_colormap,
    read_counter,
    read_iterator,
    read_native,
    read_opaque,
    read_position,
    read_service,
    read_sink,
    state_reader,
)
from .peek import dict_getter, full_name, inherited, is_library_class, loaded, module_of, of_class

POINTER = struct.calcsize("P")
# Their objects never change, but for a cache.
CONSTANT_MODULES = (
    *("_abc", "re", "typing", "pathlib", "zoneinfo", "dateutil", "pytz", "numpy.dtypes"),
    *("pandas._libs.tslibs", "pandas._libs.missing", "pandas._config"),
)
# Their objects lead to the whole process, so only their own numbers and texts are read.
PROCESS_MODULES = ("logging", "threading", "_thread", "asyncio")
# Their objects stand for something outside the kernel, and all that changes in them is connections and counters.
CLIENT_MODULES = (
    *("ipykernel", "zmq", "comm", "IPython.core.interactiveshell", "socket", "ssl", "urllib3", "requests.sessions"),
    *("httpx", "botocore", "boto3", "google", "openai", "anthropic", "py4j", "pyspark", "redis", "pymongo"),
    "snowflake",
)
DRIVER_MODULES = ("psycopg", "psycopg2", "pymysql", "pyodbc", "mysql", "oracledb", "sqlalchemy.engine")
DUCKDB_MODULES = ("duckdb", "duckdb.duckdb", "_duckdb", "duckdb._relation")
SINK_MODULES = ("xml", "lxml", "_csv", "_hashlib", "_queue", "zlib", "_bz2", "_lzma", "mmap")
# What these write in C changes only when it is trained or written to, not when it is used.
NUMERIC_MODULES = ("numpy", "scipy", "pandas", "sklearn", "statsmodels", "polars", "torch")
SEQUENCES: tuple[Any, ...] = ([], (), range(0), "", "é", b"", {}, set())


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
    **dict.fromkeys(("weakref.ReferenceType", "builtins.weakref"), read_fixed),
    **{full_name(type(iter(items))): read_position for items in SEQUENCES},
    "numpy.void": read_record,
    "sqlite3.Connection": read_sqlite,
    "sqlite3.Cursor": read_sqlite_cursor,
    "sqlalchemy.orm.session.Session": read_driver,
    **{f"{module}.DuckDBPyConnection": read_duckdb for module in DUCKDB_MODULES},
    **{f"{module}.DuckDBPyRelation": read_relation for module in DUCKDB_MODULES},
    "matplotlib.artist.Artist": read_artist,
    "matplotlib.colors.Colormap": read_colormap,
    "pandas.core.generic.NDFrame": read_frame,
    **dict.fromkeys(("pandas.core.indexes.base.Index", "pandas.Index"), read_index),
    **dict.fromkeys(("polars.dataframe.frame.DataFrame", "polars.series.series.Series"), read_polars),
}
PARTS: dict[str, Read] = {
    **{full_name(kind): collection_reader(kind) for kind in (list, tuple, set, frozenset, deque, dict)},
    "collections.defaultdict": read_defaults,
    **dict.fromkeys(("_io.StringIO", "_io.BytesIO"), read_buffer),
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


def is_from(cls: type, modules: tuple[str, ...]) -> bool:
    module = module_of(cls)
    return any(module == name or module.startswith(name + ".") for name in modules)


def reader_for(cls: type) -> Read:
    if not type.__subclasscheck__(type, cls):
        for modules, read in (
            (CONSTANT_MODULES, read_fixed),
            (("pyarrow",), read_arrow),
            (PROCESS_MODULES, read_service),
            (CLIENT_MODULES, read_client),
            (DRIVER_MODULES, read_driver),
        ):
            if is_from(cls, modules):
                return read
    for base in of_class(cls, "__mro__"):
        name = full_name(base)
        if name in WHOLE:
            return WHOLE[name]
        if name in PARTS:
            return with_attributes(cls, PARTS[name])
        if name in CONSTANTS:
            return with_attributes(cls, constant_reader(CONSTANTS[name], base))
    if is_from(cls, ("sqlalchemy",)):
        return read_alchemy
    if not has_hidden_state(cls):
        return with_attributes(cls, read_nothing)
    if inherited(cls, "__next__"):
        return with_attributes(cls, read_iterator)
    if is_from(cls, SINK_MODULES):
        return with_attributes(cls, read_sink)
    return with_attributes(cls, read_opaque if is_from(cls, NUMERIC_MODULES) else read_native)
