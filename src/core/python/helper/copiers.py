"""Copies what pickle can't of Python's own: the notebook's functions, modules and closed files."""

from __future__ import annotations

import builtins
import io
import linecache
import marshal
import os
import sys
from importlib import import_module
from types import CellType, CodeType, FunctionType, MappingProxyType
from typing import Any, Callable

from .functions import CLASS_BOOKKEEPING
from .known import COPIERS
from .parts import refuse
from .peek import attributes, is_library_class, lives_in_library, of_class
from .unrepeatable import check_function, check_source

FUNCTION_FIELDS = (
    "__defaults__",
    "__kwdefaults__",
    "__dict__",
    "__doc__",
    "__name__",
    "__qualname__",
    "__annotations__",
)
CODE_FIELDS = (
    "code consts names varnames freevars cellvars argcount posonlyargcount kwonlyargcount flags exceptiontable"
)


def spelled(*parts: object) -> Any:
    """For a digest, where nothing is ever made of it."""
    return tuple, (parts,)


def make_function(code: bytes, lines: list[str], module: str | None, cells: Any) -> FunctionType:
    made: CodeType = marshal.loads(code)
    # For tracebacks and `inspect`. With no time, Python keeps the entry.
    linecache.cache.setdefault(made.co_filename, (len(lines), None, lines, made.co_filename))
    return FunctionType(made, vars(import_module(module or "__main__")), None, None, cells)


def set_fields(target: object, fields: dict[str, object]) -> None:
    for name, value in fields.items():
        setattr(target, name, value)


def copy_function(function: Any, copy: Any) -> Any:
    if lives_in_library(function, function.__module__, function.__qualname__):
        return None
    code, module = function.__code__, function.__globals__.get("__name__")
    is_own, fields = module == "__main__", {name: getattr(function, name) for name in FUNCTION_FIELDS}
    if is_own:
        check_function(code)
    if copy.is_for_digest:
        return spelled(code, None if is_own else module, function.__closure__, fields)
    if attributes(sys.modules.get(module)) is not function.__globals__:
        refuse()
    lines = linecache.getlines(code.co_filename) if is_own else []
    return (
        make_function,
        (marshal.dumps(code), lines, None if is_own else module, function.__closure__),
        fields,
        None,
        None,
        set_fields,
    )


def make_cell() -> CellType:
    return CellType()


def copy_cell(cell: CellType, _: object) -> Any:
    try:
        return make_cell, (), {"cell_contents": cell.cell_contents}, None, None, set_fields
    except ValueError:
        return make_cell, ()


def copy_class(cls: type, copy: Any) -> Any:
    """One of the notebook's is never copied, but defined again."""
    if is_library_class(cls):
        return None
    if not copy.is_for_digest:
        refuse()
    passing = {*CLASS_BOOKKEEPING, "__module__", "_abc_impl", "__static_attributes__"}
    members = tuple(pair for pair in of_class(cls, "__dict__").items() if pair[0] not in passing)
    return spelled(of_class(cls, "__qualname__"), of_class(cls, "__bases__"), type(cls), members)


def copy_module(module: Any, _: object) -> Any:
    name = module.__name__
    return (import_module, (name,)) if sys.modules.get(name) is module else refuse()


def closed_file(name: object, mode: str, encoding: str | None) -> object:
    with builtins.open(os.devnull, mode, encoding=encoding) as file:
        getattr(file, "buffer", file).raw.name = name  # type: ignore[union-attr]
    return file


def copy_file(file: Any, _: object) -> Any:
    """As `with open(…) as file` leaves one."""
    is_plain = type(file) is io.TextIOWrapper or type(file) is io.BufferedReader
    if not is_plain or not file.closed:
        return None
    return closed_file, (file.name, file.mode, getattr(file, "encoding", None))


def make_proxy(mapping: dict[Any, Any]) -> object:
    return MappingProxyType(mapping)


def for_digest(*fields: str) -> Callable[[Any, Any], Any]:
    return lambda value, copy: spelled(*(getattr(value, name, None) for name in fields)) if copy.is_for_digest else None


COPIERS.update(
    {
        "builtins.function": copy_function,
        # As in `default_factory=datetime.now`.
        "builtins.builtin_function_or_method": lambda function, _: check_source(f"{function.__name__}()"),
        # Each is pickled as a list of what is left, which doesn't follow its collection.
        **{f"builtins.dict_{kind}iterator": refuse for kind in ("key", "value", "item")},
        "builtins.cell": copy_cell,
        "builtins.type": copy_class,
        "builtins.module": copy_module,
        "builtins.mappingproxy": lambda proxy, _: (make_proxy, (dict(proxy),)),
        "builtins.code": for_digest(*(f"co_{name}" for name in CODE_FIELDS.split())),
        "builtins.property": for_digest("fget", "fset", "fdel"),
        "builtins.staticmethod": for_digest("__func__"),
        "builtins.classmethod": for_digest("__func__"),
        "functools.cached_property": for_digest("func"),
        "_io._IOBase": copy_file,
    }
)
