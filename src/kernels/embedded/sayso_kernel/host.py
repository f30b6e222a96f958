"""The way out of Python: messages to Sayso, and what Node provides."""

from __future__ import annotations

import json
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Awaitable, Iterator, Protocol


class Node(Protocol):
    def send(self, channel: str, kind: str, content: str, parent: str) -> None: ...
    def write(self, stream: str, text: str, parent: str) -> None: ...
    def wait(self, milliseconds: float) -> None: ...
    def take_interrupt(self) -> bool: ...
    def take_answer(self) -> str | None: ...
    def find_package(self, name: str) -> Awaitable[str | None]: ...
    def load_package(self, name: str) -> Awaitable[str | None]: ...
    def log(self, could_not: str, cause: str) -> None: ...
    def exit(self, code: int) -> None: ...


node: Node

# Tasks inherit this, so what one prints later still goes to the cell that started it.
request_id: ContextVar[str] = ContextVar("request_id", default="")


def send(channel: str, kind: str, content: dict[str, Any]) -> None:
    node.send(channel, kind, json.dumps(content, allow_nan=False), request_id.get())  # noqa: F821


def publish(kind: str, **content: Any) -> None:
    send("iopub", kind, content)


@contextmanager
def going_on(could_not: str) -> Iterator[None]:
    """Logs a fault, and goes on. Only its type is told, since its message can quote the user's values."""
    try:
        yield
    except BaseException as error:
        node.log(could_not, type(error).__name__)  # noqa: F821
