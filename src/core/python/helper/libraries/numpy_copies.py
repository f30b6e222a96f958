"""Copies numpy's arrays so that those which shared memory still do, and makes changes to them again."""

from __future__ import annotations

from importlib import import_module
from mmap import mmap
from typing import Any

from ..known import COPIERS, STATES, StateAccess
from ..parts import NotCopied, Part, refuse
from ..peek import is_a, loaded
from .numpy import base_of, owner_of, plain


class Apart:
    """An array's values, to be copied with no regard to the memory that it shares."""

    def __init__(self, array: Any, is_fixed: bool) -> None:
        self.array, self.is_fixed = plain(array), is_fixed


class Sharing:
    """By the ids of the arrays that own memory, how one `Copy` has met each."""

    def __init__(self) -> None:
        self.whole: dict[int, Any] = {}
        #: For tables under copy-on-write, which never see each other's writes.
        self.apart: dict[int, list[Apart]] = {}
        #: For views that can't be made again.
        self.loose: dict[int, Any] = {}
        #: For the others: whether any of them can write.
        self.viewed: dict[int, bool] = {}

    def writeable(self) -> set[int]:
        return {owner for owner in self.whole if self.viewed.get(owner, True)}


def sharing_in(copy: Any) -> Sharing:
    def check() -> None:
        for other in [sharing, *(each.notes.get("numpy", Sharing()) for each in copy.earlier)]:
            torn = sharing.writeable() & other.apart.keys() | sharing.whole.keys() & other.loose.keys()
            torn |= other.writeable() & sharing.apart.keys() | other.whole.keys() & sharing.loose.keys()
            if torn or (other is not sharing and sharing.loose.keys() & other.loose.keys()):
                raise NotCopied("its arrays share memory in a way that a copy would not")

    if "numpy" not in copy.notes:
        copy.notes["numpy"] = Sharing()
        copy.checks += [] if copy.is_for_digest else [check]
    sharing: Sharing = copy.notes["numpy"]
    return sharing


def set_apart(array: Any, copy: Any, is_fixed: bool) -> Apart:
    apart = Apart(array, is_fixed)
    sharing_in(copy).apart.setdefault(id(owner_of(array)), []).append(apart)
    return apart


def is_dense(array: Any) -> bool:
    return bool(array.flags.forc) and not array.dtype.hasobject


def memory_of(array: Any) -> Any:
    return array.reshape(-1, order="A").view("u1") if array.nbytes else bytearray()


def start_of(array: Any) -> int:
    return int(array.__array_interface__["data"][0])


def make_array(part: Any, kind: Any, shape: tuple[int, ...], order: str, is_writeable: bool) -> Any:
    array = import_module("numpy").empty(shape, kind, order)
    part.read_into(memory_of(array))
    array.flags.writeable = is_writeable
    return array


def make_view(whole: Any, start: int, kind: Any, shape: Any, strides: Any, is_writeable: bool) -> Any:
    memory = memory_of(whole.array if type(whole) is Apart else plain(whole))
    view = import_module("numpy").ndarray(shape, kind, memory, start, strides)
    view.flags.writeable = is_writeable
    return view


def copy_values(apart: Apart, copy: Any) -> Any:
    array = apart.array
    if array.dtype.hasobject:
        return array.__reduce__()
    if array.flags.forc or not apart.is_fixed:
        part = copy.part_of(memory_of(array if array.flags.forc else array.copy()), apart.is_fixed)
    else:
        part = Part(lambda: [memory_of(array.copy())], array.nbytes)
    return make_array, (part, array.dtype, array.shape, "F" if array.flags.fnc else "C", array.flags.writeable)


def holds(whole: Any, view: Any) -> bool:
    ends = [stride * (length - 1) for stride, length in zip(view.strides, view.shape)]
    first, last = (start_of(view) + sum(pick(end, 0) for end in ends) for pick in (min, max))
    return is_dense(whole) and start_of(whole) <= first and last + view.itemsize <= start_of(whole) + whole.nbytes


def copy_array(value: Any, copy: Any) -> Any:
    array, owner, sharing = plain(value), owner_of(value), sharing_in(copy)
    if is_a(base_of(owner), mmap) or is_a(base_of(owner), bytearray):
        refuse()
    is_plain = type(value) is loaded("numpy", "ndarray")
    if is_plain and value is owner:
        sharing.whole[id(owner)] = owner
        return copy_values(Apart(array, False), copy)
    if is_plain and copy.is_for_digest and not array.flags.writeable:
        # As `df.values` is. How the table behind it is laid out makes no difference to a cell.
        return tuple, ([set_apart(value, copy, False)],)
    tables = [apart for each in (copy, *copy.earlier) for apart in sharing_in(each).apart.get(id(owner), ())]
    table = next((apart for apart in tables if holds(apart.array, array)), None)
    if is_plain and array.size and (table or is_dense(plain(owner))):
        if table is None:
            sharing.viewed[id(owner)] = sharing.viewed.get(id(owner), False) or array.flags.writeable or bool(tables)
        start = start_of(array) - start_of(table.array if table else plain(owner))
        return make_view, (table or owner, start, array.dtype, array.shape, array.strides, array.flags.writeable)
    if array.size and sharing.loose.setdefault(id(owner), value) is not value and not copy.is_for_digest:
        raise NotCopied("its arrays share memory in a way that a copy would not")
    return value.__reduce__()


def put_values(array: Any, values: Any) -> None:
    if values is not None:
        plain(array)[...] = values


def takes_values(array: Any, values: Any) -> bool:
    if values is None:
        return not array.flags.writeable
    return bool(array.flags.writeable and (array.shape, array.dtype) == (values.shape, values.dtype))


def spawned(bits: Any) -> object:
    return getattr(bits._seed_seq, "n_children_spawned", 0)


COPIERS["numpy.ndarray"] = copy_array
COPIERS[f"{__name__}.Apart"] = copy_values
STATES["numpy.ndarray"] = StateAccess(
    lambda array: (
        (Apart(array, False) if array.flags.writeable else None)
        if type(array) is loaded("numpy", "ndarray")
        else refuse()
    ),
    put_values,
    takes_values,
)
STATES["numpy.random.bit_generator.BitGenerator"] = StateAccess(
    lambda bits: (bits.state, spawned(bits)),
    lambda bits, state: setattr(bits, "state", state[0]),
    lambda bits, state: spawned(bits) == state[1],
)
# All of its state is in its bit generator.
STATES["numpy.random._generator.Generator"] = StateAccess(lambda _: None, lambda *_: None)
STATES["numpy.random.mtrand.RandomState"] = StateAccess(
    lambda generator: generator.get_state(legacy=False), lambda generator, state: generator.set_state(state)
)
