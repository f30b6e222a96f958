"""Follows the threads and tasks that a cell leaves running, which may go on changing what that cell could reach."""

from __future__ import annotations

import sys
import threading
from types import CoroutineType
from typing import Any

from .access import WRITING, Access
from .callers import is_by_library, is_for_librarys_cache, is_housekeeping, is_in_users_code, modules_from
from .disk import Signature, signature_of
from .hooks import before_calls, guarded, process_listeners
from .known import WHEN_IMPORTED
from .listening import current
from .look import Trait
from .regions import Region
from .scan import Scan

#: The threads that the user's code started, the pools that it gave work to, and the coroutines of its tasks.
started: list[Any] = []
#: The same by their ids and those of their cells, for as long as it is at work.
by_cell: dict[tuple[int, str], Any] = {}
#: By a cell's id and a path, how each file was that they have read since that cell ended.
late_reads: dict[tuple[str, str], Signature] = {}


def note_start(worker: object) -> None:
    if current and is_in_users_code(sys._getframe()) and not (is_by_library() or is_housekeeping()):
        started.append(worker)
        by_cell[id(worker), current[0].changes.cell_id] = worker


def note_thread(arguments: tuple[Any, ...], _: object) -> None:
    """A pool's own threads outlive their work."""
    if not any(module.startswith("concurrent") for module in modules_from(sys._getframe())):
        note_start(arguments[0])


WHEN_IMPORTED["threading"] = lambda _: before_calls(threading.Thread, "start", note_thread)
WHEN_IMPORTED["concurrent.futures.thread"] = lambda it: before_calls(
    it.ThreadPoolExecutor, "submit", lambda arguments, _: note_start(arguments[0])
)
WHEN_IMPORTED["asyncio"] = lambda it: before_calls(
    it.BaseEventLoop, "create_task", lambda arguments, _: note_start(arguments[-1])
)


def is_at_work(worker: Any) -> bool:
    if isinstance(worker, threading.Thread):
        return worker.is_alive()
    if not hasattr(worker, "_threads"):
        return type(worker) is CoroutineType and worker.cr_frame is not None
    frames = [sys._current_frames().get(thread.ident) for thread in list(worker._threads)]
    waits = all(frame is None or frame.f_code.co_name == "_worker" for frame in frames)
    return not waits or any(map(is_in_users_code, frames)) or (not worker._shutdown and not worker._work_queue.empty())


def is_running_now(worker: Any) -> bool:
    if type(worker) is CoroutineType:
        return worker.cr_running and threading.current_thread() is threading.main_thread()
    return worker is threading.current_thread() or threading.current_thread() in getattr(worker, "_threads", ())


def follow_late_reads(running: str | None) -> None:
    """From now on, a file that they open for reading counts for their own cell, and not for the `running` one."""
    if not by_cell:
        return
    for key, worker in list(by_cell.items()):
        if not is_at_work(worker):
            del by_cell[key]
    listeners = process_listeners()
    for_running = listeners.get("open", lambda _: None)

    def opens(given: object, mode: object, flags: int) -> None:
        cells = {cell for (_, cell), worker in list(by_cell.items()) if is_running_now(worker)}
        if flags & WRITING or not cells or running in cells:
            for_running((given, mode, flags))
        for cell in () if flags & WRITING else cells - {running}:
            path = Access(cell).own(given)
            if path is not None and not is_for_librarys_cache():
                late_reads.setdefault((cell, path), signature_of(path))

    listeners["open"] = guarded(opens)


class Threads:
    def __init__(self) -> None:
        self.workers: list[Any] = []
        #: The names whose values they can reach, and how those last looked.
        self.names: set[str] = set()
        self.scan: Scan | None = None

    def take_new(self) -> list[Any]:
        """Those that the cell has left at work."""
        new = [worker for worker in {id(each): each for each in started}.values() if is_at_work(worker)]
        started.clear()
        self.workers += new
        return new

    def changes(self, owners: dict[int, Region]) -> set[Region]:
        """Since `watch`. That has to be called again afterwards."""
        # One that ends after this has its last change seen next time.
        self.workers = [worker for worker in self.workers if is_at_work(worker)]
        scan, self.scan = self.scan, None
        return {owners[key] for key in scan.again()[1] if key in owners} if scan else set()

    def watch(self, values: dict[str, Any], outside: dict[int, Trait]) -> None:
        if not self.workers:
            self.names.clear()
            return
        self.scan = Scan(outside)
        self.scan.add(values[name] for name in self.names if name in values)
