"""Looks at objects without running any code that a user wrote.

`isinstance`, `getattr`, `==` and even hashing a class can all reach such code, so none is used on an unknown object.
"""

from __future__ import annotations

import marshal
import os
import sys
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any, Sequence

#: Tells classes apart as `id` does. That raises an audit event, which makes it five times as slow here.
tag = object.__hash__
NUMBERS = frozenset(map(tag, (int, float, bool, complex, type(None), type(Ellipsis))))
TEXTS = frozenset(map(tag, (str, bytes)))
ATOMS = NUMBERS | TEXTS


def of_class(cls: type, field: str) -> Any:
    """One of the fields that every class has, past any metaclass."""
    try:
        return type.__dict__[field].__get__(cls)
    except AttributeError:
        return None


def is_a(value: object, cls: type) -> bool:
    return type.__subclasscheck__(cls, type(value))


def is_atom(value: object) -> bool:
    return tag(type(value)) in ATOMS


def module_of(cls: type) -> str:
    name = of_class(cls, "__module__")
    return name if type(name) is str else ""


def full_name(cls: type) -> str:
    return f"{module_of(cls)}.{of_class(cls, '__qualname__')}"


def inherited(cls: type, name: str) -> Any:
    for base in of_class(cls, "__mro__"):
        members = of_class(base, "__dict__")
        if name in members:
            return members[name]
    return None


def dict_getter(cls: type) -> Any:
    """What gives an instance's `__dict__`, unless the class has put something of its own in that place."""
    for base in of_class(cls, "__mro__"):
        getter = of_class(base, "__dict__").get("__dict__")
        if type(getter) is GetSetDescriptorType or type(getter) is MemberDescriptorType:
            return getter.__get__
    return None


def attributes(value: object) -> Any:
    # Most calls are for a module, and a plain one can have no code in the way.
    if type(value) is ModuleType:
        return value.__dict__
    getter = dict_getter(type(value))
    return getter(value) if getter else {}


def loaded(module: str, name: str) -> Any:
    """A member of a module, if the user has imported it. The helper never imports a library by itself."""
    return attributes(sys.modules.get(module)).get(name)


def is_instance(value: object, module: str, name: str) -> bool:
    cls = loaded(module, name)
    return cls is not None and is_a(value, cls)


def is_local(module: str) -> bool:
    """Whether it is one of the user's own files, rather than something installed."""
    path = loaded(module, "__file__")
    installed = (os.path.dirname(os.__file__), "site-packages", "dist-packages")
    return type(path) is str and not any(place in path for place in installed)


def running_shell() -> Any:
    """IPython's, or None in a kernel of another make."""
    get_ipython = loaded("IPython.core.getipython", "get_ipython")
    return get_ipython and get_ipython()


def first_cell_hooks() -> list[Any]:
    """The kernel's launcher keeps the notebook's folder off `sys.path` until these have run."""
    hooks = running_shell().events.callbacks["pre_run_cell"]
    return [hook for hook in hooks if type(hook) is FunctionType and hook.__name__ == "before_first_cell"]


def lives_in_library(value: object, module: object, qualified_name: str) -> bool:
    """Whether a class or function is the one that its module gives out under that name."""
    if type(module) is not str or module == "__main__":
        return False
    found: object = sys.modules.get(module)
    for part in qualified_name.split("."):
        found = attributes(found).get(part)
    return found is value


def is_library_class(cls: type) -> bool:
    module = module_of(cls)
    name = of_class(cls, "__qualname__")
    made_on_demand = "<locals>" in name or module in ("types", "abc")
    return module != "__main__" and (not made_on_demand or lives_in_library(cls, module, name))


def library_of(value: object) -> str:
    """The top-level package that a module, class, function or instance comes from."""
    if is_a(value, ModuleType):
        name = attributes(value).get("__name__")
    elif type(value) is FunctionType:
        name = value.__module__
    else:
        name = module_of(value if is_a(value, type) else type(value))  # type: ignore[arg-type]
    return name.partition(".")[0] if type(name) is str else ""


def split(items: Sequence[Any]) -> tuple[int, int, list[Any]]:
    """A hash of the numbers and texts among the items, the bytes that those texts take, and the other items."""
    kinds = set(map(tag, map(type, items)))
    if kinds <= TEXTS:
        return hash(tuple(items)), sum(map(str.__sizeof__ if kinds == {tag(str)} else sys.getsizeof, items)), []
    # Numbers go through marshal because -1 and -2 have one hash, as do 1, 1.0 and True.
    if kinds <= NUMBERS:
        return hash(marshal.dumps(list(items), 2)), 0, []
    shape: list[Any] = []
    size, others = 0, []
    for item in items:
        kind = tag(type(item))
        if kind in NUMBERS:
            shape.append(item)
        elif kind in TEXTS:
            shape.append((hash(item),))
            size += item.__sizeof__()
        else:
            shape.append(())
            others.append(item)
    return hash(marshal.dumps(shape, 2)), size, others
