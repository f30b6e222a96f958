"""What a library's copier needs. See `COPIERS` in known.py."""

from __future__ import annotations

from typing import Any, Callable, Iterable, NoReturn


class NotCopied(Exception):
    """Its words say why, and quote no value."""


class Part:
    """Large data that stays out of the stream, and is read later, perhaps by another thread.

    The other side gets its `size` and `pieces()`, and for a part that is one piece also `read_into(memory)`.
    """

    def __init__(
        self, pieces: Callable[[], Iterable[Any]], size: int, summary: Callable[[], Iterable[Any]] | None = None
    ) -> None:
        self.pieces, self.size = pieces, size
        #: What stands for it in a digest, where equal values can give different pieces.
        self.summary = summary or pieces


def refuse(*_: object) -> NoReturn:
    raise NotCopied("a copy would not be the same")


def rebuild(cls: type, members: dict[str, object]) -> object:
    value: object = object.__new__(cls)
    vars(value).update(members)
    return value
