"""Starts ipykernel as `python -m ipykernel_launcher` would, but imports nothing from the notebook's folder."""

import sys

if not getattr(sys.flags, "safe_path", False) and not sys.flags.isolated:
    del sys.path[0]

import faulthandler
import os
import signal
import time
from threading import current_thread, main_thread
from typing import Any

from ipykernel.iostream import OutStream
from ipykernel.kernelapp import IPKernelApp

WAITING_MESSAGES = 32
MESSAGE_LENGTH = 1 << 20
#: How long printed text may wait for more.
FLUSH_SECONDS = 0.03
#: How long IPython's history may wait to be written.
HISTORY_SECONDS = 0.05


def initialize(app: Any) -> None:
    # IPython goes on importing after it puts the folder on `sys.path`, so a planted module would run at start.
    add_folder = app.init_path
    app.init_path = lambda: None
    # Sayso has no use for the debugger, which is slow to import.
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    app.initialize()
    del sys.modules["debugpy"]

    def before_first_cell(*_: object) -> None:
        callbacks = app.shell.events.callbacks
        callbacks["pre_run_cell"] = [each for each in callbacks["pre_run_cell"] if each is not before_first_cell]
        add_folder()

    app.shell.events.register("pre_run_cell", before_first_cell)


def guard_replies(kernel: Any) -> None:
    """Ends the time for interrupts before a reply. One in the middle of it would leave half of it in the socket."""
    finish_metadata, ignore_interrupts = kernel.finish_metadata, kernel.post_handler_hook

    def before_reply(*arguments: Any) -> Any:
        if current_thread() is main_thread():
            ignore_interrupts()
        return finish_metadata(*arguments)

    kernel.finish_metadata = before_reply


def keep_all_output(app: Any) -> None:
    """By default the socket drops messages once a thousand are waiting. This one waits for its reader instead."""
    init_iopub = app.init_iopub

    def init_waiting(context: Any) -> None:
        context.sndhwm, context.xpub_nodrop = WAITING_MESSAGES, 1
        init_iopub(context)
        del context.sndhwm, context.xpub_nodrop

    app.init_iopub = init_waiting


def pace(stream: Any) -> None:
    """Keeps a flood of text in messages of a bounded size, and saves most flushes of a stream that has none."""
    write, flush = stream.write, stream.flush
    written = flushed = skipped = 0

    def paced_write(text: str) -> int:
        nonlocal written
        if type(text) is str and len(text) > MESSAGE_LENGTH:
            return sum(paced_write(text[at : at + MESSAGE_LENGTH]) for at in range(0, len(text), MESSAGE_LENGTH))
        # Counted on both sides, text is missed neither by an interrupt nor by another thread's flush.
        written += 1
        write(text)
        written += len(text)
        if written - flushed >= MESSAGE_LENGTH:
            paced_flush()
        return len(text)

    def paced_flush() -> None:
        nonlocal flushed, skipped
        skipped += 1
        # A flush waits for the thread that sends, and so is also what holds back a flood of displays.
        if written != flushed or skipped > WAITING_MESSAGES:
            so_far = written
            flush()
            flushed, skipped = so_far, 0

    stream.write, stream.flush = paced_write, paced_flush
    stream.flush_interval = FLUSH_SECONDS


def pace_history(history: Any) -> None:
    """A commit to its database costs half as much as a small cell, so cells that come close together share one."""
    write = history.writeout_cache

    def write_and_rest(*arguments: Any) -> None:
        write(*arguments)
        if current_thread() is history.save_thread:
            time.sleep(HISTORY_SECONDS)

    history.writeout_cache = write_and_rest


def lend_pip(shell: Any) -> None:
    """`%pip` runs `python -m pip`. Where pip.ts has put a stand-in for pip on PATH, it runs that instead."""

    def pip(line: str) -> None:
        """Runs pip, or what does its work in this environment: `%pip install PACKAGE`."""
        shell.system(f"pip {line}")

    if os.path.isdir(os.path.join(os.path.dirname(__file__), "bin")):
        shell.register_magic_function(pip)


def main() -> None:
    # A crash in compiled code then says which line of Python led to it. ipykernel takes over the usual descriptor.
    faulthandler.enable(os.dup(2), all_threads=False)
    app = IPKernelApp.instance()
    keep_all_output(app)
    initialize(app)
    guard_replies(app.kernel)
    lend_pip(app.shell)
    pace_history(app.shell.history_manager)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, OutStream):
            pace(stream)
    # This pause after each cell is for clients that don't wait for `idle`.
    app.kernel._execute_sleep = 0
    # Or else it makes a record of each message, for no handler to take.
    app.log.setLevel(app.log_level)
    if sys.platform == "win32":
        # No signal can be sent there, and ipykernel refuses the message that asks for one.
        app.kernel._send_interrupt_children = lambda: signal.raise_signal(signal.SIGINT)
    app.start()


main()
