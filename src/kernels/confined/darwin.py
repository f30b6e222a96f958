"""Confines this process for good, with the sandbox of macOS."""

from __future__ import annotations

import ctypes
from json import dumps

PROFILE = """
(version 1)
(deny default)
(allow file-read*)
(deny file-read* (subpath "/dev") {hidden})
(allow file-read* (subpath {own}) (regex #"^/dev/(null|zero|u?random|fd(/.*)?)$"))
(allow file-write* (subpath {writable}))
(allow file-write-data (literal "/dev/null"))
(allow network-inbound (subpath {own}))
(allow sysctl-read)
(allow signal (target self))
(allow process-info* (target self))
"""


def quoted(path: str) -> str:
    return dumps(path, ensure_ascii=False)


def confine(hidden: list[str], own: str, writable: str) -> None:
    places = " ".join(f"(subpath {quoted(path)})" for path in hidden)
    profile = PROFILE.format(hidden=places, own=quoted(own), writable=quoted(writable))
    error = ctypes.c_char_p()
    if ctypes.CDLL(None).sandbox_init(profile.encode(), ctypes.c_uint64(0), ctypes.byref(error)) != 0:
        raise OSError((error.value or b"macOS refused").decode())
