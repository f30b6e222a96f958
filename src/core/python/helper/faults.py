"""Carries the faults that the helper meets to Sayso's log. An exception's words stay here: they may quote a value."""

from __future__ import annotations

from json import dumps
from traceback import walk_tb
from typing import Callable

from .peek import full_name, is_library_class, of_class

seen: set[str] = set()
untold: list[str] = []


def is_own(module: dict[str, object]) -> bool:
    return str(module.get("__package__")).partition(".")[0] == __package__


def note_fault(doing: str, error: BaseException, subject: type | None = None) -> None:
    """Each is told once, with the next reply. `subject` is the class of the value that it was done to."""
    if subject is not None:
        doing += f" ({full_name(subject) if is_library_class(subject) else 'of a class in the notebook'})"
    frames = [(frame.f_globals, line) for frame, line in walk_tb(error.__traceback__)]
    places = [f"{module['__name__']}:{line}" for module, line in frames if is_own(module)]
    fault = f"{doing}: {of_class(type(error), '__name__')} at {', '.join(places[::-1][:5])}"
    if fault not in seen:
        seen.add(fault)
        untold.append(fault)


def reply(work: Callable[[], object]) -> str:
    """See `HelperReply` in helper.ts."""
    try:
        outcome = {"answer": work()}
    except Exception as error:
        note_fault("answer", error)
        outcome = {"failure": f"{of_class(type(error), '__name__')}: {error}"}
    faults, untold[:] = untold[:], []
    return dumps({**outcome, "faults": faults})
