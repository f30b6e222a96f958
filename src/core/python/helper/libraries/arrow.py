"""Arrow's tables and arrays, which never change."""

# /// sayso
# packages = "pyarrow"
# ///

from __future__ import annotations

import sys
from functools import partial
from importlib import import_module
from itertools import islice
from typing import Any

from ..columns import Column, Runs, Summary, sum_up
from ..known import BY_MODULE, COPIERS, MAX_COLUMNS, MEASURES, PROFILES
from ..look import Look
from ..parts import Part
from ..peek import is_instance, module_of
from .numpy import sum_up_labels, sum_up_numbers


def is_arrow(value: object, *classes: str) -> bool:
    return module_of(type(value)) == "pyarrow.lib" and any(is_instance(value, "pyarrow", name) for name in classes)


def read_arrow(look: Look, value: Any, *_: object) -> None:
    look.fixed = True
    if is_arrow(value, "Table", "RecordBatch", "Array", "ChunkedArray"):
        look.size += value.get_total_buffer_size()
    elif is_arrow(value, "Buffer"):
        look.size += value.size


def measure(value: Any) -> dict[str, Any]:
    if is_arrow(value, "Array", "ChunkedArray"):
        return {"shape": [len(value)], "dtype": str(value.type)}
    if not is_arrow(value, "Table", "RecordBatch"):
        return {}
    fields = [{"name": each.name, "dtype": str(each.type)} for each in islice(value.schema, MAX_COLUMNS)]
    return {"shape": [value.num_rows, value.num_columns], "columns": fields}


def holds_text(kind: Any) -> bool:
    types = sys.modules["pyarrow"].types
    return bool(types.is_dictionary(kind) or types.is_string(kind) or types.is_large_string(kind))


def sum_up_arrow(values: Any, runs: Runs) -> Summary:
    arrow = sys.modules["pyarrow"]
    kind, types = values.type, arrow.types
    values = arrow.chunked_array([values]) if is_arrow(values, "Array") else values
    if runs:
        values = arrow.chunked_array([chunk for run in runs for chunk in values[run.start : run.stop].chunks], kind)
    if "numpy" not in sys.modules or not len(values):
        return {"missing": values.null_count}
    if holds_text(kind):
        plain = values.cast(kind.value_type) if types.is_dictionary(kind) else values
        encoded = plain.dictionary_encode().combine_chunks()
        labels = encoded.dictionary.cast(arrow.large_string()).to_numpy(zero_copy_only=False).tolist()
        return sum_up_labels(encoded.indices.fill_null(-1).to_numpy(), labels)
    if types.is_timestamp(kind) or types.is_date(kind) or types.is_duration(kind):
        return sum_up_numbers(values.to_numpy())
    if types.is_integer(kind) or types.is_floating(kind) or types.is_boolean(kind):
        filled = values.fill_null(False if types.is_boolean(kind) else 0)
        return sum_up_numbers(filled.to_numpy(), values.is_null().to_numpy())
    return {"missing": values.null_count}


def profile(value: Any, work: int) -> Summary:
    shape = measure(value).get("shape")
    if shape is None:
        return {}
    named = zip(value.schema.names[:MAX_COLUMNS], value.columns) if len(shape) == 2 else [("", value)]
    columns = [Column(name, str(each.type), holds_text(each.type), partial(sum_up_arrow, each)) for name, each in named]
    return sum_up(shape, shape[0], columns, work)


def make_buffer(part: Any) -> Any:
    buffer = import_module("pyarrow").allocate_buffer(part.size)
    part.read_into(memoryview(buffer).cast("B"))
    return buffer


def copy_array(array: Any, _: object) -> Any:
    """Arrow drops a map of missing values that has none, so a copy would have another digest."""
    make, (parts,) = array.__reduce__()
    if array.null_count == 0 and parts[4]:
        parts = (*parts[:4], [None, *parts[4][1:]], *parts[5:])
    return make, (parts,)


BY_MODULE["pyarrow"] = read_arrow
COPIERS["pyarrow.lib.Array"] = copy_array
COPIERS["pyarrow.lib.Buffer"] = lambda buffer, _: (make_buffer, (Part(lambda: [memoryview(buffer)], buffer.size),))
for kind in ("Array", "ChunkedArray", "Table", "RecordBatch"):
    MEASURES[f"pyarrow.lib.{kind}"], PROFILES[f"pyarrow.lib.{kind}"] = measure, profile
