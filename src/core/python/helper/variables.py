"""Describes the user's variables by their type and shape, never by their value."""

from __future__ import annotations

from collections import deque
from itertools import islice
from types import ModuleType
from typing import Any

from .faults import note_fault
from .peek import attributes, is_a, is_arrow, is_atom, is_instance, loaded, module_of, of_class

MAX_COLUMNS = 200
SIZED: tuple[Any, ...] = (str, bytes, bytearray, list, tuple, dict, set, frozenset, deque, range)


def label_text(label: Any) -> str:
    if type(label) is tuple:
        return f"({', '.join(map(label_text, label))})"
    trusted = is_atom(label) or module_of(type(label)).startswith(("numpy", "pandas", "datetime"))
    return str(label) if trusted else f"<{of_class(type(label), '__name__')}>"


def measure(value: Any) -> dict[str, Any]:
    if is_instance(value, "numpy", "ndarray"):
        ndarray = loaded("numpy", "ndarray")
        return {"shape": ndarray.shape.__get__(value), "dtype": str(ndarray.dtype.__get__(value))}
    if is_instance(value, "pandas.core.generic", "NDFrame"):
        manager = attributes(value)["_mgr"]
        shape = [len(axis) for axis in reversed(manager.axes)]
        if len(shape) == 1:
            return {"shape": shape, "dtype": str(manager.dtype)}
        columns = zip(manager.axes[0][:MAX_COLUMNS], manager.get_dtypes())
        return {"shape": shape, "columns": [{"name": label_text(name), "dtype": str(kind)} for name, kind in columns]}
    if type(value) is loaded("polars", "Series"):
        return {"shape": value.shape, "dtype": str(value.dtype)}
    if type(value) is loaded("polars", "DataFrame"):
        columns = zip(value.columns[:MAX_COLUMNS], value.dtypes)
        return {"shape": value.shape, "columns": [{"name": name, "dtype": str(kind)} for name, kind in columns]}
    if is_arrow(value, "Array", "ChunkedArray"):
        return {"shape": [len(value)], "dtype": str(value.type)}
    if is_arrow(value, "Table", "RecordBatch"):
        fields = [{"name": each.name, "dtype": str(each.type)} for each in islice(value.schema, MAX_COLUMNS)]
        return {"shape": [value.num_rows, value.num_columns], "columns": fields}
    return next(({"length": kind.__len__(value)} for kind in SIZED if is_a(value, kind)), {})


def describe(name: str, value: object) -> dict[str, Any]:
    kind = "module" if is_a(value, ModuleType) else of_class(type(value), "__name__")
    try:
        return {"name": name, "type": kind, **measure(value)}
    except Exception as error:
        note_fault("measure a value", error, type(value))
        return {"name": name, "type": kind}
