"""The `Watcher`'s side of stored values. It imports storing.py and loading.py only once a cell calls for them."""

from __future__ import annotations

import sys
from time import monotonic
from typing import TYPE_CHECKING

from .heap import Message
from .look import WRITES
from .parts import NotCopied
from .peek import of_class

if TYPE_CHECKING:
    from .inputs import Inputs
    from .loading import Found
    from .storing import Entry, Finished
    from .watch import Watcher


class Store:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        # Of the cell that is running.
        self.began = 0.0
        self.module_count = 0
        self.found: set[str] = set()
        self.inputs: Inputs | None = None
        self.has_loaded = False
        # These two wait for Sayso's next request.
        self.finished: Finished | None = None
        self.match: Found | None = None
        self.writing: list[Entry] = []

    def before_cell(self, request: Message) -> None:
        watcher, wish = self.watcher, request.get("store")
        may_write = bool(request["doubts"] or request["strangers"]) or any(use >= WRITES for _, use in request["uses"])
        for entry in self.writing:
            entry.before_cell(watcher.heap.reached, may_write)
        self.finished, self.inputs, self.has_loaded = None, None, False
        self.found = {*watcher.names.bound} if wish else set()
        if wish and wish["atRisk"]:
            from .storing import look_before

            self.inputs = look_before(watcher, wish)
        self.began, self.module_count = monotonic(), len(sys.modules)

    def is_slow(self) -> bool:
        wish = self.watcher.request.get("store")
        return bool(wish) and (monotonic() - self.began) * 1000 >= wish["minMs"]  # type: ignore[index]

    def after_cell(self, report: Message, written: set[str], changed: list[object] | None) -> bool:
        """`changed` is there for a cell that is worth storing. Says whether it waits to be."""
        for entry in self.writing:
            entry.after_cell({region["handle"] for region in report["changed"]})
        self.writing = [entry for entry in self.writing if not entry.written.is_set()]
        inputs, self.inputs, self.match = self.inputs, None, None
        if changed is not None:
            from .inputs import Inputs
            from .storing import Finished

            given = self.watcher.names.given.keys() - self.watcher.names.own() - written
            imported, seconds = list(sys.modules)[self.module_count :], monotonic() - self.began
            self.finished = Finished(self.found - given, inputs or Inputs(), written, changed, imported, seconds)
        return changed is not None

    def store(self, request: Message | None) -> str | None:
        """Gives why it didn't. With no request, it only lets go of the cell's values."""
        from .storing import Entry

        finished, self.finished = self.finished, None
        if request is None or finished is None:
            return "something else has run since"
        try:
            entry = Entry(self.watcher, finished, request)
            entry.start()
        except Exception as error:
            return str(error) if type(error) is NotCopied else f"pickling gave a {of_class(type(error), '__name__')}"
        self.writing.append(entry)
        return None

    def find(self, request: Message) -> bool:
        from .loading import Search

        self.match = Search(self.watcher, request).find()
        return self.match is not None

    def load(self) -> Message | None:
        match, self.match = self.match, None
        loaded = match.load(self.watcher) if match else None
        self.has_loaded = loaded is not None
        return loaded

    def wait(self, seconds: float | None = None) -> None:
        for entry in self.writing:
            entry.written.wait(seconds)
