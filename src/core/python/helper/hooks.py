"""The ways to hear of a call: Python's audit events, and stand-ins for the few functions that raise none."""

from __future__ import annotations

import os
import sys
from functools import update_wrapper, wraps
from importlib.machinery import ModuleSpec
from types import FunctionType
from typing import Any, Callable

from .faults import note_fault

Listener = Callable[..., object]


def process_listeners() -> dict[str, Listener]:
    """An audit hook can't be taken away, so each helper that a process gets has to share the first one's."""
    listeners: dict[str, Listener] = vars(sys).setdefault("_sayso_listeners", {})
    if not listeners:

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in listeners:
                listeners[event](arguments)

        listeners[""] = hook
        sys.addaudithook(hook)
    return listeners


def guarded(listener: Listener) -> Listener:
    """An error in a listener would otherwise be raised in the user's code."""

    def call(arguments: tuple[Any, ...]) -> None:
        try:
            listener(*arguments)
        except Exception as error:
            note_fault("follow a call", error)

    return call


def listen(events: str, listener: Listener) -> None:
    process_listeners().update(dict.fromkeys(events.split(), guarded(listener)))


def unfollowed(function: Any) -> Any:
    """What it stands in for, if anything."""
    return getattr(function, "_sayso_original", function)


def before_calls(owner: Any, names: str, listener: Listener, in_callers_scope: bool = False) -> None:
    """The listener gets each call's arguments. `in_callers_scope` is for a function that reads its caller's names."""
    for name in names.split():
        found = getattr(owner, name, None)
        if found is None:
            continue
        stand_in = stand_in_for(unfollowed(found), guarded(listener), in_callers_scope)
        if not isinstance(owner, type) and type(found) is not FunctionType:
            stand_in = never_a_method(stand_in, name)
        # pickle finds a function by these, and `shutil` asks `os` what a function supports.
        stand_in.__module__ = getattr(owner, "__module__", None) or owner.__name__
        stand_in.__qualname__ = f"{owner.__qualname__}.{name}" if isinstance(owner, type) else name
        for supporting in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if owner is os and found in supporting:
                supporting.add(stand_in)
        setattr(owner, name, stand_in)


def never_a_method(function: Any, name: str) -> Any:
    """A function in C that is put in a class doesn't get the instance as its first argument."""
    members = {"__call__": staticmethod(function), "__reduce__": lambda _: name}
    return update_wrapper(type("builtin_function", (), members)(), function)


FORWARDED = compile("_sayso_call(*_sayso_arguments, **_sayso_keywords)", "<frozen sayso.call>", "eval")


def stand_in_for(original: Any, listener: Listener, in_callers_scope: bool) -> Any:
    @wraps(original)
    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        listener((arguments, keywords))
        try:
            if not in_callers_scope:
                return original(*arguments, **keywords)
            caller = sys._getframe(1)
            names = {} if caller.f_locals is caller.f_globals else dict(caller.f_locals)
            names.update(_sayso_call=original, _sayso_arguments=arguments, _sayso_keywords=keywords)
            return eval(FORWARDED, caller.f_globals, names)
        except BaseException as error:
            # The user's traceback shows no frame of the helper's.
            while error.__traceback__ and error.__traceback__.tb_frame.f_code.co_filename.startswith("<frozen sayso"):
                error.__traceback__ = error.__traceback__.tb_next
            raise

    stand_in._sayso_original = original  # type: ignore[attr-defined]
    return stand_in


class ImportWatch:
    """Finds no module itself. It has a function called with each of some modules, once that has been imported."""

    def __init__(self, waiting: dict[str, Callable[[Any], None]]) -> None:
        self.waiting = {name: guarded(work) for name, work in waiting.items()}
        for name in self.waiting.keys() & sys.modules.keys():
            self.waiting.pop(name)((sys.modules[name],))
        sys.meta_path[:] = [self, *(each for each in sys.meta_path if type(each).__module__ != __name__)]

    def find_spec(self, name: str, *place: Any) -> ModuleSpec | None:
        if name not in self.waiting:
            return None
        finders = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec: Any = next(filter(None, (finder.find_spec(name, *place) for finder in finders)), None)
        if spec is not None and not isinstance(spec.loader, type) and hasattr(spec.loader, "exec_module"):
            spec.loader = ThenTell(spec.loader, self.waiting[name])
        return spec  # type: ignore[no-any-return]


class ThenTell:
    def __init__(self, loader: Any, listener: Listener) -> None:
        self.loader, self.listener = loader, listener

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        self.listener((module,))
