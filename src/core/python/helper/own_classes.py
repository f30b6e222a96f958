"""What the user's own classes can have that makes a pickled copy differ from its original."""

from __future__ import annotations

from types import FunctionType
from typing import Any

from .parts import NotCopied
from .peek import attributes, inherited, is_atom, is_library_class, is_local, module_of
from .readers import has_hidden_state, slots_of

#: Pickle would call these.
HOOKS = (
    *("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__", "__getnewargs_ex__"),
    *("__new__", "__getattr__", "__getattribute__", "__del__"),
)
#: And these too, for a subclass of one that is written in C, such as `dict` or `Exception`.
NATIVE_HOOKS = ("__init__", "__setitem__", "__iter__", "items", "append", "extend", "__array_finalize__")


def has_own(cls: type, *names: str) -> bool:
    members = (inherited(cls, name) for name in names)
    functions = (each.__func__ if type(each) is staticmethod else each for each in members)
    modules = (each.__module__ for each in functions if type(each) is FunctionType)
    return any(module == "__main__" or is_local(module) for module in modules)


def is_settled(value: Any) -> bool:
    """Whether nothing in it can lead back to it. One that does is hashed as a key before it has its attributes."""
    if type(value) is tuple or type(value) is frozenset:
        return all(map(is_settled, value))
    if has_own(type(value), "__hash__"):
        slots = (slot.__get__(value) for slot in slots_of(type(value)))
        return all(map(is_settled, (*attributes(value).values(), *slots)))
    return is_atom(value) or inherited(type(value), "__hash__") not in (None, object.__hash__)


class ClassCheck:
    """Refuses a class at once, or else those of its instances that it must."""

    def __init__(self, cls: type) -> None:
        is_native = has_hidden_state(cls)
        sets_slots = slots_of(cls) and inherited(cls, "__setstate__") is None
        if has_own(cls, *HOOKS, *(NATIVE_HOOKS if is_native else ()), *(["__setattr__"] if sets_slots else ())):
            raise NotCopied("its class has its own way of being pickled")
        self.has_own_hash = has_own(cls, "__hash__")
        module = module_of(cls)
        self.may_lose_attributes = is_native and (
            module == "collections" or is_local(module) or not is_library_class(cls)
        )

    def check(self, value: Any) -> None:
        """For one that is left to pickle."""
        if self.has_own_hash and not is_settled(value):
            raise NotCopied("a copy might have another hash")
        if self.may_lose_attributes and attributes(value) and not any(value.__reduce_ex__(5)[2:3]):
            raise NotCopied("a copy would lose its attributes")
