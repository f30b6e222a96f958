"""numpy's arrays, generators and options."""

# /// sayso
# packages = "numpy scipy"
# signs.draws.imports = '\brandom\b|^scipy\b'
# signs.formats.words = "array2string|array_str|array_repr"
#
# [settings."numpy.random"]
# seeded-by = "numpy.random.seed"
# affects = [{ using-any-but = "" }]
# read-by.words = "get_?state|get_rng_state"
#
# [settings."numpy.printing"]
# affects = [{ using-any-but = "", when = "making text" }]
# set-by = { words = "set_printoptions", magics = "precision" }
# read-by.words = "(get_)?printoptions"
#
# [settings."numpy.errors"]
# affects = [{ using-any-but = "" }]
# set-by.words = "seterr"
# ///

from __future__ import annotations

import sys
from functools import partial
from pickle import dumps, loads
from typing import Any
from zlib import crc32

from ..columns import MAX_CATEGORIES, Column, Runs, Summary, categories_of, digest_of_texts, mean_of, sum_up, text_work
from ..containers import read_fixed, read_referents
from ..known import (
    BY_MODULE,
    CONSTANTS,
    MEASURES,
    NATIVE,
    NEEDS_SOLE_REFERENCE,
    PARTS,
    PROFILES,
    SETTINGS,
    SHARED,
    WHOLE,
)
from ..look import ARRAYS, SAMPLE, UNKNOWN_SIZE, WRITES, Budget, Look, library
from ..native import read_opaque, state_reader
from ..peek import is_instance, loaded
from ..settings import Generator, Setting

NUMBERS_SAMPLE = 2048
#: For each text that goes through a loop in Python.
LOOP_WORK = 20
FAMILIES = {"i": "whole", "u": "whole", "f": "real", "b": "truth", "m": "time", "M": "time"}
PRINTING = {
    **{"edgeitems": 3, "threshold": 1000, "floatmode": "maxprec", "precision": 8, "suppress": False, "linewidth": 75},
    **{"nanstr": "nan", "infstr": "inf", "sign": "-", "formatter": None, "legacy": False},
}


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


def bit_generator_state(bits: Any) -> tuple[object, int]:
    """With how many others it has spawned."""
    return bits.state, getattr(bits._seed_seq, "n_children_spawned", 0)


def measure(array: Any) -> dict[str, Any]:
    ndarray = loaded("numpy", "ndarray")
    return {"shape": ndarray.shape.__get__(array), "dtype": str(ndarray.dtype.__get__(array))}


def rows_of(array: Any, runs: Runs) -> Any:
    """Also for one of pandas' own arrays."""
    if runs is None:
        return array
    numpy = sys.modules["numpy"]
    return array[numpy.add.outer([run.start for run in runs], numpy.arange(len(runs[0]))).ravel()]


def sum_up_numbers(array: Any, missing: Any = None) -> Summary:
    """Also for truths and times. `missing` marks the values that don't count."""
    numpy, kind = sys.modules["numpy"], array.dtype.kind
    if kind not in FAMILIES:
        return {"family": "other"}
    with numpy.errstate(all="ignore"):
        if kind in "mM":
            array, missing = array.astype(f"{kind}8[us]"), numpy.isnat(array)
        values = numpy.ascontiguousarray(array, "f8" if kind == "f" else "i8")
        total, infinite = float(values.sum(dtype="f8")), 0
        if kind == "f" and not numpy.isfinite(total):
            missing = numpy.isnan(values) if missing is None else missing | numpy.isnan(values)
            infinite = int(numpy.count_nonzero(numpy.isinf(values) & ~missing))
        absent = 0 if missing is None else int(numpy.count_nonzero(missing))
        if absent:
            values = numpy.where(missing, 0, values)
            total = float(values.sum(dtype="f8"))
    digest = crc32(values, crc32(numpy.ascontiguousarray(missing)) if absent else 0)
    mean = {} if kind in "mM" else mean_of(total, values.size - absent)
    return {"family": FAMILIES[kind], "missing": absent, "infinite": infinite, "digest": digest, **mean}


def sum_up_labels(codes: Any, labels: list[str]) -> Summary:
    """Each code is a label's position, or -1 for a missing value. The labels are in the order that they first occur."""
    numpy = sys.modules["numpy"]
    codes = numpy.ascontiguousarray(codes, "i4")
    missing, *counts = numpy.bincount(codes + 1, minlength=1).tolist()
    categories = categories_of(labels, counts) if len(labels) <= MAX_CATEGORIES else {}
    return {"family": "text", "missing": missing, "digest": digest_of_texts(labels, crc32(codes)), **categories}


def missing_among(array: Any, has_time: bool) -> int | None:
    numpy, kind = sys.modules["numpy"], array.dtype.kind
    if kind in "iub":
        return 0
    return int(numpy.count_nonzero(numpy.isnan(array))) if has_time and kind in "fmM" else None


def profile(value: Any, work: int) -> Summary:
    array = plain(value)
    is_text = array.dtype.kind == "U"

    def read(runs: Runs) -> Summary:
        values = rows_of(array.flat, runs) if runs else array.ravel()
        if not is_text:
            return sum_up_numbers(values)
        positions: dict[str, int] = {}
        return sum_up_labels([positions.setdefault(text, len(positions)) for text in values.tolist()], list(positions))

    row_work = text_work(array.itemsize, 1) + LOOP_WORK if is_text else 1
    column = Column("", str(array.dtype), row_work, read, partial(missing_among, array))
    # To read a mapped file would wait for the disk.
    return sum_up(array.shape, array.size, [] if is_instance(value, "numpy", "memmap") else [column], work)


def get_state(random: Any) -> object:
    # Pickled, as the arrays in it can't be compared.
    return dumps(random.get_state(legacy=False))


def set_state(random: Any, state: Any) -> None:
    generator = random.mtrand._rand
    generator.seed() if state is None else generator.set_state(loads(state))


SETTINGS["numpy.random"] = Generator("numpy.random", get_state, set_state)
SETTINGS["numpy.printing"] = Setting(
    "numpy",
    lambda numpy: {key: value for key, value in numpy.get_printoptions().items() if key in PRINTING},
    lambda numpy, changes: numpy.set_printoptions(**{**numpy.get_printoptions(), **changes}),
    lambda _: PRINTING,
)
SETTINGS["numpy.errors"] = Setting(
    "numpy",
    lambda numpy: numpy.geterr(),
    lambda numpy, changes: numpy.seterr(**changes),
    lambda _: {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"},
)
SHARED["numpy.random.mtrand", "_rand"] = library("numpy")
NEEDS_SOLE_REFERENCE["resize"] = library("numpy")
BY_MODULE["numpy.dtypes"] = read_fixed
WHOLE.update(dict.fromkeys(("numpy.dtype", "numpy.ufunc", "numpy._ArrayFunctionDispatcher"), read_fixed))
WHOLE["numpy.void"] = read_record
PARTS["numpy.ndarray"] = read_array
PARTS["numpy.random.bit_generator.BitGenerator"] = state_reader(bit_generator_state)
PARTS["numpy.random._generator.Generator"] = read_referents
PARTS["numpy.random.mtrand.RandomState"] = state_reader(
    lambda generator: loaded("numpy.random", "RandomState").get_state(generator, legacy=False)
)
CONSTANTS["numpy.generic"] = "tobytes"
NATIVE["numpy"] = NATIVE["scipy"] = read_opaque
MEASURES["numpy.ndarray"] = measure
PROFILES["numpy.ndarray"] = profile
