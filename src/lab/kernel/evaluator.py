"""Evaluates Sayso's expressions, which come over a comm or in another request's metadata. See evaluator.ts."""

from __future__ import annotations

import sys
from typing import Any

from IPython import get_ipython

shell = get_ipython()
kernel = shell.kernel


def answer(request: dict[str, Any]) -> dict[str, Any]:
    return {"answers": [evaluate(request["page"], expression) for expression in request["expressions"]]}


def evaluate(page: str, expression: str) -> dict[str, str]:
    # The helper keeps the books for one page, and that is the latest.
    if page != shell._sayso_page:
        return {"error": "another browser tab or notebook has begun to use the kernel"}
    try:
        return {"text": eval(compile(expression, evaluate.__code__.co_filename, "eval"), shell.user_ns)}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


def listen_to_comms() -> None:
    def opened(comm: Any, _: object) -> None:
        # Not through `on_msg`, which would announce each message to the helper as a widget's callback.
        comm.handle_msg = lambda message: comm.send(answer(message["content"]["data"]))

    kernel.comm_manager.register_target("sayso", opened)


def listen_to_metadata() -> None:
    set_parent = kernel.set_parent

    # ipykernel calls this as it takes up each request, also one that it goes on to drop after an error.
    def take_up(ident: object, message: dict[str, Any], *args: Any, **options: Any) -> None:
        set_parent(ident, message, *args, **options)
        request = (message.get("metadata") or {}).pop("sayso", None)
        if request:
            kernel.send_response(kernel.iopub_socket, "comm_msg", {"comm_id": request["page"], "data": answer(request)})

    kernel.set_parent = take_up


def serve(page: str, route: str) -> None:
    if not hasattr(shell, "_sayso_page"):
        {"comm": listen_to_comms, "metadata": listen_to_metadata}[route]()
    shell._sayso_page = page

    if "pyodide_kernel" in sys.modules:
        # JupyterLite's kernel counts a silent request, such as this one, as a cell.
        shell.execution_count -= 1
        shell.history_manager.input_hist_raw.pop()
        shell.history_manager.input_hist_parsed.pop()
