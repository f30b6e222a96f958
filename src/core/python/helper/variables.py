"""Describes the user's variables by their type and shape, never by their value."""

from __future__ import annotations

from collections import deque
from types import ModuleType
from typing import Any

from .faults import note_fault
from .known import MEASURES, lineage
from .peek import is_a, of_class

SIZED: tuple[Any, ...] = (str, bytes, bytearray, list, tuple, dict, set, frozenset, deque, range)


def measure(value: Any) -> dict[str, Any]:
    for name, _ in lineage(type(value)):
        if name in MEASURES:
            return MEASURES[name](value)
    return next(({"length": kind.__len__(value)} for kind in SIZED if is_a(value, kind)), {})


def describe(name: str, value: object) -> dict[str, Any]:
    kind = "module" if is_a(value, ModuleType) else of_class(type(value), "__name__")
    try:
        return {"name": name, "type": kind, **measure(value)}
    except Exception as error:
        note_fault("measure a value", error, type(value))
        return {"name": name, "type": kind}
