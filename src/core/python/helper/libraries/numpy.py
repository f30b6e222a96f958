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

from pickle import dumps, loads
from typing import Any
from zlib import crc32

from ..containers import read_fixed, read_referents
from ..known import BY_MODULE, CONSTANTS, MEASURES, NATIVE, NEEDS_SOLE_REFERENCE, PARTS, SETTINGS, SHARED, WHOLE
from ..look import ARRAYS, SAMPLE, UNKNOWN_SIZE, WRITES, Budget, Look, library
from ..native import read_opaque, state_reader
from ..peek import is_instance, loaded
from ..settings import Generator, Setting

NUMBERS_SAMPLE = 2048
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


def bit_generator_state(bits: Any) -> object:
    return bits.state, getattr(bits._seed_seq, "n_children_spawned", 0)


def measure(array: Any) -> dict[str, Any]:
    ndarray = loaded("numpy", "ndarray")
    return {"shape": ndarray.shape.__get__(array), "dtype": str(ndarray.dtype.__get__(array))}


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
