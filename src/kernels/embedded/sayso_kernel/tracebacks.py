"""Describes an exception with the user's frames and none of the kernel's."""

from __future__ import annotations

import os
import re
import traceback
from typing import Any

from .host import UsageError

_OWN_FOLDER = os.path.dirname(__file__)
_CELL = re.compile(r'File "<cell (\d+)[^>]*>", line (\d+)(, in <module>)?')


def _drop_own_frames(report: traceback.TracebackException) -> None:
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_OWN_FOLDER)]
    for inner in (report.__cause__, report.__context__, *(report.exceptions or ())):
        if inner:
            _drop_own_frames(inner)


def describe(error: BaseException, advice: str | None = None) -> dict[str, Any]:
    name = type(error).__name__
    try:
        message = str(error)
    except Exception:
        message = "(its message could not be shown)"
    if isinstance(error, UsageError):
        text = f"{name}: {message}"
    else:
        report = traceback.TracebackException.from_exception(error)
        _drop_own_frames(report)
        text = _CELL.sub("Cell \x1b[32mIn[\\1]\x1b[0m, line \\2", "".join(report.format()))
    lines = [re.sub(rf"^([\w.]*{re.escape(name)})(?=:|$)", "\x1b[31m\\1\x1b[0m", line) for line in text.splitlines()]
    if advice:
        return {"ename": name, "evalue": f"{message}. {advice}", "traceback": [*lines, advice]}
    return {"ename": name, "evalue": message, "traceback": lines}
