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

from ..columns import Column, Runs, Summary, sum_up, text_work
from ..known import BY_MODULE, COPIERS, MAX_COLUMNS, MEASURES, PROFILES
from ..look import Look
from ..parts import Part
from ..peek import is_instance, module_of
from .numpy import sum_up_labels, sum_up_numbers
from .numpy_copies import sharing_in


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


def as_numpy(values: Any, kind: str) -> Any:
    """Arrow's own way would import pandas. Where a value is missing, there is any number."""
    numpy, flat = sys.modules["numpy"], values.cast(kind, safe=False)
    flat = flat.combine_chunks() if is_arrow(flat, "ChunkedArray") else flat
    return numpy.frombuffer(flat.buffers()[1], kind, len(flat), flat.offset * numpy.dtype(kind).itemsize)


def sum_up_arrow(values: Any, runs: Runs) -> Summary:
    arrow = sys.modules["pyarrow"]
    kind, types = values.type, arrow.types
    if runs:
        parts = [values[run.start : run.stop] for run in runs]
        values = arrow.concat_arrays([chunk for part in parts for chunk in getattr(part, "chunks", [part])])
    if "numpy" not in sys.modules or not len(values):
        return {"missing": values.null_count}
    numpy, missing = sys.modules["numpy"], as_numpy(values.is_null(), "int8").view(bool)
    if holds_text(kind):
        encoded = (values.cast(kind.value_type) if types.is_dictionary(kind) else values).dictionary_encode()
        encoded = encoded.combine_chunks() if is_arrow(encoded, "ChunkedArray") else encoded
        labels = encoded.dictionary.cast(arrow.large_string())
        # With pandas there is a much quicker way.
        texts = labels.to_numpy(zero_copy_only=False).tolist() if "pandas" in sys.modules else labels.to_pylist()
        return sum_up_labels(numpy.where(missing, -1, as_numpy(encoded.indices, "int32")), texts)
    if types.is_timestamp(kind) or types.is_date(kind) or types.is_duration(kind):
        unit = arrow.duration("us") if types.is_duration(kind) else arrow.timestamp("us")
        summary = sum_up_numbers(as_numpy(values.cast(unit, safe=False), "int64"), missing)
        return {key: figure for key, figure in {**summary, "family": "time"}.items() if key != "mean"}
    if types.is_boolean(kind):
        return sum_up_numbers(as_numpy(values, "int8").view(bool), missing)
    if types.is_integer(kind) or types.is_floating(kind):
        return sum_up_numbers(as_numpy(values, "int64" if types.is_integer(kind) else "float64"), missing)
    return {"family": "other", "missing": values.null_count}


def arrow_column(name: str, kind: str, values: Any) -> Column:
    work = text_work(values.nbytes, len(values)) if holds_text(values.type) else 1
    return Column(name, kind, work, partial(sum_up_arrow, values), lambda _: values.null_count)


def profile(value: Any, work: int) -> Summary:
    shape = measure(value).get("shape")
    if shape is None:
        return {}
    if len(shape) == 1:
        return sum_up(shape, shape[0], [arrow_column("", str(value.type), value)], work)
    fields = enumerate(islice(value.schema, MAX_COLUMNS))
    return sum_up(shape, shape[0], [arrow_column(f.name, str(f.type), value.column(at)) for at, f in fields], work)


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


def copy_buffer(buffer: Any, copy: Any) -> Any:
    sharing_in(copy).lent.append((buffer.address, buffer.address + buffer.size))
    return make_buffer, (Part(lambda: [memoryview(buffer)], buffer.size),)


BY_MODULE["pyarrow"] = read_arrow
COPIERS["pyarrow.lib.Array"] = copy_array
COPIERS["pyarrow.lib.Buffer"] = copy_buffer
for kind in ("Array", "ChunkedArray", "Table", "RecordBatch"):
    MEASURES[f"pyarrow.lib.{kind}"], PROFILES[f"pyarrow.lib.{kind}"] = measure, profile
