"""Copies pandas' frames with no second copy in memory, and makes changes to them again."""

from __future__ import annotations

from copyreg import __newobj__  # type: ignore[attr-defined]
from functools import partial
from typing import Any

from ..known import COPIERS, STATES, StateAccess
from ..look import Look
from ..parts import rebuild, refuse
from ..peek import attributes, is_library_class, module_of
from .numpy import is_array
from .numpy_copies import set_apart
from .pandas import copies_on_write, gather


def check_plain(frame: Any) -> None:
    """pandas' own pickling drops any attribute that was put on a frame."""
    added = (value for name, value in attributes(frame).items() if name[:1] != "_")
    if not is_library_class(type(frame)) or not all(module_of(type(each)).startswith("pandas") for each in added):
        refuse()


def copy_frame(frame: Any, copy: Any) -> Any:
    check_plain(frame)
    if not copies_on_write():
        return None
    # For as long as this one lives, pandas writes to a copy of the data.
    manager = frame._mgr.copy(deep=False)
    copy.notes.setdefault("pandas", []).append(manager)
    if any(a.values is b.values and not is_array(a.values) for a, b in zip(manager.blocks, frame._mgr.blocks)):
        refuse()
    arrays: list[Any] = []
    gather(Look(), [*manager.axes, *(block.values for block in manager.blocks)], arrays)
    copy.stand_ins.update((id(array), partial(set_apart, array, copy, True)) for array in arrays)
    return __newobj__, (type(frame),), {**frame.__getstate__(), "_mgr": manager}


def copy_arrow_column(column: Any, _: object) -> Any:
    """pandas would first join all of its chunks."""
    return rebuild, (type(column), {name: each for name, each in vars(column).items() if name != "_cache"})


def state_of(frame: Any) -> object:
    check_plain(frame)
    return frame.copy(deep=False)


def put_frame(frame: Any, state: Any) -> None:
    vars(frame).update({name: each for name, each in vars(state).items() if name != "_flags"})
    frame.flags.allows_duplicate_labels = state.flags.allows_duplicate_labels


COPIERS["pandas.core.generic.NDFrame"] = copy_frame
COPIERS["pandas.core.arrays.arrow.array.ArrowExtensionArray"] = COPIERS["pandas.arrays.ArrowExtensionArray"] = (
    copy_arrow_column
)
STATES["pandas.core.generic.NDFrame"] = StateAccess(state_of, put_frame)
