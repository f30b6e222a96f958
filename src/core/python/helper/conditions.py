"""What a stored run rests on outside the kernel's values: its folder, its process, and files."""

from __future__ import annotations

import locale
import os
import time
from typing import Any, Iterable

from .access import Access
from .disk import Batch, Content, Listing, Presence, is_file, signature_of
from .heap import Message
from .parts import NotCopied
from .places import notebook_folder, path_of

MAX_FILES = 50_000


def place() -> list[str]:
    return [notebook_folder(), os.getcwd()]


def process() -> list[object]:
    """What any code may depend on without naming it. The hash of a text decides the order of sets."""
    return [hash("text"), *time.tzname, time.timezone, locale.setlocale(locale.LC_ALL)]


def condition_of(entry: Presence) -> Message:
    if isinstance(entry, Listing):
        return {"folder": entry.folder, "patterns": entry.patterns, "version": entry.version}
    if not isinstance(entry, Content):
        return {"path": entry.name, "version": entry.version}
    if entry.digest is None and entry.is_recent:
        raise NotCopied("a file may still be changing")
    known = {"digest": entry.digest, "size": entry.size()} if entry.digest else {"signature": entry.signature}
    return {"file": entry.name, "isDatabase": entry.is_database, **known}


def conditions_of(entries: Iterable[Presence]) -> list[Message]:
    singles = set(entries)
    for batch in [entry for entry in singles if isinstance(entry, Batch)]:
        list(batch.meet_members())
        if batch.culprit is not None or len(batch.members) > MAX_FILES:
            raise NotCopied("its files are too many, or have changed")
        singles = singles - {batch} | set(batch.members.values())
    return sorted(map(condition_of, singles), key=repr)


def holds(condition: Message) -> bool:
    if "file" not in condition:
        is_folder = "folder" in condition
        entry = Listing(condition["folder"], tuple(condition["patterns"])) if is_folder else Presence(condition["path"])
        entry.look()
        return bool(entry.version == condition["version"])
    file = Content(condition["file"])
    file.is_database = condition["isDatabase"]
    file.sizes.update([condition["size"]] if "size" in condition else [])
    file.look()
    if "digest" in condition:
        return bool(file.digest == condition["digest"])
    return [each and list(each) for each in file.signature] == list(condition["signature"])


def go_through(conditions: list[Any], access: Access) -> None:
    """A cell that is loaded depends on all that it read when it ran."""
    for condition in conditions:
        if "folder" in condition:
            access.listed[path_of(condition["folder"])] = bool(condition["patterns"])
            access.patterns.update(condition["patterns"])
        elif condition.get("isDatabase"):
            access.connects_database(path_of(condition["file"]))
            access.has_queried = True
        elif "file" in condition and is_file(signature_of(path_of(condition["file"]))):
            access.reads(path_of(condition["file"]))
        else:
            access.tests(path_of(condition.get("file") or condition["path"]))
