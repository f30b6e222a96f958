"""The way out of Python: messages to Sayso, and what Node provides."""

from __future__ import annotations

import json
from contextvars import ContextVar
from typing import Any, Awaitable, Protocol


class Node(Protocol):
    def send(self, channel: str, kind: str, content: str, parent: str) -> None: ...
    def write(self, stream: str, text: str, parent: str) -> None: ...
    def wait(self, milliseconds: float) -> None: ...
    def take_interrupt(self) -> bool: ...
    def take_answer(self) -> str | None: ...
    def find_package(self, name: str) -> Awaitable[str | None]: ...
    def load_package(self, name: str) -> Awaitable[str | None]: ...
    def exit(self, code: int) -> None: ...


node: Node

# Tasks inherit this, so what one prints later still goes to the cell that started it.
request_id: ContextVar[str] = ContextVar("request_id", default="")


def send(channel: str, kind: str, content: dict[str, Any]) -> None:
    node.send(channel, kind, json.dumps(content, allow_nan=False), request_id.get())  # noqa: F821


def publish(kind: str, **content: Any) -> None:
    send("iopub", kind, content)


class UsageError(Exception):
    """A magic or a command that can't be used so. It is shown with no traceback."""
