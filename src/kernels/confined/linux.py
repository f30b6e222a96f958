"""Confines this process for good, as any user can: Landlock for files, seccomp for the rest."""

from __future__ import annotations

import ctypes
import os
import struct
from contextlib import suppress
from typing import Any

import reader
import seccomp

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE, MAKE_LINK, REFER, TRUNCATE = (1 << bit for bit in (7, 8, 12, 13, 14))
READING = READ_FILE | READ_DIR
WRITING = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | MAKE_LINK | REFER | TRUNCATE
#: By Landlock's version, how many rights it has to deny.
RIGHTS = {1: 13, 2: 14, 3: 15}
DEVICES = {
    "/dev/null": READ_FILE | WRITE_FILE | TRUNCATE,
    **dict.fromkeys(("/dev/zero", "/dev/random", "/dev/urandom"), READ_FILE),
}
SET_NO_NEW_PRIVILEGES, SET_FILTER, NEW_LISTENER = 38, 1, 8
CAPABILITIES_VERSION, READ_ANY_FILE = 0x20080522, 1 << 2

library = ctypes.CDLL(None, use_errno=True)


def call(function: Any, *arguments: Any) -> int:
    result = int(function(*(ctypes.c_long(each) if type(each) is int else each for each in arguments)))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def restrict_files(readable: list[str], writable: str) -> None:
    try:
        version = call(library.syscall, CREATE_RULESET, None, 0, 1)
    except OSError:
        raise OSError("this Linux has no Landlock, or has it turned off") from None
    handled = (1 << RIGHTS[min(version, max(RIGHTS))]) - 1
    ruleset = call(library.syscall, CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    rules = {**dict.fromkeys(readable, READING), writable: READING | WRITING, **DEVICES}
    for path, rights in rules.items():
        place = os.open(path, os.O_PATH)
        call(library.syscall, ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & handled, place), 0)
        os.close(place)
    call(library.syscall, RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def restrict_calls() -> int:
    """Gives the listener, to which Linux sends each attempt to open something for reading."""
    program = ctypes.create_string_buffer(seccomp.program())
    described = struct.pack("HP", len(program) // 8, ctypes.addressof(program))
    try:
        return call(library.syscall, seccomp.MACHINES[os.uname().machine][2], SET_FILTER, NEW_LISTENER, described)
    except OSError as error:
        raise OSError(f"this Linux refuses a seccomp filter with a listener ({error.strerror})") from None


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
    # This much holds for the reader too, and keeps it out of other processes.
    restrict_files(["/"], writable)
    hand_over = reader.start([*hidden, "/dev", "/proc"])
    # What is in /proc depends on who asks.
    restrict_files(["/proc", own], writable)
    hand_over(restrict_calls())
