"""Reads functions, classes and modules, and finds the globals that the notebook's code uses."""

from __future__ import annotations

import dis
from functools import lru_cache
from types import CodeType
from typing import Any

from .containers import read_referents
from .look import Budget, Look, library
from .native import read_iterator
from .peek import is_library_class, library_of, lives_in_library, of_class

CLASS_BOOKKEEPING = {"__dict__", "__weakref__", "__slotnames__", "__firstlineno__", "__annotations_cache__"}


def read_cached_function(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    info = type(value).cache_info(value)
    look.mix(tuple(info))
    look.traits = ["volatile"]
    if budget.affords(look, earlier, info.currsize):
        read_referents(look, value)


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
        look.traits = [library(library_of(function))]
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
        look.traits = [library(library_of(cls))]
        return
    members = [pair for pair in of_class(cls, "__dict__").items() if pair[0] not in CLASS_BOOKKEEPING]
    look.hold([part for pair in members for part in pair])
    look.children += [*of_class(cls, "__bases__"), type(cls)]
    look.traits = ["class", "function"]


def read_module(look: Look, module: Any, *_: object) -> None:
    look.fixed = True
    look.traits = [library(library_of(module))]


def read_builtin(look: Look, function: Any, *_: object) -> None:
    look.fixed = True
    look.mix(function.__name__)
    look.hold([function.__self__])
