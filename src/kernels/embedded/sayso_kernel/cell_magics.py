"""The magics that take a whole cell. Each gets the rest of its first line, and the body."""

from __future__ import annotations

import contextlib
import io
import os
import sys
from typing import Any, Awaitable, Callable

from . import display, figures, runner, timing
from .display_objects import HTML, SVG, DisplayObject, Javascript, Latex, Markdown
from .host import UsageError
from .line_magics import to_path
from .syntax import split_cell_magic

CellMagic = Callable[[str, str], Awaitable[object]]


class CapturedOutput:
    """One rich output that `%%capture` caught."""

    def __init__(self, data: dict[str, Any], metadata: dict[str, Any]) -> None:
        self.data, self.metadata = data, metadata

    def _repr_mimebundle_(self, **_: object) -> object:
        return self.data, self.metadata


class Captured:
    def __init__(self) -> None:
        self.stdout = self.stderr = ""
        self.outputs: list[CapturedOutput] = []

    def __str__(self) -> str:
        return self.stdout

    def show(self) -> None:
        sys.stdout.write(self.stdout)
        sys.stderr.write(self.stderr)
        display.display(*self.outputs)

    __call__ = show


async def capture(line: str, body: str) -> None:
    """%%capture [--no-stdout] [--no-stderr] [--no-display] [NAME]: hide the cell's output, and keep it in NAME."""
    words = line.split()
    captured, stdout, stderr = Captured(), io.StringIO(), io.StringIO()

    def keep(kind: str, **content: Any) -> None:
        if kind == "display_data":
            captured.outputs.append(CapturedOutput(content["data"], content["metadata"]))

    with contextlib.ExitStack() as undo:
        if "--no-stdout" not in words:
            undo.enter_context(contextlib.redirect_stdout(stdout))
        if "--no-stderr" not in words:
            undo.enter_context(contextlib.redirect_stderr(stderr))
        if "--no-display" not in words:
            undo.callback(setattr, display, "publish", display.publish)
            display.publish = keep
        value = await run_cell(body)
        if value is not None:
            display.display(value)
        figures.show_open()
    captured.stdout, captured.stderr = stdout.getvalue(), stderr.getvalue()
    runner.namespace.update({word: captured for word in words if word.isidentifier()})


async def writefile(line: str, body: str) -> None:
    """%%writefile [-a] FILE: write the cell to a file, or with -a add it to the end."""
    option, _, rest = line.partition(" ")
    append = option in ("-a", "--append")
    path = to_path(rest if append else line, runner.namespace)
    if not path:
        raise UsageError("%%writefile needs the name of a file.")
    doing = "Writing" if not os.path.exists(path) else "Appending to" if append else "Overwriting"
    with open(path, "a" if append else "w", encoding="utf-8") as file:
        file.write(body if body.endswith("\n") else body + "\n")
    print(doing, path)


def _shown_as(kind: type[DisplayObject]) -> CellMagic:
    async def show(line: str, body: str) -> None:
        display.display(kind(body + "\n" * (not body.endswith("\n"))))

    show.__doc__ = f"Show the cell as {kind.__name__}."
    return show


CELL_MAGICS: dict[str, CellMagic] = {
    **{kind.__name__.lower(): _shown_as(kind) for kind in (HTML, Javascript, Latex, Markdown, SVG)},
    "HTML": _shown_as(HTML),
    "js": _shown_as(Javascript),
    "capture": capture,
    "file": writefile,
    "time": timing.time_cell,
    "timeit": timing.timeit_cell,
    "writefile": writefile,
}


def find_magic(mark: str, name: str, magics: dict[str, Any]) -> Any:
    if name not in magics:
        known = ", ".join(mark + each for each in sorted(magics) if each.islower())
        raise UsageError(f"The embedded kernel has no {mark}{name}. It has {known}.")
    return magics[name]


async def run_cell(source: str) -> object:
    """Runs a cell that may begin with a cell magic."""
    magic = split_cell_magic(source)
    if magic is None:
        return await runner.run(source)
    name, line, body = magic
    return await find_magic("%%", name, CELL_MAGICS)(line, body)
