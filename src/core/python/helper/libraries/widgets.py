"""The widgets of ipywidgets and Panel. Only a run can tell whether a function that reads one is called at once."""

# /// sayso
# packages = "ipywidgets"
# ///

from __future__ import annotations

import sys
from typing import Any

from ..callers import USER, author_of, modules_from
from ..hooks import before_calls, unfollowed
from ..known import COPIERS, WHEN_IMPORTED
from ..listening import current
from ..parts import refuse
from ..peek import inherited, is_instance

#: The attributes that hold the person's choice.
CHOICES = ("value", "index", "label")
BETWEEN = ("_sayso", "traitlets", "param")


def note_read(*_: object) -> None:
    """A widget reads its own value too, as it is shown or wired up."""
    if current:
        callers = (module for module in modules_from(sys._getframe()) if module.partition(".")[0] not in BETWEEN)
        current[0].has_read_widget |= author_of(next(callers, "sys")) == USER


def follow_traits(arguments: tuple[Any, ...], _: object) -> None:
    """One by one, since IPython itself reads other traits all the time."""
    for trait in (inherited(type(arguments[0]), name) for name in CHOICES):
        if is_instance(trait, "traitlets", "TraitType"):
            before_calls(trait, "get", note_read)


def follow_parameters(_: object) -> None:
    """Panel reads so many that `before_calls` would slow it down."""
    parameter = sys.modules["param"].Parameter
    plain_get = unfollowed(parameter.__get__)

    def get(self: Any, owner: object, cls: object = None) -> object:
        if self.name == "value":
            note_read()
        return plain_get(self, owner, cls)

    get._sayso_original = plain_get  # type: ignore[attr-defined]
    parameter.__get__ = get


WHEN_IMPORTED["ipywidgets"] = lambda ipywidgets: before_calls(ipywidgets.Widget, "__init__", follow_traits)
WHEN_IMPORTED["panel"] = follow_parameters
COPIERS["ipywidgets.widgets.widget.Widget"] = refuse
