"""Confines this process for good, as any user can: Landlock for files, seccomp for the rest."""

from __future__ import annotations

import ctypes
import os
import stat
import struct
from contextlib import suppress
from typing import Any, Iterator

import seccomp

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE, MAKE_LINK, REFER, TRUNCATE = (1 << bit for bit in (7, 8, 12, 13, 14))
READING = READ_FILE | READ_DIR
WRITING = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | MAKE_LINK | REFER | TRUNCATE
#: By Landlock's version, how many rights it has to deny.
RIGHTS = {1: 13, 2: 14, 3: 15}
DEVICES = {"null": READ_FILE | WRITE_FILE | TRUNCATE, "zero": READ_FILE, "random": READ_FILE, "urandom": READ_FILE}
SET_NO_NEW_PRIVILEGES, SET_SECCOMP, FILTER = 38, 22, 2
CAPABILITIES_VERSION, READ_ANY_FILE = 0x20080522, 1 << 2

library = ctypes.CDLL(None, use_errno=True)


def call(function: Any, *arguments: Any) -> int:
    result = int(function(*(ctypes.c_long(each) if type(each) is int else each for each in arguments)))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def all_but(hidden: list[str], folder: str = "/") -> Iterator[str]:
    """Landlock can only allow, and a right to a folder holds for all that is below it."""
    if not any(os.path.join(path, "").startswith(os.path.join(folder, "")) for path in hidden):
        yield folder
    elif folder not in hidden:
        with suppress(OSError):
            for entry in list(os.scandir(folder)):
                yield from () if entry.is_symlink() else all_but(hidden, entry.path)


def restrict_files(hidden: list[str], own: str, writable: str) -> None:
    try:
        version = call(library.syscall, CREATE_RULESET, None, 0, 1)
    except OSError:
        raise OSError("this Linux has no Landlock, which came with version 5.13") from None
    handled = (1 << RIGHTS[min(version, max(RIGHTS))]) - 1
    ruleset = call(library.syscall, CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    rules = [(path, READING) for path in [*all_but([*hidden, "/dev"]), own]]
    for path, rights in [
        *rules,
        (writable, READING | WRITING),
        *((f"/dev/{name}", each) for name, each in DEVICES.items()),
    ]:
        # What has gone since it was listed, or can't be opened, stays out of reach.
        with suppress(OSError):
            place = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            rights &= handled if stat.S_ISDIR(os.fstat(place).st_mode) else handled & ~READ_DIR
            with suppress(OSError):
                call(library.syscall, ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, place), 0)
            os.close(place)
    call(library.syscall, RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def drop_capabilities() -> None:
    """Root keeps only the right to read what the first kernel can."""
    header, held = struct.pack("Ii", CAPABILITIES_VERSION, 0), ctypes.create_string_buffer(24)
    call(library.capget, header, held)
    kept = struct.unpack_from("I", held)[0] & READ_ANY_FILE
    call(library.capset, header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def confine(hidden: list[str], own: str, writable: str) -> None:
    if len(os.listdir("/proc/self/task")) > 1:
        raise OSError("this Python starts a thread before Sayso can confine it")
    # If memory runs out, this process goes first.
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")
    drop_capabilities()
    call(library.prctl, SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    restrict_files(hidden, own, writable)
    program = ctypes.create_string_buffer(seccomp.program())
    call(library.prctl, SET_SECCOMP, FILTER, struct.pack("HP", len(program) // 8, ctypes.addressof(program)), 0, 0)
