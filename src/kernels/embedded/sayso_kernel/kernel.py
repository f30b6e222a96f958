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
import traceback
from collections import deque
from pathlib import Path
from typing import Any, Dict

from . import assist, host, interrupts, magics, packages, streams
from .shell import describe, make_shell

Content = Dict[str, Any]

# These describe the machine's own Python, and would mislead this one.
_NOT_INHERITED = ("PYTHON", "LD_LIBRARY_PATH", "VIRTUAL_ENV", "CONDA_")

_requests: deque[Content] = deque()
_serving: asyncio.Future[None] | None = None
# One for all cells: decimal and numpy keep their settings in it.
_context = contextvars.Context()

# It is not among the machine's folders, so nothing that IPython keeps there outlives the kernel.
shell = make_shell("/lib/ipython")
magics.add_magics(shell)

notice_interrupt = interrupts.notice


def answers(metadata: Content, status: str) -> Content:
    """What goes with a status. evaluator.py puts its own in this place."""
    return {}


def start(node: host.Node, settings_json: str) -> None:
    """All that differs between starts is set here. Importing this module is part of the snapshot."""
    settings = json.loads(settings_json)
    host.node = node
    os.environ.update(
        {name: text for name, text in settings["environment"].items() if not name.startswith(_NOT_INHERITED)}
    )
    os.environ.update(HOME=settings["home"], MPLBACKEND=magics.BACKEND, PLOTLY_RENDERER="plotly_mimetype")
    sys.path[:] = [entry for entry in sys.path if entry]
    os.chdir(settings["directory"])
    random.seed()
    # Packages put their data files under the prefix, and under "/" are the machine's own folders.
    sys.prefix = sys.base_prefix = "/lib/prefix"

    sys.argv = [""]
    shell.user_ns.pop("_pyodide_core", None)
    shell.home_dir, shell.starting_dir = settings["home"], os.getcwd()
    shell.history_manager.dir_hist[:] = [Path.cwd()]
    sys.stdout = streams.OutputStream("stdout", sys.stdout)
    sys.stderr = streams.OutputStream("stderr", sys.stderr)
    vars(builtins).update(input=streams.input)
    vars(getpass).update(getpass=streams.getpass)
    vars(time).update(sleep=interrupts.sleep)
    vars(os).update(_exit=node.exit)
    signal.signal(signal.SIGINT, interrupts.notice)


def receive(request_json: str) -> None:
    global _serving
    _requests.append(json.loads(request_json))
    if _serving is None or _serving.done():
        _serving = asyncio.get_event_loop().create_task(_serve(), context=_context)


async def _serve() -> None:
    while _requests:
        request = _requests.popleft()
        host.request_id.set(request["id"])
        host.publish("status", execution_state="busy", **answers(request["metadata"], "busy"))
        try:
            reply = {"status": "ok", **await interrupts.interruptible(_answer(request["type"], request["content"]))}
        except BaseException as error:
            reply = {"status": "error", **describe(error, traceback.format_exception_only(error))}
        with host.going_on("flush the output"):  # The user may have put other objects there.
            sys.stdout.flush()
            sys.stderr.flush()
        host.send("shell", request["type"].replace("_request", "_reply"), reply)
        host.publish("status", execution_state="idle", **answers(request["metadata"], "idle"))


async def _answer(kind: str, content: Content) -> Content:
    if kind == "execute_request" and content["silent"]:
        exec(content["code"], {})
    elif kind == "execute_request":
        return await _execute(content["code"])
    if kind == "complete_request":
        return assist.complete(shell, content["code"], content["cursor_pos"])
    if kind == "inspect_request":
        return assist.explain(shell, content["code"], content["cursor_pos"])
    if kind == "shutdown_request":
        # IPython lets go of the user's objects here, so files that were left open are written.
        atexit._run_exitfuncs()
        gc.collect()
        host.node.exit(0)
    return {}


async def _execute(source: str) -> Content:
    if shell.execution_count == 1 and "" not in sys.path:
        # Not before now, so that opening a notebook imports nothing from its folder. The place is IPython's.
        sys.path.insert(sys.path.index(site.getsitepackages()[0]), "")
    host.publish("execute_input", execution_count=shell.execution_count)
    await packages.load_for(source)
    shell.shown_error, shell.has_failed = None, False
    await shell.run(source, store_history=True)
    if shell.shown_error is None:
        # IPython prints a group of exceptions, and shows nothing when the debugger is left.
        shell.last_execution_result.raise_error()
        return {}
    error, lines = shell.shown_error
    failure = describe(error, lines)
    if isinstance(error, ImportError):
        if advice := await packages.explain(error):
            failure.update(evalue=f"{failure['evalue']}. {advice}", traceback=[*lines, advice])
        host.publish("error", **failure)
    return {"status": "error", **failure} if shell.has_failed else {}
