"""Answers the imports from IPython that notebooks make. The real one would not know how to reach this kernel."""

from __future__ import annotations

import sys
from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from . import display, display_objects
from .formatting import METHODS


def _display_as(mime_type: str, *objects: Any, raw: bool = False, **options: Any) -> None:
    shown = [{mime_type: value} for value in objects] if raw else objects
    display.display(*shown, raw=raw, include=["text/plain", mime_type], **options)


def _display_names() -> dict[str, Any]:
    names = {name: getattr(module, name) for module in (display, display_objects) for name in module.__all__}
    for mime_type, method in METHODS.items():
        names["display_" + method.split("_")[2]] = partial(_display_as, mime_type)
    return names


# Libraries that find a shell here go on to use parts of IPython that aren't, so they are told of none.
_SHELL = {"get_ipython": lambda: None}
_MODULES: dict[str, dict[str, Any]] = {
    "IPython": {**_SHELL, "version_info": (9, 0, 0, ""), "__version__": "9.0.0"},
    "IPython.core": {},
    "IPython.core.getipython": _SHELL,
    "IPython.lib": {},
    **dict.fromkeys(("IPython.display", "IPython.core.display", "IPython.lib.display"), _display_names()),
}


class StandIn:
    """Makes the modules only when they are imported, since libraries take their presence as a sign."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in _MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(_MODULES[module.__name__])
        if module.__name__ == "IPython":
            __import__("IPython.display")


def install() -> None:
    sys.meta_path.insert(0, StandIn())
