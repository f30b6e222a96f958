"""Copies numpy's arrays so that those which shared memory still do, and makes changes to them again."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from ..known import COPIERS, STATES, StateAccess
from ..parts import NotCopied, Part, refuse
from ..peek import attributes, is_instance, loaded
from ..readers import slots_of
from .numpy import base_of, bit_generator_state, is_array, owner_of, plain

#: An array can lie in the memory of one of these, which a cell can write to.
WRITEABLE = (("mmap", "mmap"), ("builtins", "bytearray"), ("array", "array"), ("ctypes", "Array"), ("torch", "Tensor"))
TORN = "its arrays share memory in a way that a copy would not"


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
        #: The ranges of addresses that Arrow and polars hold, which may have come from an array with no copy.
        self.lent: list[tuple[int, int]] = []

    def owners(self) -> list[Any]:
        arrays = [*self.whole.values(), *self.loose.values(), *(each[0].array for each in self.apart.values())]
        return list(map(owner_of, arrays))

    def writeable(self) -> set[int]:
        return {owner for owner in self.whole if self.viewed.get(owner, True)}


def start_of(array: Any) -> int:
    return int(plain(array).__array_interface__["data"][0])


def range_of(value: Any) -> tuple[int, int]:
    array = plain(value)
    ends = [stride * (length - 1) for stride, length in zip(array.strides, array.shape)]
    start = start_of(array)
    first, last = start + sum(end for end in ends if end < 0), start + sum(end for end in ends if end > 0)
    return (first, last + array.itemsize) if array.size else (0, 0)


def check_borrowed(sharing: Sharing, others: list[Any]) -> None:
    """Refuses memory that is copied as another object's, while an array can write to it."""
    own = sharing.owners()
    borrowed = [(*range_of(each), id(each)) for each in own if base_of(each) is not None]
    borrowed += [(*each, 0) for each in sharing.lent]
    if not borrowed:
        return
    numpy = import_module("numpy")
    starts, ends, ids = numpy.array(borrowed, "u8").T
    for owner in [*own, *others]:
        start, end = range_of(owner)
        if plain(owner).flags.writeable and ((starts < end) & (ends > start) & (ids != id(owner))).any():
            raise NotCopied(TORN)


def sharing_in(copy: Any) -> Sharing:
    def check() -> None:
        earlier = [each.notes.get("numpy", Sharing()) for each in copy.earlier]
        others = [owner for each in earlier for owner in each.owners()]
        others += [owner_of(each) for each in copy.neighbours if is_array(each)]
        if others or sharing.owners():
            check_borrowed(sharing, others)
        for other in [sharing, *earlier]:
            torn = sharing.writeable() & other.apart.keys() | sharing.whole.keys() & other.loose.keys()
            torn |= other.writeable() & sharing.apart.keys() | other.whole.keys() & sharing.loose.keys()
            if torn or (other is not sharing and sharing.loose.keys() & other.loose.keys()):
                raise NotCopied(TORN)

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


def axes_of(array: Any) -> list[int]:
    """From the slowest in memory to the quickest. A sum's last digits depend on that."""
    axes = list(range(array.ndim))
    if array.flags.c_contiguous:
        return axes
    return axes[::-1] if array.flags.f_contiguous else sorted(axes, key=lambda axis: -abs(array.strides[axis]))


def make_array(cls: type, part: Any, kind: Any, shape: tuple[int, ...], axes: list[int], is_writeable: bool) -> Any:
    strides, step = [0] * len(axes), kind.itemsize
    for axis in reversed(axes):
        strides[axis], step = step, step * shape[axis]
    array = import_module("numpy").ndarray.__new__(cls, shape, kind, strides=strides if step and axes else None)
    part.read_into(memory_of(plain(array).transpose(axes)))
    array.flags.writeable = is_writeable
    return array


def make_view(cls: type, whole: Any, start: int, kind: Any, shape: Any, strides: Any, is_writeable: bool) -> Any:
    memory = memory_of(whole.array if type(whole) is Apart else plain(whole))
    view = import_module("numpy").ndarray.__new__(cls, shape, kind, memory, start, strides)
    view.flags.writeable = is_writeable
    return view


def make_objects(cls: type, kind: Any, shape: tuple[int, ...], order: str) -> Any:
    return import_module("numpy").ndarray.__new__(cls, shape, kind, order=order)


def put_objects(array: Any, state: tuple[Any, bool]) -> None:
    """They come after their array, since they may lead back to it."""
    loaded("numpy", "ndarray").__setstate__(array, state[0])
    array.flags.writeable = state[1]


def put_attributes(array: Any, members: dict[str, object]) -> None:
    attributes(array).clear()
    attributes(array).update(members)


