"""Takes a kernel to its notebook's new folder. A working directory that a cell chose elsewhere stays."""

from __future__ import annotations

import os
import sys
from typing import Any


def working_directory() -> str:
    try:
        return os.getcwd().replace(os.sep, "/")
    except FileNotFoundError:
        return ""


def follow(_: object, request: dict[str, Any]) -> None:
    old, new, trash = request["old"], request["new"], request["trash"]
    here = working_directory()
    if request["onServer"]:
        # `old` and `new` go on from the server's root, which only the kernel's first folder gives away.
        home = vars(sys).get("_sayso_folder", here).replace(os.sep, "/")
        root = home[: len(home) - len(old)]
        if not home.endswith(old):
            return
        old, new = root + old, root + new
    if not os.path.isdir(new):
        return
    # The working directory, as a setting, counts from this folder.
    vars(sys)["_sayso_folder"] = new
    counterpart = new + here[len(old) :]
    if f"{here}/".startswith(f"{old}/") and os.path.isdir(counterpart):
        os.chdir(counterpart)
    elif not os.path.isdir(here) or here.startswith(f"{trash}/"):
        os.chdir(new)
