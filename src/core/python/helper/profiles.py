"""Sums up the values that a cell made or changed, so that a report can say what differs. See report/profile.ts."""

from __future__ import annotations

import marshal
import re
from collections import deque
from typing import Any
from zlib import crc32

from .columns import MAX_WORK, Summary
from .faults import note_fault
from .known import PROFILES, lineage
from .peek import is_atom, library_of, module_of, of_class, split
from .records import profile_records

MAX_VALUES = 100
SHORT_TEXT = 80
#: Of a larger collection or text, only the length is told.
MAX_ITEMS, MAX_BYTES = 10_000, 1 << 20
COLLECTIONS = (str, bytes, bytearray, list, tuple, dict, set, frozenset, deque, range)
#: A report is kept with its session, so it never quotes what such a name holds.
SECRET = re.compile("pass|pwd|secret|token|key|credential|auth|dsn|ur[il]", re.IGNORECASE)


def digest_of(value: Any) -> int | None:
    if type(value) is str or type(value) is bytes:
        items = [value]
    elif type(value) is dict or type(value) is list or type(value) is tuple:
        if len(value) > MAX_ITEMS:
            return None
        items = [*value, *value.values()] if type(value) is dict else list(value)
    else:
        return None
    _, size, others = split(items)
    return None if others or size > MAX_BYTES else crc32(marshal.dumps(items, 2))


def profile_of(name: str, value: Any, work: int) -> Summary:
    bases = lineage(type(value))
    for base, _ in bases:
        if base in PROFILES:
            table = PROFILES[base](value, work)
            if table:
                return {**table, "kind": "table", "type": f"{library_of(value)} {of_class(type(value), '__name__')}"}
    records = profile_records(value, lambda column: bool(SECRET.search(f"{name} {column}")))
    if records:
        return records
    if module_of(type(value)) == "numpy" and any(
        base in ("numpy.number", "numpy.bool", "numpy.bool_") for base, _ in bases
    ):
        value = value.item()
    known = {"type": of_class(type(value), "__name__")}
    if type(value) is str and len(value) <= SHORT_TEXT and not SECRET.search(name):
        return {**known, "kind": "text", "text": value}
    for _, cls in bases:
        if any(cls is each for each in COLLECTIONS):
            return {**known, "kind": "collection", "length": cls.__len__(value), "digest": digest_of(value)}  # type: ignore[attr-defined]
    if is_atom(value) and not (type(value) is int and value.bit_length() > 3 * SHORT_TEXT):
        return {**known, "kind": "number", "text": repr(value)}
    return {**known, "kind": "other"}


def profiles_of(names: list[str], values: dict[str, Any]) -> list[tuple[str, Summary]]:
    """The tables among them share one allowance of work, so a cell with many gets smaller samples."""
    tables = [name for name in names if any(base in PROFILES for base, _ in lineage(type(values[name])))][:MAX_VALUES]
    profiles = []
    for name in list(dict.fromkeys([*tables, *names]))[:MAX_VALUES]:
        try:
            profile = profile_of(name, values[name], MAX_WORK // max(1, len(tables)))
            profiles.append((name, {key: part for key, part in profile.items() if part is not None}))
        except Exception as error:
            note_fault("sum up a value", error, type(values[name]))
    return profiles
