"""IPython's shell, for a Python that has no terminal and can't start a process."""

from __future__ import annotations

import asyncio
import os
import sys
from functools import partialmethod
from typing import Any, NoReturn

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from . import host
from .display import Publisher, ResultHook

_OWN_FOLDER = os.path.dirname(__file__)


class Shell(InteractiveShell):  # type: ignore[misc]
    # pandas looks for this attribute, and without it lays out tables for a terminal.
    kernel = None
    #: The last error that the running cell has met, and its traceback.
    shown_error: tuple[BaseException, list[str]] | None = None
    #: A cell can also show an error and go on, as after a `_repr_html_` that fails in `display`.
    has_failed = False

    async def run(self, source: str, store_history: bool = False) -> None:
        """As `run_cell`, which can't await, because nothing may block Pyodide's event loop."""
        try:
            code, fault = self.transform_cell(source), None
        except Exception:
            code, fault = source, sys.exc_info()
        result = None
        try:
            result = await self.run_cell_async(
                source, store_history, transformed_cell=code, preprocessing_exc_tuple=fault
            )
            self.has_failed |= not result.success
        finally:
            self.events.trigger("post_execute")
            self.events.trigger("post_run_cell", result)

    def loop_runner(self, work: Any) -> NoReturn:
        work.close()
        raise UsageError("In the embedded kernel, `await` and %pip don't work inside this magic.")

    def _showtraceback(self, kind: object, error: BaseException, lines: list[str]) -> None:
        if isinstance(error, asyncio.CancelledError) and getattr(asyncio.current_task(), "cancelling", int)():
            error = KeyboardInterrupt().with_traceback(error.__traceback__)
            lines = self.InteractiveTB.structured_traceback(KeyboardInterrupt, error, error.__traceback__)
        self.shown_error = error, [line for line in lines if _OWN_FOLDER not in line]
        self.has_failed |= self.displayhook.is_active
        # That of an import is shown once there is advice to go with it.
        if not isinstance(error, ImportError):
            host.publish("error", **describe(*self.shown_error))

    def show_usage_error(self, error: UsageError) -> None:
        self._showtraceback(UsageError, error, [f"UsageError: {error}"])

    def system(self, command: str, *_: object, **__: object) -> NoReturn:
        instead = "Use %pip install." if "pip install" in command else "Start Sayso with --python to use a full Python."
        raise UsageError(f"The embedded kernel can't run shell commands. {instead}")

    getoutput = system
    # Or else the cell would count as a success, and those after it would run.
    safe_execfile = partialmethod(InteractiveShell.safe_execfile, raise_exceptions=True)

    def set_next_input(self, text: str, replace: bool = False) -> None:
        self.display_pub.publish({"text/plain": text})

    def enable_gui(self, gui: object = None) -> None:
        """There are no windows."""

    def ask_exit(self) -> NoReturn:
        raise SystemExit


def describe(error: BaseException, lines: list[str]) -> dict[str, Any]:
    try:
        message = str(error)
    except Exception:
        message = "(its message could not be shown)"
    return {"ename": type(error).__name__, "evalue": message, "traceback": lines}


def make_shell(folder: str) -> Any:
    config = Config(HistoryManager={"enabled": False})
    options = {"display_page": True, "ipython_dir": folder}
    return Shell.instance(config=config, display_pub_class=Publisher, displayhook_class=ResultHook, **options)
