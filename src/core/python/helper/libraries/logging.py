"""How the notebook's loggers are set up. `getLogger` gives the same one each time, so a re-run wouldn't reset it."""

# /// sayso
# standard = "logging"
# signs.setup.words = "basicConfig"
#
# [settings.logging]
# affects = [{ using = "logging" }]
# set-by.words = "basicConfig|dictConfig|setLevel|(add|remove)Handler"
# ///

from __future__ import annotations

from typing import Any, Iterable

from ..known import BY_MODULE, COPIERS, SETTINGS
from ..native import read_service
from ..parts import refuse
from ..peek import loaded
from ..settings import Options, Setting

UNTOUCHED = (0, True, False, (), ())


def state_of(logger: Any) -> tuple[Any, ...]:
    return logger.level, logger.propagate, logger.disabled, tuple(logger.handlers), tuple(logger.filters)


def registered() -> dict[str, Any]:
    logger = loaded("logging", "Logger")
    named = list(logger.manager.loggerDict.items()) if logger else []
    return {name: each for name, each in named if type(each) is logger}


class Loggers(Setting):
    """The root, and those that a cell has put under a name. The others are their libraries' business."""

    def __init__(self) -> None:
        super().__init__("logging", self.read_all, self.write_all)
        self.watched: dict[str, Any] = {}
        self.found: Options = {}

    def before_use(self) -> None:
        self.found = {name: state_of(logger) for name, logger in registered().items()}

    def after_use(self, values: Iterable[object]) -> None:
        ids = set(map(id, values))
        for name, logger in registered().items():
            if id(logger) in ids and name not in self.watched and self.baseline is not None:
                self.watched[name] = logger
                self.baseline[name] = self.last[name] = self.found.get(name, UNTOUCHED)

    def read_all(self, logging: Any) -> Options:
        return {name: state_of(logger) for name, logger in {"": logging.root, **self.watched}.items()}

    def write_all(self, logging: Any, changes: Options) -> None:
        for name, state in changes.items():
            logger = self.watched.get(name, logging.root)
            level, logger.propagate, logger.disabled, logger.handlers[:], logger.filters[:] = state
            logger.setLevel(level)


SETTINGS["logging"] = Loggers()
BY_MODULE["logging"] = read_service
# It is pickled by its name, without what the cell has set on it.
COPIERS["logging.Logger"] = lambda _, copy: None if copy.is_for_digest else refuse()
