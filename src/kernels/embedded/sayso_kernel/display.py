"""The functions of `IPython.display`."""

from __future__ import annotations

import uuid
from typing import Any, Callable, Collection

from . import host
from .formatting import Bundle, format_value, own_method, to_json

__all__ = ["DisplayHandle", "clear_output", "display", "publish_display_data", "update_display"]

# `%%capture` puts its own in this place.
publish: Callable[..., None] = host.publish


def publish_display_data(
    data: Bundle, metadata: Bundle | None = None, *, transient: Bundle | None = None, update: bool = False
) -> None:
    kind = "update_display_data" if update else "display_data"
    publish(kind, data=to_json(data), metadata=to_json(metadata or {}), transient=transient or {})


def display(
    *objects: Any,
    include: Collection[str] | None = None,
    exclude: Collection[str] | None = None,
    metadata: Bundle | None = None,
    transient: Bundle | None = None,
    display_id: str | bool | None = None,
    raw: bool = False,
    clear: bool = False,
    update: bool = False,
) -> DisplayHandle | None:
    """Show objects in the cell's output. With `display_id`, return a handle that can update them."""
    handle = DisplayHandle(display_id if isinstance(display_id, str) else None) if display_id else None
    if handle:
        transient = {**(transient or {}), "display_id": handle.display_id}
    if clear:
        clear_output(wait=True)
    for value in objects:
        if not raw and shows_itself(value):
            continue
        data, about = (value, {}) if raw else format_value(value)
        data = {kind: form for kind, form in data.items() if kind in (include or data) and kind not in (exclude or ())}
        about = {key: each for key, each in about.items() if key in data or "/" not in key}
        publish_display_data(data, {**about, **(metadata or {})}, transient=transient, update=update)
    return handle


def shows_itself(value: object) -> bool:
    method = own_method(value, "_ipython_display_")
    if method:
        method()
    return method is not None


def update_display(value: object, *, display_id: str, **options: Any) -> None:
    """Replace what was shown under `display_id`."""
    display(value, display_id=display_id, update=True, **options)


def clear_output(wait: bool = False) -> None:
    """Clear the cell's output: now, or with `wait` when the next output comes."""
    publish("clear_output", wait=bool(wait))


class DisplayHandle:
    def __init__(self, display_id: str | None = None) -> None:
        self.display_id = display_id or uuid.uuid4().hex

    def __repr__(self) -> str:
        return f"<DisplayHandle display_id={self.display_id}>"

    def display(self, value: object, **options: Any) -> None:
        display(value, display_id=self.display_id, **options)

    def update(self, value: object, **options: Any) -> None:
        update_display(value, display_id=self.display_id, **options)
