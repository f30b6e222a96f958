"""Takes the state of an object that a cell changed in place, and gives it to that object's like in another kernel."""

from __future__ import annotations

from collections import OrderedDict, deque
from contextlib import suppress
from types import FunctionType
from typing import Any, NamedTuple

from .known import STATES, StateAccess, lineage
from .parts import NotCopied
from .peek import attributes, is_a
from .readers import has_hidden_state, slots_of
from .sets import filling_of, refill

CONTAINERS: tuple[Any, ...] = (OrderedDict, dict, list, deque, bytearray)
STATES["builtins.set"] = StateAccess(filling_of, refill, lambda _, filling: filling.gave(set(filling.members())))


class State(NamedTuple):
    #: The class that holds `content`: one of Python's containers, or by its name one in `STATES`.
    base: Any
    content: Any
    members: dict[str, object] | None = None
    #: By position, those that are set.
    slots: dict[int, object] | None = None

    def fits(self, value: object) -> bool:
        return type(self.base) is not str or STATES[self.base].fits(value, self.content)

    def put(self, value: Any) -> None:
        if type(self.base) is str:
            STATES[self.base].put(value, self.content)
            return
        if self.base is not None:
            self.base.clear(value)
            getattr(self.base, "update" if hasattr(self.base, "update") else "extend")(value, self.content)
        attributes(value).clear()
        attributes(value).update(self.members)
        for at, slot in enumerate(slots_of(type(value))):
            with suppress(AttributeError):
                slot.__set__(value, self.slots[at]) if self.slots and at in self.slots else slot.__delete__(value)


def state_of(value: Any) -> State:
    cls, slots = type(value), {}
    for at, slot in enumerate(slots_of(cls)):
        with suppress(AttributeError):
            slots[at] = slot.__get__(value)
    for name, base in lineage(cls):
        if name in STATES:
            return State(name, STATES[name].get(value))
        if any(base is kind for kind in CONTAINERS):
            kind: Any = base
            items = list(kind.items(value) if is_a(value, dict) else kind.__iter__(value))
            return State(base, items, dict(attributes(value)), slots)
    if has_hidden_state(cls) or is_a(value, type) or cls is FunctionType:
        raise NotCopied("a change to it can't be made again")
    return State(None, None, dict(attributes(value)), slots)
