"""Tells by its text that code may give something else tomorrow, or in another process."""

from __future__ import annotations

import linecache
import re
from dis import findlinestarts
from functools import lru_cache
from types import CodeType
from typing import Iterator

from .parts import NotCopied

CALENDAR = "now|today|utcnow"
SIGNS = {
    "it asks for the time": (
        rf"\.({CALENDAR})\b|\b({CALENDAR})\(|\(\s*['\"]({CALENDAR})['\"]\s*[,)]"
        r"|\b(localtime|gmtime|ctime|asctime)\(\)|\btime\.strftime\([^,()]*\)"
    ),
    "it asks for input": r"(?<![\w.])input\(|\b(getpass|read_clipboard)\(",
    "it asks for its process": r"\bgetpid\(",
    # The hash of None, as of most objects, is its address.
    "it asks for an object's address or hash": r"(?<![\w.])(id|hash)\(|(\bkey=|\b(map|apply)\()(id|hash)\b",
}
CLOCK = r"(?<![\w.])(?:time\.)?time(?:_ns)?\(\)"
HASH_METHOD = re.compile(r"^([ \t]*)def __hash__\b.*(\n(\1[ \t].*)?$)*", re.M)


def without_stopwatches(text: str) -> str:
    """To take one reading of the clock from another is only to say how long the work took."""
    names = re.findall(rf"([\w.]+) *= *{CLOCK} *(?:[;#]|$)", text, re.M)
    reading = "|".join([CLOCK, *(rf"(?<![\w.]){re.escape(name)}\b" for name in names)])
    rest, count = re.subn(rf"(?:{reading}) *- *(?:{reading})", "", text)
    return re.sub(rf"= *{CLOCK} *(?:[;#]|$)", "", rest, flags=re.M) if count else text


@lru_cache(maxsize=256)
def doubt_about(text: str) -> str | None:
    text = HASH_METHOD.sub("", text)
    if re.search(CLOCK, text) and re.search(CLOCK, without_stopwatches(text)):
        return "it asks for the time"
    return next((why for why, sign in SIGNS.items() if re.search(sign, text)), None)


def check_source(text: str) -> None:
    why = doubt_about(text)
    if why:
        raise NotCopied(why)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from codes_in(constant)


def check_function(code: CodeType) -> None:
    """Where Python has not kept its source, each name in it is taken for a call."""
    lines, codes = linecache.getlines(code.co_filename), list(codes_in(code))
    if lines:
        last = max(line or 0 for each in codes for _, line in findlinestarts(each))
        check_source("".join(lines[code.co_firstlineno - 1 : last]))
    elif code.co_name not in ("__init__", "__hash__", "__eq__", "__repr__"):
        # Those are what `dataclass` writes, with the names of the fields.
        check_source(" ".join(f"{name}()" for each in codes for name in each.co_names))


def check_module(path: str) -> None:
    """For one of the user's own, where it isn't known which of its functions a cell has called."""
    with open(path, encoding="utf-8", errors="replace") as file:
        text = file.read()
    check_source(text)
    if re.search(r"\b(environ|getenv)\b", text):
        raise NotCopied("it reads the environment")
