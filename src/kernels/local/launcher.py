"""Starts ipykernel as `python -m ipykernel_launcher` would, with a few patches to its internals.

Each patch keeps a promise or a benchmark's figure. Each reads all that it needs before it changes anything, so one that
doesn't fit this ipykernel fails whole, and the kernel starts without it.
"""

import sys

if not getattr(sys.flags, "safe_path", False) and not sys.flags.isolated:
    del sys.path[0]

import faulthandler
import gc
import os
import signal
import time
from threading import current_thread, main_thread
from typing import Any, Callable

from ipykernel.iostream import OutStream
from ipykernel.kernelapp import IPKernelApp

WAITING_MESSAGES = 32
MESSAGE_LENGTH = 1 << 20
#: How long printed text may wait for more.
FLUSH_SECONDS = 0.03
#: How long IPython's history may wait to be written.
HISTORY_SECONDS = 0.05
#: How many new objects start a collection. Python has this since 3.13, and 700 before.
COLLECTION_THRESHOLD = 2000
#: Where Sayso listens. ipykernel takes over the usual descriptor.
LOG = os.dup(2)


def apply(patch: Callable[[Any], None], app: Any) -> None:
    try:
        patch(app)
    except Exception as error:
        os.write(LOG, f"sayso: could not patch ipykernel ({patch.__name__}): {error!r}\n".encode())


def replace(owner: object, name: str, value: object) -> None:
    """Fails where an assignment would do nothing."""
    getattr(owner, name)
    setattr(owner, name, value)


def import_nothing_from_folder(app: Any) -> None:
    """IPython goes on importing after it puts the folder on `sys.path`, so a planted module would run at start."""
    add_folder, init_shell = app.init_path, app.init_shell

    def before_first_cell(*_: object) -> None:
        """The helper's peek.py finds it by this name."""
        callbacks = app.shell.events.callbacks
        callbacks["pre_run_cell"] = [each for each in callbacks["pre_run_cell"] if each is not before_first_cell]
        add_folder()

    def init_and_wait() -> None:
        init_shell()
        app.shell.events.register("pre_run_cell", before_first_cell)

    app.init_path, app.init_shell = lambda: None, init_and_wait


def guard_replies(app: Any) -> None:
    """Ends the time for interrupts before a reply. One in the middle of it would leave half of it in the socket."""
    finish_metadata, ignore_interrupts = app.kernel.finish_metadata, app.kernel.post_handler_hook

    def before_reply(*arguments: Any) -> Any:
        if current_thread() is main_thread():
            ignore_interrupts()
        return finish_metadata(*arguments)

    app.kernel.finish_metadata = before_reply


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

    replace(stream, "flush_interval", FLUSH_SECONDS)
    stream.write, stream.flush = paced_write, paced_flush


def pace_streams(_: object) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, OutStream):
            pace(stream)


def pace_history(app: Any) -> None:
    """A commit to its database costs half as much as a small cell, so cells that come close together share one."""
    history = app.shell.history_manager
    write, saver = history.writeout_cache, history.save_thread

    def write_and_rest(*arguments: Any) -> None:
        write(*arguments)
        if current_thread() is saver:
            time.sleep(HISTORY_SECONDS)

    history.writeout_cache = write_and_rest


def skip_pause(app: Any) -> None:
    """The pause after each cell is for clients that don't wait for `idle`."""
    replace(app.kernel, "_execute_sleep", 0)


def skip_unseen_log(app: Any) -> None:
    """Each cell makes four records, which only the handlers then drop."""
    app.log.setLevel(min(handler.level for handler in app.log.handlers))


def spare_collector() -> None:
    """A tenth of a usual notebook's time would go to looking for garbage among the objects of imports."""
    gc.freeze()
    gc.set_threshold(max(gc.get_threshold()[0], COLLECTION_THRESHOLD))


def interrupt_on_windows(app: Any) -> None:
    """No signal can be sent there, and ipykernel refuses the message that asks for one."""
    if sys.platform == "win32":
        replace(app.kernel, "_send_interrupt_children", lambda: signal.raise_signal(signal.SIGINT))


def lend_pip(app: Any) -> None:
    """`%pip` runs `python -m pip`. Where pip.ts has put a stand-in for pip on PATH, it runs that instead."""

    def pip(line: str) -> None:
        """Runs pip, or what does its work in this environment: `%pip install PACKAGE`."""
        app.shell.system(f"pip {line}")

    if os.path.isdir(os.path.join(os.path.dirname(__file__), "bin")):
        app.shell.register_magic_function(pip)


def main() -> None:
    # A crash in compiled code then says which line of Python led to it.
    faulthandler.enable(LOG, all_threads=False)
    app = IPKernelApp.instance()
    apply(keep_all_output, app)
    apply(import_nothing_from_folder, app)
    # Sayso has no use for the debugger, which is slow to import.
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    app.initialize()
    del sys.modules["debugpy"]
    for patch in (
        guard_replies,
        pace_streams,
        pace_history,
        skip_pause,
        skip_unseen_log,
        interrupt_on_windows,
        lend_pip,
    ):
        apply(patch, app)
    spare_collector()
    app.start()


main()
