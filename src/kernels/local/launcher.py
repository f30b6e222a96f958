"""Starts ipykernel as `python -m ipykernel_launcher` would, but imports nothing from the notebook's folder."""

import sys

if not getattr(sys.flags, "safe_path", False) and not sys.flags.isolated:
    del sys.path[0]

import signal
from typing import Any

from ipykernel.kernelapp import IPKernelApp


def add_folder_at_first_cell(app: Any) -> None:
    """IPython goes on importing after it puts the folder on `sys.path`, so a planted module would run at start."""
    add_folder = app.init_path
    app.init_path = lambda: None

    def before_cell(*_: object) -> None:
        if "" not in sys.path:
            add_folder()
        app.shell.events.callbacks["pre_run_cell"] = [
            callback for callback in app.shell.events.callbacks["pre_run_cell"] if callback is not before_cell
        ]

    app.initialize()
    app.shell.events.register("pre_run_cell", before_cell)


def keep_all_output(app: Any) -> None:
    """By default the socket drops messages once a thousand are waiting."""
    init_iopub = app.init_iopub

    def init_unlimited(context: Any) -> None:
        context.sndhwm = 0
        init_iopub(context)

    app.init_iopub = init_unlimited


def main() -> None:
    app = IPKernelApp.instance()
    keep_all_output(app)
    add_folder_at_first_cell(app)
    if sys.platform == "win32":
        # No signal can be sent there, and ipykernel refuses the message that asks for one.
        app.kernel._send_interrupt_children = lambda: signal.raise_signal(signal.SIGINT)
    app.start()


main()
