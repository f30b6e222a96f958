"""Turns an interrupt into KeyboardInterrupt in the user's code, and never in the kernel's or the event loop's."""

from __future__ import annotations

import asyncio
import time
from typing import Any, Awaitable, TypeVar

from . import host

T = TypeVar("T")

_running: asyncio.Task[Any] | None = None


def notice(*_: object) -> None:
    """The handler of SIGINT. It is also called wherever Python wakes from waiting."""
    if not host.node.take_interrupt() or _running is None:
        return
    current = asyncio.current_task()
    if current is _running:
        raise KeyboardInterrupt
    _running.cancel()
    if current is not None:
        # Another task holds the thread. KeyboardInterrupt there would bring down the event loop.
        raise asyncio.CancelledError


async def interruptible(work: Awaitable[T]) -> T:
    global _running
    task = _running = asyncio.current_task()
    try:
        return await work
    except asyncio.CancelledError as error:
        if task and task.cancelling():
            raise KeyboardInterrupt().with_traceback(error.__traceback__) from None
        raise
    finally:
        _running = None
        while task and task.cancelling():
            task.uncancel()


def wait(seconds: float) -> None:
    host.node.wait(seconds * 1000)
    notice()


def sleep(seconds: float, /) -> None:
    """Delay execution for a given number of seconds."""
    if not seconds >= 0:
        raise ValueError("sleep length must be non-negative")
    end = time.monotonic() + float(seconds)
    while (left := end - time.monotonic()) > 0:
        wait(left)
