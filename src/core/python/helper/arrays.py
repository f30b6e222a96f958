"""Reads numpy's arrays, and the frames of pandas, polars and Arrow."""

from __future__ import annotations

import re
import sys
from types import GetSetDescriptorType
from typing import Any
from zlib import crc32

from .look import ARRAYS, FRAMES, SAMPLE, UNKNOWN_SIZE, WRITES, Budget, Look
from .peek import attributes, inherited, is_a, is_arrow, is_atom, is_instance, loaded, module_of

NUMBERS_SAMPLE = 2048
# Where the indexes, extension arrays and types of pandas keep their data. All else in them is a cache.
PANDAS_FIELDS = (
    *("_name", "_names", "_range", "_levels", "_codes", "_data", "_ndarray", "_mask", "_pa_array", "_left", "_right"),
    *("_sparse_values", "_dtype", "_categories", "_ordered", "_tz", "_freq"),
)


def plain(array: Any) -> Any:
    ndarray = loaded("numpy", "ndarray")
    return ndarray.view(array, ndarray)


def base_of(array: Any) -> Any:
    return loaded("numpy", "ndarray").base.__get__(array)


def is_array(value: object) -> bool:
    return is_instance(value, "numpy", "ndarray")


def owner_of(array: Any) -> Any:
    while is_array(base_of(array)):
        array = base_of(array)
    return array


def read_data(look: Look, arrays: list[Any], budget: Budget, earlier: Look | None) -> None:
    size = sum(array.nbytes for array in arrays)
    items = sum(array.size for array in arrays if array.dtype.hasobject)
    in_full = budget.affords(look, earlier, items, size)
    for array in arrays:
        look.mix((array.shape, array.dtype.str, array.dtype.names))
        sample = SAMPLE if array.dtype.hasobject else NUMBERS_SAMPLE
        part = array if in_full else array.flat[:: array.size // sample | 1]
        if not array.dtype.hasobject:
            look.mix(crc32(part.ravel("K").view("u1")) if part.nbytes else 0)
            continue
        values = part.ravel().tolist()
        if array.dtype.names:
            values = [field for record in values for field in record if type(field) is not tuple]
        held = len(look.children)
        look.hold(values, array.size)
        look.hides = look.hides or (not in_full and len(look.children) > held)
    look.size += UNKNOWN_SIZE if look.hides else size


def read_array(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    array, base = plain(value), base_of(value)
    look.passes_on, look.extent = WRITES, ARRAYS
    look.mix(array.flags.writeable)
    if is_array(base):
        # The data is read once, at the array that owns it.
        start = array.__array_interface__["data"][0] - plain(base).__array_interface__["data"][0]
        look.mix((array.shape, array.strides, array.dtype.str, start))
    else:
        read_data(look, [array], budget, earlier)
    if base is not None:
        look.children.append(base)


def read_record(look: Look, value: Any, *_: object) -> None:
    """An element of an array with named fields is a view, unlike that of any other array."""
    look.passes_on = WRITES
    look.hold([loaded("numpy", "void").base.__get__(value)])


def field(value: object, name: str) -> Any:
    """What is stored under the name. A property could build it on demand, as that of a range of rows would."""
    getter = inherited(type(value), name)
    return getter.__get__(value) if type(getter) is GetSetDescriptorType else attributes(value).get(name)


def gather(look: Look, part: Any, arrays: list[Any]) -> None:
    """Collects the arrays that make up an index or a column."""
    if is_array(part):
        arrays.append(part)
    elif is_atom(part):
        look.hold([part])
    elif type(part) is range:
        look.mix((part.start, part.stop, part.step))
    elif is_a(part, list):
        for item in list.copy(part):
            gather(look, item, arrays)
    elif module_of(type(part)).startswith("pandas._libs.tslibs.offsets"):
        look.mix(repr(part))
    elif module_of(type(part)).startswith("pandas"):
        look.mix(id(type(part)))
        for name in PANDAS_FIELDS:
            inner = field(part, name)
            if inner is not None:
                gather(look, inner, arrays)
    elif module_of(type(part)).startswith("pyarrow"):
        # Arrow's arrays never change: a write swaps in another.
        look.children.append(part)
    elif not module_of(type(part)).startswith("numpy"):
        look.children.append(part)


def copies_on_write() -> bool:
    if int(sys.modules["pandas"].__version__.partition(".")[0]) >= 3:
        return True
    return loaded("pandas._config.config", "_global_config")["mode"].get("copy_on_write") is True


def read_frame(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    fields = attributes(value)
    manager = fields["_mgr" if "_mgr" in fields else "_data"]
    labels: list[Any] = []
    columns: list[Any] = []
    gather(look, list(manager.axes), labels)
    for block in manager.blocks:
        look.mix(crc32(block.mgr_locs.as_array.tobytes()))
        gather(look, block.values, columns)
    attrs = fields.get("_attrs") or {}
    added = [part for pair in fields.items() if not pair[0].startswith("_") for part in pair]
    look.mix(attributes(fields.get("_flags")).get("_allows_duplicate_labels"))
    look.hold([fields.get("_name"), *attrs, *attrs.values(), *added])
    look.passes_on, look.extent = WRITES, FRAMES
    if copies_on_write():
        # Frames may share memory, yet none ever sees another's writes, so the data counts as the frame's own.
        owners = {id(owner): plain(owner).nbytes for owner in map(owner_of, columns)}
        look.buffers = list(owners)
        # A few rows of a frame keep all of it in memory.
        look.size += max(0, sum(owners.values()) - sum(plain(array).nbytes for array in columns))
        labels += columns
    else:
        look.children += columns
    read_data(look, [plain(array) for array in labels], budget, earlier)


def read_arrow(look: Look, value: Any, *_: object) -> None:
    look.fixed = True
    if is_arrow(value, "Table", "RecordBatch", "Array", "ChunkedArray"):
        look.size += value.get_total_buffer_size()
    elif is_arrow(value, "Buffer"):
        look.size += value.size


def read_polars(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    polars = sys.modules["polars"]
    frame = polars.Series.to_frame(value) if is_a(value, polars.Series) else polars.DataFrame.clone(value)
    look.mix((frame.shape, tuple(frame.columns), str(frame.dtypes)))
    # To hash a column of objects would call their code.
    hashable = [name for name, kind in zip(frame.columns, frame.dtypes) if not re.search("Object|Null", str(kind))]
    size = UNKNOWN_SIZE if polars.Object in frame.dtypes else frame.estimated_size()
    look.size += size
    look.extent = FRAMES
    # The syntax knows its other ways of changing in place, but not these names.
    look.traits = ["method:scatter" if is_a(value, polars.Series) else "method:replace_column"]
    if not budget.affords(look, earlier, frame.height, size):
        frame = frame[list(range(0, frame.height, frame.height // SAMPLE + 1))]
    if hashable and frame.height:
        look.mix(tuple(frame[hashable].hash_rows().to_list()))


def read_index(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    look.extent = FRAMES
    arrays: list[Any] = []
    gather(look, value, arrays)
    read_data(look, [plain(array) for array in arrays], budget, earlier)
