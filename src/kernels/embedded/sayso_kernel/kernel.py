"""Answers the requests of the Jupyter protocol, one after another."""

from __future__ import annotations

import asyncio
import atexit
import builtins
import contextvars
import gc
import getpass
import json
import os
import random
import signal
import site
import sys
import time
from collections import deque
from typing import Any, Dict

from . import assist, display, figures, host, interrupts, ipython_stand_in, packages, runner, streams, tracebacks
from .cell_magics import run_cell
from .formatting import format_value
from .shell import get_ipython

Content = Dict[str, Any]

# These describe the machine's own Python, and would mislead this one.
_NOT_INHERITED = ("PYTHON", "LD_LIBRARY_PATH", "VIRTUAL_ENV", "CONDA_")

_requests: deque[Content] = deque()
_serving: asyncio.Future[None] | None = None
# One for all cells: decimal and numpy keep their settings in it.
_context = contextvars.Context()
_inputs = [""]
_results: dict[int, object] = {}

notice_interrupt = interrupts.notice


def start(node: host.Node, settings_json: str) -> None:
    """All that differs between starts is set here. Importing this module is part of the snapshot."""
    settings = json.loads(settings_json)
    host.node = node
    os.environ.update(
        {name: text for name, text in settings["environment"].items() if not name.startswith(_NOT_INHERITED)}
    )
    os.environ.update(HOME=settings["home"], MPLBACKEND=figures.BACKEND, PLOTLY_RENDERER="plotly_mimetype")
    sys.path[:] = [entry for entry in sys.path if entry]
    os.chdir(settings["directory"])
    random.seed()
    # Packages put their data files under the prefix, and under "/" are the machine's own folders.
    sys.prefix = sys.base_prefix = "/lib/prefix"

    sys.argv = [""]
    sys.modules["__main__"] = runner.main
    runner.namespace.update(In=_inputs, Out=_results)
    sys.stdout = streams.OutputStream("stdout", sys.stdout)
    sys.stderr = streams.OutputStream("stderr", sys.stderr)
    vars(builtins).update(display=display.display, get_ipython=get_ipython, input=streams.input)
    vars(getpass).update(getpass=streams.getpass)
    vars(time).update(sleep=interrupts.sleep)
    vars(os).update(_exit=node.exit)
    signal.signal(signal.SIGINT, interrupts.notice)
    ipython_stand_in.install()


def receive(request_json: str) -> None:
    global _serving
    _requests.append(json.loads(request_json))
    if _serving is None or _serving.done():
        _serving = asyncio.get_event_loop().create_task(_serve(), context=_context)


async def _serve() -> None:
    while _requests:
        request = _requests.popleft()
        host.request_id.set(request["id"])
        try:
            reply = {"status": "ok", **await interrupts.interruptible(_answer(request["type"], request["content"]))}
        except BaseException as error:
            is_cell = request["type"] == "execute_request"
            reply = {"status": "error", **(await _show_error(error) if is_cell else tracebacks.describe(error))}
        with host.going_on("flush the output"):  # The user may have put other objects there.
            sys.stdout.flush()
            sys.stderr.flush()
        host.send("shell", request["type"].replace("_request", "_reply"), reply)
        host.publish("status", execution_state="idle")


async def _answer(kind: str, content: Content) -> Content:
    if kind == "sayso_evaluate_request":
        value = eval(content["expression"], runner.namespace)
        return {"text": value if isinstance(value, str) else None}
    if kind == "execute_request":
        await _execute(content["code"])
    elif kind == "complete_request":
        return assist.complete(content["code"], content["cursor_pos"])
    elif kind == "inspect_request":
        text = assist.help_at(content["code"], content["cursor_pos"])
        return {"found": text is not None, "data": {"text/plain": text}}
    elif kind == "shutdown_request":
        _shut_down()
    return {}


async def _show_error(error: BaseException) -> Content:
    advice = None
    with host.going_on("explain an error"):
        advice = await interrupts.interruptible(packages.explain(error))
    failure = tracebacks.describe(error, advice)
    host.publish("error", **failure)
    with host.going_on("show a failed cell's figures"):
        figures.show_open()
    return failure


async def _execute(source: str) -> None:
    if runner.execution_count == 0:
        # Not before now, so that opening a notebook imports nothing from its folder. The place is IPython's.
        sys.path.insert(sys.path.index(site.getsitepackages()[0]), "")
    runner.execution_count += 1
    _inputs.append(source)
    host.publish("execute_input", execution_count=runner.execution_count)
    value = await run_cell(source)
    if value is not None:
        _remember(value)
        if not display.shows_itself(value):
            data, metadata = format_value(value)
            host.publish("execute_result", data=data, metadata=metadata, execution_count=runner.execution_count)
    figures.show_open()


def _remember(value: object) -> None:
    """Keeps `Out`, and `_` with its two elders unless the user has taken those names."""
    names = ("_", "__", "___")
    before = list(_results.values())[:-4:-1]
    _results[runner.execution_count] = value
    if all(runner.namespace.get(name) is kept for name, kept in zip(names, [*before, None, None, None])):
        runner.namespace.update(zip(names, [value, *before]))


def _shut_down() -> None:
    """Lets go of the user's objects, so that files which were left open are written."""
    atexit._run_exitfuncs()
    _results.clear()
    runner.namespace.clear()
    gc.collect()
    host.node.exit(0)
