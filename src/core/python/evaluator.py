"""Evaluates the expressions that come with a request, and answers in the `status` messages around it.

ipykernel spends as long on taking in a message as on running a small cell, so the helper's questions ride with the
cell's own. It sends both statuses whatever becomes of the request, at times when it ignores interrupts, and a Jupyter
server never drops one to slow a flood. See evaluator.ts.
"""

from __future__ import annotations

import sys
from typing import Any

from IPython import get_ipython

shell = get_ipython()


def evaluate(client: str, expression: str) -> dict[str, str]:
    # The helper keeps the books for one client, and that is the latest.
    if client != shell._sayso_client:
        return {"error": "another browser tab or notebook has begun to use the kernel"}
    try:
        value = eval(compile(expression, evaluate.__code__.co_filename, "eval"), shell.user_ns)
        return {"text": value} if isinstance(value, str) else {"error": "it gave no text"}
    except BaseException as error:
        return {"error": f"{type(error).__name__}: {error}"}


def answers(holder: Any, status: str) -> dict[str, Any]:
    asked = (holder or {}).get("sayso") or {}
    expressions = asked.pop(status, None)
    return {"sayso": [evaluate(asked["client"], each) for each in expressions]} if expressions else {}


def answer_in_statuses(session: Any) -> None:
    send = session.send

    def send_with_answers(stream: object, kind: Any, content: Any = None, *rest: Any, **options: Any) -> Any:
        if kind == "status" and options.get("parent"):
            content = {**content, **answers(options["parent"].get("metadata"), content["execution_state"])}
        return send(stream, kind, content, *rest, **options)

    session.send = send_with_answers


def answer_in_comm(comm: Any, _: object) -> None:
    # Not through `on_msg`, which would announce each message to the helper as a widget's callback.
    comm.handle_msg = lambda message: comm.send(answers(message["content"]["data"], "busy"))


def serve(client: str, by_comm: bool) -> None:
    if not hasattr(shell, "_sayso_client"):
        if by_comm:
            shell.kernel.comm_manager.register_target("sayso", answer_in_comm)
        elif "sayso_kernel" in sys.modules:
            vars(sys.modules["sayso_kernel.kernel"]).update(answers=answers)
        else:
            answer_in_statuses(shell.kernel.session)
    shell._sayso_client = client

    if "pyodide_kernel" in sys.modules:
        # JupyterLite's kernel counts a silent request, such as this one, as a cell.
        shell.execution_count -= 1
        shell.history_manager.input_hist_raw.pop()
        shell.history_manager.input_hist_parsed.pop()
