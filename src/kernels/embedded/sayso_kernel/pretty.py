"""The plain text of a value, laid out as IPython does, so that a notebook reads the same on either kernel."""

from __future__ import annotations

import contextlib
import inspect
import types
from collections import Counter, OrderedDict, defaultdict, deque
from itertools import islice
from typing import Any, Iterable, NamedTuple, Union

WIDTH = 79
MOST_ITEMS = 1000

float_format = "%r"


class Group(NamedTuple):
    """Goes on one line if it fits, and else takes a line for each item."""

    opening: str
    items: list[Layout]
    closing: str
    # The columns that a dictionary's key takes up don't indent its value.
    key: str = ""


Layout = Union[str, Group]


def pretty(value: object) -> str:
    return _render(_lay_out(value, frozenset()), 0)


def _flat(layout: Layout) -> str:
    if isinstance(layout, str):
        return layout
    return layout.key + layout.opening + ", ".join(map(_flat, layout.items)) + layout.closing


def _render(layout: Layout, indent: int) -> str:
    flat = _flat(layout)
    if isinstance(layout, str):
        return flat.replace("\n", "\n" + " " * indent)
    if indent + len(flat) <= WIDTH and "\n" not in flat:
        return flat
    inner = indent + len(layout.opening)
    items = (",\n" + " " * inner).join(_render(item, inner) for item in layout.items)
    return layout.key + layout.opening + items + layout.closing


def _name(value: Any) -> str:
    module = getattr(value, "__module__", None)
    return str(value.__qualname__) if module in (None, "builtins") else f"{module}.{value.__qualname__}"


def _lay_out(value: Any, parents: frozenset[int]) -> Layout:
    kind = type(value)
    shown_by: object = kind.__repr__

    def group(opening: str, items: Iterable[Any], closing: str, each: Any = _lay_out) -> Group:
        if id(value) in parents:
            return Group(opening, ["..."], closing)
        inside = parents | {id(value)}
        laid_out = [each(item, inside) for item in islice(items, MOST_ITEMS)]
        return Group(opening, laid_out + ["..."] * (len(value) > MOST_ITEMS), closing)

    if shown_by is list.__repr__:
        return group("[", value, "]")
    if shown_by is tuple.__repr__:
        return group("(", value, ",)" if len(value) == 1 else ")")
    if shown_by is dict.__repr__:
        return group("{", value.items(), "}", _lay_out_entry)
    if kind in (set, frozenset) and value:
        return group("{", _sorted(value), "}") if kind is set else group("frozenset({", _sorted(value), "})")
    if kind is Counter and value:
        return Group("Counter(", [group("{", value.most_common(), "}", _lay_out_entry)], ")")
    if kind is defaultdict:
        factory = _lay_out(value.default_factory, parents)
        return Group("defaultdict(", [factory, group("{", value.items(), "}", _lay_out_entry)], ")")
    if kind is OrderedDict and value:
        return Group("OrderedDict(", [group("[", value.items(), "]")], ")")
    if kind is deque and value.maxlen is None:
        return group("deque([", value, "])")
    if shown_by is float.__repr__:
        return float_format % float(value)
    if shown_by is type.__repr__:
        return _name(value)
    if kind in (types.FunctionType, types.BuiltinFunctionType):
        with contextlib.suppress(ValueError):
            return f"<function {_name(value)}{inspect.signature(value)}>"
        return f"<function {_name(value)}>"
    if shown_by is object.__repr__:
        return f"<{_name(kind)} at {id(value):#x}>"
    return repr(value)


def _lay_out_entry(entry: tuple[Any, Any], parents: frozenset[int]) -> Layout:
    key = _flat(_lay_out(entry[0], parents)) + ": "
    value = _lay_out(entry[1], parents)
    return key + value if isinstance(value, str) else value._replace(key=key)


def _sorted(items: Iterable[Any]) -> list[Any]:
    try:
        return sorted(items)
    except Exception:
        return sorted(items, key=str)