def copy_values(apart: Apart, copy: Any, cls: type | None = None) -> Any:
    array = apart.array
    cls, axes, is_writeable = cls or type(array), axes_of(array), array.flags.writeable
    if array.dtype.hasobject:
        layout = cls, array.dtype, array.shape, "F" if array.flags.fnc else "C"
        return make_objects, layout, (array.__reduce__()[2], is_writeable), None, None, put_objects
    laid = array.transpose(axes)
    if laid.flags.c_contiguous or not apart.is_fixed:
        part = copy.part_of(memory_of(laid if laid.flags.c_contiguous else laid.copy()), apart.is_fixed)
    else:
        part = Part(lambda: [memory_of(laid.copy())], array.nbytes)
    return make_array, (cls, part, array.dtype, array.shape, axes, is_writeable)


def holds(whole: Any, view: Any) -> bool:
    start, end = range_of(view)
    return is_dense(whole) and start_of(whole) <= start and end <= start_of(whole) + whole.nbytes


def check_owner(owner: Any) -> None:
    base, array = base_of(owner), plain(owner)
    base = base.obj if type(base) is memoryview else base
    # As `as_strided` makes, where one number can be at several positions.
    overlaps = array.flags.writeable and not array.transpose(axes_of(array)).flags.c_contiguous
    if overlaps or any(is_instance(base, *kind) for kind in WRITEABLE):
        raise NotCopied(TORN)


def copy_memory(value: Any, copy: Any) -> Any:
    cls, array, owner, sharing = type(value), plain(value), owner_of(value), sharing_in(copy)
    if base_of(owner) is not None:
        check_owner(owner)
    if value is owner:
        sharing.whole[id(owner)] = owner
        return copy_values(Apart(array, False), copy, cls)
    if copy.is_for_digest and not array.flags.writeable:
        # As `df.values` is. How the table behind it is laid out makes no difference to a cell.
        return tuple, ([cls, set_apart(value, copy, False)],)
    tables = [apart for each in (copy, *copy.earlier) for apart in sharing_in(each).apart.get(id(owner), ())]
    table = next((apart for apart in tables if holds(apart.array, array)), None)
    if array.size and (table or is_dense(plain(owner))):
        if table is None:
            sharing.viewed[id(owner)] = sharing.viewed.get(id(owner), False) or array.flags.writeable or bool(tables)
        start = start_of(array) - start_of(table.array if table else owner)
        return make_view, (cls, table or owner, start, array.dtype, array.shape, array.strides, array.flags.writeable)
    if array.size and sharing.loose.setdefault(id(owner), value) is not value and not copy.is_for_digest:
        raise NotCopied(TORN)
    return copy_values(Apart(array, False), copy, cls)


def copy_array(value: Any, copy: Any) -> Any:
    """A subclass is its memory and its attributes. Their own ways of pickling drop some of both."""
    reduction = copy_memory(value, copy)
    if type(value) is loaded("numpy", "ndarray"):
        return reduction
    if slots_of(type(value)) or (len(reduction) > 2 and attributes(value)):
        refuse()
    return reduction if len(reduction) > 2 else (*reduction, dict(attributes(value)), None, None, put_attributes)


def copy_record(record: Any, _: object) -> None:
    """An element of an array with named fields is a view."""
    if record.dtype.names and record.base is not None:
        raise NotCopied(TORN)


def put_values(array: Any, values: Any) -> None:
    if values is not None:
        plain(array)[...] = values


def takes_values(array: Any, values: Any) -> bool:
    if values is None:
        return not array.flags.writeable
    return bool(array.flags.writeable and (array.shape, array.dtype) == (values.shape, values.dtype))


def values_of(array: Any) -> Apart | None:
    if type(array) is not loaded("numpy", "ndarray"):
        refuse()
    return Apart(array, False) if array.flags.writeable else None


COPIERS["numpy.ndarray"] = copy_array
COPIERS["numpy.void"] = copy_record
COPIERS[f"{__name__}.Apart"] = copy_values
STATES["numpy.ndarray"] = StateAccess(values_of, put_values, takes_values)
STATES["numpy.random.bit_generator.BitGenerator"] = StateAccess(
    bit_generator_state,
    lambda bits, state: setattr(bits, "state", state[0]),
    lambda bits, state: bit_generator_state(bits)[1] == state[1],
)
# All of its state is in its bit generator.
STATES["numpy.random._generator.Generator"] = StateAccess(lambda _: None, lambda *_: None)
STATES["numpy.random.mtrand.RandomState"] = StateAccess(
    lambda generator: generator.get_state(legacy=False), lambda generator, state: generator.set_state(state)
)
