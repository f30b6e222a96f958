"""Completion and help. Both look at live objects, and call nothing that the code being typed names."""

from __future__ import annotations

import builtins
import contextlib
import inspect
import keyword
import os
import pkgutil
import re
import sys
from typing import Any, Callable

from . import host
from .cell_magics import CELL_MAGICS
from .line_magics import LINE_MAGICS
from .runner import namespace

_NAME = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_MOST_KEYS = 1000
_MISSING = object()


def _magics() -> dict[str, Any]:
    kinds: dict[str, dict[str, Any]] = {"%": LINE_MAGICS, "%%": CELL_MAGICS}
    return {mark + name: magic for mark, magics in kinds.items() for name, magic in magics.items()}


def _look_up(name: str) -> Any:
    first, *attributes = name.split(".")
    value = {**_magics(), **vars(builtins), **namespace}.get(first, _MISSING)
    try:
        for attribute in attributes:
            value = _MISSING if value is _MISSING else getattr(value, attribute)
    except Exception:
        return _MISSING
    return value


def _kind(value: object) -> str:
    if inspect.ismodule(value):
        return "module"
    if inspect.isclass(value):
        return "class"
    if isinstance(value, property):
        return "property"
    return "function" if callable(value) or isinstance(value, classmethod) else "instance"


def _attributes(owner: object, typed: str) -> dict[str, str]:
    names = [] if owner is _MISSING else [name for name in dir(owner) if name.startswith(typed)]
    return {name: _kind(inspect.getattr_static(owner, name, None)) for name in names}


def _callee(before: str) -> str | None:
    """The name before the innermost bracket that is still open."""
    depth = 0
    for index in reversed(range(len(before))):
        depth += {")": 1, "(": -1}.get(before[index], 0)
        if depth < 0:
            called = re.search(rf"{_NAME}$", before[:index].rpartition("\n")[2])
            return called[0] if called else None
    return None


def _options(before: str) -> tuple[str, dict[str, str]]:
    """The text that is to be replaced, and what could stand there, each with its kind."""
    line = before.rpartition("\n")[2]
    if match := re.fullmatch(r"\s*(%%?\w*)", line):
        return match[1], dict.fromkeys(_magics(), "magic")
    if match := re.fullmatch(r"\s*(?:import|from)\s+(\w*)", line):
        modules = {*sys.stdlib_module_names, *(module.name for module in pkgutil.iter_modules())}
        return match[1], dict.fromkeys(modules, "module")
    if match := re.fullmatch(rf"\s*from\s+({_NAME})\s+import\s+(?:.*,\s*)?(\w*)", line):
        return match[2], _attributes(sys.modules.get(match[1], _MISSING), match[2])
    if match := re.search(rf"({_NAME})\[['\"]([^'\"]*)$", line):
        owner = _look_up(match[1])
        keys = zip(owner.keys(), range(_MOST_KEYS)) if hasattr(owner, "keys") else ()
        return match[2], {key: "dict key" for key, _ in keys if isinstance(key, str)}
    if match := re.fullmatch(r"""(?:[^'"]|'[^']*'|"[^"]*")*['"]([^'"]*/)?([^'"/]*)""", line):
        return match[2], {entry.name + "/" * entry.is_dir(): "path" for entry in os.scandir(match[1] or ".")}
    if match := re.search(rf"(?:(?<![\w.])({_NAME}))?\.(\w*)$", line):
        return match[2], _attributes(_look_up(match[1] or ""), match[2])

    typed = re.split(r"\W", line)[-1]
    names = {name: _kind(value) for name, value in {**vars(builtins), **namespace}.items() if name.startswith(typed)}
    with contextlib.suppress(TypeError, ValueError):
        parameters = inspect.signature(_look_up(_callee(before) or "")).parameters.values()
        named = [each for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
        names.update({f"{each.name}=": "param" for each in named})
    return typed, {**names, **dict.fromkeys(keyword.kwlist, "keyword")}


def complete(code: str, cursor: int) -> dict[str, Any]:
    typed = ""
    options: dict[str, str] = {}
    # An object's own `__dir__` or `keys` can fail. A folder that is being typed need not be there.
    with host.going_on("complete a name"), contextlib.suppress(FileNotFoundError, NotADirectoryError):
        typed, options = _options(code[:cursor])
    matches = sorted(text for text in options if text.startswith(typed) and (typed or text[:1] not in "_."))
    return {
        "matches": matches,
        "cursor_start": cursor - len(typed),
        "cursor_end": cursor,
        "metadata": {"_jupyter_types_experimental": [{"text": text, "type": options[text]} for text in matches]},
    }


def describe(name: str, with_source: bool = False) -> str | None:
    value = _look_up(name)
    if value is _MISSING:
        return None
    if name.startswith("%"):
        return inspect.getdoc(value)
    parts: dict[str, Callable[[], str | None]] = {
        "Signature": lambda: f"{name}{inspect.signature(value)}",
        "Type": lambda: type(value).__name__,
        "Value": lambda: None if callable(value) else repr(value)[:200],
        "Length": lambda: str(len(value)),
        "Docstring": lambda: inspect.getdoc(value),
        "Source": lambda: inspect.getsource(value) if with_source else None,
    }
    lines = []
    for title, read in parts.items():
        # Most things lack a signature, a length or a source.
        with host.going_on("describe a name"), contextlib.suppress(TypeError, ValueError, OSError):
            if text := read():
                gap = "\n" if "\n" in text else " "
                lines.append(f"\x1b[31m{title}:\x1b[0m{gap}{text}")
    return "\n".join(lines)


def help_at(code: str, cursor: int) -> str | None:
    """On the name at the cursor, or else on the function whose arguments are being typed."""
    end = cursor + len(re.split(r"\W", code[cursor:], maxsplit=1)[0])
    name = re.search(rf"(^%%?)?{_NAME}$", code[:end].rpartition("\n")[2])
    return (name and describe(name[0])) or describe(_callee(code[:cursor]) or "")
