"""State that lives in libraries rather than under a name: options, global generators and patched modules.

Each is read as a dict. A snapshot holds only what differs from the way that the library starts out.
"""

from __future__ import annotations

import sys
from importlib import import_module
from operator import is_
from types import ModuleType
from typing import Any, Callable, Dict, Iterable

from .look import MAX_ITEMS
from .peek import attributes, is_a, is_atom, of_class

Options = Dict[Any, Any]
#: The last part of a path that stands for the items of a list, set or dict.
ITEMS = "[]"
ABSENT = object()
#: What a patched attribute was, where its module was first imported by the cell that patched it.
UNKNOWN = object()


def same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    if type(a) is list or type(a) is tuple:
        return len(a) == len(b) and (all(map(is_, a, b)) or all(map(same, a, b)))
    if type(a) is set:
        return len(a) == len(b) and set(map(id, a)) == set(map(id, b))
    if type(a) is dict:
        return same(list(a.items()), list(b.items()))
    return is_atom(a) and bool(a == b)


def difference(before: Options, now: Options) -> Options:
    others = [key for key, value in now.items() if before.get(key, ABSENT) is not value]
    changed = {key: now[key] for key in others if not same(before.get(key, ABSENT), now[key])}
    return changed if before.keys() == now.keys() else {**changed, **{key: ABSENT for key in before if key not in now}}


def copied(value: Any) -> Any:
    return list(value) if type(value) is list else value


def set_each(target: object, changes: Options) -> None:
    for name, value in changes.items():
        setattr(target, name, value)


class Setting:
    is_generator = False
    #: Where not, a change to it may spoil the snapshot that it started from.
    is_keepable = True

    def __init__(
        self,
        module: str,
        read: Callable[[Any], Options],
        write: Callable[[Any, Options], object],
        defaults: Callable[[Any], Options] | None = None,
    ) -> None:
        self.module, self.read, self.write, self.defaults = module, read, write, defaults
        self.baseline: Options | None = None
        self.last: Options = {}

    def changes(self) -> Options:
        """What has changed since this was last asked."""
        module = sys.modules.get(self.module)
        if module is None:
            return {}
        now = self.read(module)
        if self.baseline is None:
            self.baseline = {**now, **(self.defaults(module) if self.defaults else {})}
            self.last = dict(self.baseline)
        changed = {} if now is self.last else difference(self.last, now)
        self.last = now
        return changed

    def before_use(self) -> None:
        """A cell that uses the module is about to run."""

    def after_use(self, values: Iterable[object]) -> None:
        """It has run, and has put these under its names."""

    def is_spoiled(self, snapshot: Options) -> bool:
        return False

    def snapshot(self) -> Options:
        return difference(self.baseline or {}, self.last)

    def set_as_a_cell(self, snapshot: Options) -> None:
        """The change shows afterwards, as a cell's would."""
        import_module(self.module)
        self.changes()
        last = self.last
        self.restore(snapshot)
        self.last = last

    def restore(self, snapshot: Options) -> bool:
        """False where part of it can't be put back."""
        if self.baseline is None:
            return True
        wanted = {key: value for key, value in {**self.baseline, **snapshot}.items() if value is not ABSENT}
        changes = difference(self.last, wanted)
        possible = {key: copied(value) for key, value in changes.items() if value is not UNKNOWN}
        if possible:
            self.write(sys.modules[self.module], possible)
            self.changes()
        return len(possible) == len(changes)


def attribute_setting(module: str, name: str, owner: Callable[[Any], object] = lambda module: module) -> Setting:
    return Setting(
        module, lambda it: {name: getattr(owner(it), name)}, lambda it, changes: set_each(owner(it), changes)
    )


class Generator(Setting):
    """Its state is one value. Before any cell has seeded it, it has no state worth going back to."""

    is_generator = True

    def __init__(self, module: str, get: Callable[[Any], object], put: Callable[[Any, Any], object]) -> None:
        super().__init__(
            module,
            lambda module: {"state": get(module)},
            lambda module, options: put(module, options["state"]),
            lambda _: {"state": None},
        )


def find_owner(path: str) -> tuple[Any, str]:
    """The module, class or container that a dotted path ends in, and the last name."""
    first, *middle, name = path.split(".")
    owner: Any = sys.modules.get(first)
    for part in middle:
        owner = attributes(owner).get(part)
    if name == ITEMS:
        fits = any(type(owner) is kind for kind in (list, set, dict)) and len(owner) <= MAX_ITEMS
    else:
        fits = is_a(owner, ModuleType) or is_a(owner, type)
    return (owner if fits else None), name


class Patches(Setting):
    """The attributes of one library's modules and classes that cells assign to, and the containers that they fill."""

    def __init__(self, library: str) -> None:
        super().__init__(library, lambda _: self.read_all(), lambda _, changes: self.write_all(changes))
        self.paths: set[str] = set()
        self.baseline = {}

    def watch(self, path: str) -> None:
        if path in self.paths or self.baseline is None:
            return
        self.paths.add(path)
        original = self.read_all().get(path, ABSENT) if self.module in sys.modules else UNKNOWN
        if original is not ABSENT:
            self.baseline[path] = self.last[path] = original

    def read_all(self) -> Options:
        found = {}
        for path in self.paths:
            owner, name = find_owner(path)
            members = of_class(owner, "__dict__") if is_a(owner, type) else attributes(owner)
            if name == ITEMS and owner is not None:
                found[path] = owner.copy()
            elif name in members:
                found[path] = members[name]
        return found

    def write_all(self, changes: Options) -> None:
        for path, value in changes.items():
            owner, name = find_owner(path)
            if name == ITEMS and owner is not None and value is not ABSENT:
                owner.clear()
                (owner.extend if type(owner) is list else owner.update)(value)
            elif owner is not None:
                delattr(owner, name) if value is ABSENT else setattr(owner, name, value)
