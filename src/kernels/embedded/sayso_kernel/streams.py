"""Standard output and input, by way of the notebook."""

from __future__ import annotations

import io
import math
from typing import Any

from . import host, interrupts


class OutputStream(io.TextIOBase):
    encoding = "utf-8"
    errors = "strict"

    def __init__(self, name: str, original: Any) -> None:
        self.name = name
        self.buffer = getattr(original.buffer, "raw", original.buffer)  # Unbuffered, to keep its place among text.
        self._descriptor: int = original.fileno()

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if text:
            host.node.write(self.name, str(text), host.request_id.get())
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        """Stays open: later cells need it."""


def _ask(prompt: object, password: bool) -> str:
    while host.node.take_answer() is not None:
        pass  # It answers a prompt that was interrupted.
    host.send("stdin", "input_request", {"prompt": str(prompt), "password": password})
    while (answer := host.node.take_answer()) is None:
        interrupts.wait(math.inf)
    return answer


def input(prompt: object = "", /) -> str:
    """Read a line of text from the person."""
    return _ask(prompt, password=False)


def getpass(prompt: str = "Password: ", stream: object = None) -> str:
    """Read a line of text from the person, without showing it."""
    return _ask(prompt, password=True)
