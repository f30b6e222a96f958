"""What `get_ipython()` gives, which is what rewritten magics call."""

from __future__ import annotations

import sys
from typing import NoReturn

from . import assist, display, runner
from .cell_magics import find_magic
from .host import UsageError
from .line_magics import LINE_MAGICS


class Shell:
    user_ns = runner.namespace
    # pandas looks for this attribute, and without it lays out tables for a terminal.
    kernel = None

    @property
    def config(self) -> dict[str, object]:
        return {}

    @property
    def execution_count(self) -> int:
        return runner.execution_count

    def run_line_magic(self, name: str, line: str) -> object:
        if name in ("pinfo", "pinfo2"):
            text = assist.describe(line, with_source=name == "pinfo2") or f"Object `{line}` not found."
            display.publish_display_data({"text/plain": text})
            return None
        if name.startswith("%"):
            raise UsageError(f"%{name} must be on the first line of its cell.")
        return find_magic("%", name, LINE_MAGICS)(line, sys._getframe(1).f_locals)

    def system(self, command: str) -> NoReturn:
        instead = "Use %pip install." if "pip install" in command else "Start Sayso with --python to use a full Python."
        raise UsageError(f"The embedded kernel can't run shell commands. {instead}")


_shell = Shell()


def get_ipython() -> Shell:
    return _shell
