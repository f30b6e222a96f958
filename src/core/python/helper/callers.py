"""Tells whose doing a call is, by the frames that led to it."""

from __future__ import annotations

import os
import re
import sys
from functools import lru_cache
from types import FrameType
from typing import Iterator

from .known import HOUSEKEEPERS
from .peek import is_local, loaded

STANDARD_FOLDER = os.path.dirname(os.__file__)
WRITERS = re.compile(r"write|save|sink|dump|export|to_(csv|parquet|feather|orc|hdf|netcdf|zarr|file|excel)")
USER, STANDARD, LIBRARY = range(3)


@lru_cache(maxsize=None)
def author_of(module: str) -> int:
    if module == "__main__" or is_local(module):
        return USER
    path = loaded(module, "__file__") or STANDARD_FOLDER
    return STANDARD if path.startswith(STANDARD_FOLDER) and "-packages" not in path else LIBRARY


def modules_from(frame: FrameType | None) -> Iterator[str]:
    """Innermost first, up to and with the first that is the user's."""
    while frame is not None:
        module = frame.f_globals.get("__name__")
        if type(module) is str:
            yield module
            if author_of(module) == USER:
                return
        frame = frame.f_back


def is_housekeeping() -> bool:
    """Whether the call that is being followed serves only a library's own ends, as all do during its import."""
    return any(map(is_housekeeper, modules_from(sys._getframe(1))))


@lru_cache(maxsize=None)
def is_housekeeper(module: str) -> bool:
    return module in HOUSEKEEPERS or ("." in module and is_housekeeper(module.rpartition(".")[0]))


def is_for_librarys_cache() -> bool:
    """Python's own housekeepers don't count here: they also import the user's modules, and run a pool's jobs."""
    return any(is_housekeeper(module) and author_of(module) == LIBRARY for module in modules_from(sys._getframe(1)))


def is_by_library() -> bool:
    authors = (author_of(module) for module in modules_from(sys._getframe()))
    return next((author for author in authors if author != STANDARD), USER) == LIBRARY


def library_intent() -> str | None:
    """To "read" or to "write", going by the names of the library's functions that lead from the user's code to here."""
    names = []
    frame: FrameType | None = sys._getframe()
    while frame is not None and author_of(str(frame.f_globals.get("__name__"))) != USER:
        names.append(frame.f_code.co_name.lstrip("_"))
        frame = frame.f_back
    if any(map(WRITERS.search, names)):
        # From there pandas goes on to `open`, which tells whether it only appends.
        return None if "get_handle" in names else "write"
    return "read" if any(name.startswith(("read_", "scan_")) for name in names) else None


def calling_module() -> str | None:
    """The user's own module that the call comes from, if it is not from a cell."""
    *_, outermost = "__main__", *modules_from(sys._getframe())
    return outermost if outermost != "__main__" and author_of(outermost) == USER else None


def is_in_users_code(frame: FrameType | None) -> bool:
    return any(author_of(module) == USER for module in modules_from(frame))


def modules_loading() -> list[str]:
    """The user's own modules whose import is under way."""
    names = []
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        name = frame.f_globals.get("__name__")
        if getattr(frame.f_globals.get("__spec__"), "_initializing", False) and type(name) is str and is_local(name):
            names.append(name)
        frame = frame.f_back
    return names
