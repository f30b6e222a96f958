"""The tables that each file in libraries/ adds to. A class goes by its full name, and stands for its subclasses too."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

from .look import Read, Trait
from .peek import full_name, module_of, of_class
from .settings import Setting

#: By the names in their files' blocks.
SETTINGS: dict[str, Setting] = {}
#: Gives the object that a library works on unless it is told another, if there is one.
CURRENT: dict[str, Callable[[], object]] = {}
#: A library's own objects, by module and name. A value that holds one has this trait, and doesn't own the object.
SHARED: dict[tuple[str, str], Trait] = {}
#: Methods that refuse to work while anything else refers to their object, each with the trait of such objects.
NEEDS_SOLE_REFERENCE: dict[str, Trait] = {}

#: Modules and packages that list folders, start processes or write files only for their own ends.
HOUSEKEEPERS: set[str] = set()
#: Modules that a library imports by itself, and which then change how IPython shows the class that is named.
DISPLAY_MODULES: dict[str, str] = {}
#: By module, what to do once it has been imported. This is where to follow calls that Python doesn't audit.
WHEN_IMPORTED: dict[str, Callable[[Any], None]] = {}

# How to read a value. The first of these tables that has an entry for it counts.
#: By the module of its class, or a package above that.
BY_MODULE: dict[str, Read] = {}
#: By class. These give all that there is to see.
WHOLE: dict[str, Read] = {}
#: By class. An instance's attributes are read as well.
PARTS: dict[str, Read] = {}
#: By class, the method that gives all of a value that never changes.
CONSTANTS: dict[str, str] = {}
#: By module, for its remaining classes.
REMAINING: dict[str, Read] = {}
#: By module, for its remaining classes that are written in C.
NATIVE: dict[str, Read] = {}

#: By class. Gives a value's `shape`, with its `dtype` or its `columns`.
MEASURES: dict[str, Callable[[Any], dict[str, Any]]] = {}
#: By class. Sums up a table within an allowance of work, as `sum_up` in columns.py does, or gives nothing.
PROFILES: dict[str, Callable[[Any, int], dict[str, Any]]] = {}
MAX_COLUMNS = 200


class StateAccess(NamedTuple):
    get: Callable[[Any], object]
    put: Callable[[Any, Any], object]
    fits: Callable[[Any, Any], bool] = lambda *_: True


#: By class. Gets a value and its `Copy`, and gives what `__reduce__` would, or nothing to leave it to pickle.
COPIERS: dict[str, Callable[[Any, Any], Any]] = {}
#: By class. How to make again a change in place, where the attributes aren't all that changes.
STATES: dict[str, StateAccess] = {}


def by_module(table: dict[str, Read], cls: type) -> Read | None:
    module = module_of(cls)
    while module and module not in table:
        module = module.rpartition(".")[0]
    return table.get(module)


def lineage(cls: type) -> list[tuple[str, type]]:
    return [(full_name(base), base) for base in of_class(cls, "__mro__")]
