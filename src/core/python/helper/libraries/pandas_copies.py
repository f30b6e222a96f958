"""Copies pandas' frames with no second copy in memory, and makes changes to them again."""

from __future__ import annotations

import sys
from copyreg import __newobj__  # type: ignore[attr-defined]
from functools import partial
from typing import Any, Container

from ..known import COPIERS, STATES, StateAccess
from ..look import Look
from ..parts import rebuild, refuse
from ..peek import attributes, is_library_class
from ..settings import same
from .numpy import is_array, owner_of
from .numpy_copies import set_apart
from .pandas import copies_on_write, gather


def check_plain(frame: Any) -> None:
    """pandas' own pickling drops any attribute that was put on a frame."""
    cls = type(frame)
    known = {
        *cls._internal_names_set,
        *cls._metadata,
        *cls._accessors,
        "_attrs",
        "_flags",
        "_typ",
        "_metadata",
        "plot",
        "sparse",
    }
    if not is_library_class(cls) or not attributes(frame).keys() <= known:
        refuse()


def arrays_in(parts: list[Any]) -> list[Any]:
    arrays: list[Any] = []
    gather(Look(), parts, arrays)
    return list({id(array): array for array in arrays}.values())


def owners_in(frame: Any) -> dict[int, int]:
    """By id, the size of each array that owns some of its values."""
    owners = map(owner_of, arrays_in([block.values for block in frame._mgr.blocks]))
    return {id(owner): owner.nbytes for owner in owners}


def is_viewed(owners: Container[int]) -> bool:
    """Whether the notebook has an array, such as `to_numpy` gives, that would see a write to that memory."""
    return any(is_array(value) and id(owner_of(value)) in owners for value in [*vars(sys.modules["__main__"]).values()])


def shallow_copy(frame: Any) -> Any:
    """For as long as its blocks live, pandas writes to a copy of the data."""
    manager = frame._mgr.copy(deep=False)
    # A name may stand for one of these very objects, as after `columns = df.columns`.
    manager.axes = list(frame._mgr.axes)
    return manager


def labels_of(axis: Any) -> list[object]:
    return [*axis.names, getattr(axis, "freqstr", None)]


def follow_axes(frame: Any, copy: Any) -> None:
    """A copy refers to the axes of what its cell read, so they must be as they were."""

    def check() -> None:
        if not all(same(labels_of(axis), then) for each in copy.earlier for axis, then in each.notes.get("axes", ())):
            refuse()

    if "axes" not in copy.notes:
        copy.checks.append(check)
    copy.notes.setdefault("axes", []).extend((axis, labels_of(axis)) for axis in frame._mgr.axes)


def copy_frame(frame: Any, copy: Any) -> Any:
    check_plain(frame)
    follow_axes(frame, copy)
    if not copies_on_write():
        return None
    owners = owners_in(frame)
    is_fixed = sum(owners.values()) > copy.room and not is_viewed(owners)
    manager = shallow_copy(frame)
    if is_fixed:
        copy.hindrances.append(partial(is_viewed, owners))
    else:
        manager.blocks = tuple(block.make_block_same_class(block.values) for block in manager.blocks)
    copy.notes.setdefault("pandas", []).append(manager)
    if any(a.values is b.values and not is_array(a.values) for a, b in zip(manager.blocks, frame._mgr.blocks)):
        refuse()
    for parts, are_fixed in ((list(manager.axes), True), ([block.values for block in manager.blocks], is_fixed)):
        copy.stand_ins.update((id(array), partial(set_apart, array, copy, are_fixed)) for array in arrays_in(parts))
    return __newobj__, (type(frame),), {**frame.__getstate__(), "_mgr": manager}


def copy_arrow_column(column: Any, _: object) -> Any:
    """pandas would first join all of its chunks."""
    return rebuild, (type(column), {**vars(column), "_cache": {}})


def takes_state(frame: Any, *_: object) -> bool:
    """It is given other memory, which a view would not follow."""
    return not (copies_on_write() and is_viewed(owners_in(frame)))


def state_of(frame: Any) -> object:
    check_plain(frame)
    state = frame.copy(deep=False) if takes_state(frame) else refuse()
    state._mgr = shallow_copy(frame)
    return state


def put_frame(frame: Any, state: Any) -> None:
    vars(frame).update({name: each for name, each in vars(state).items() if name != "_flags"})
    frame.flags.allows_duplicate_labels = state.flags.allows_duplicate_labels


COPIERS["pandas.core.generic.NDFrame"] = copy_frame
COPIERS["pandas.core.arrays.arrow.array.ArrowExtensionArray"] = COPIERS["pandas.arrays.ArrowExtensionArray"] = (
    copy_arrow_column
)
STATES["pandas.core.generic.NDFrame"] = StateAccess(state_of, put_frame, takes_state)
