"""Takes a kernel to its notebook's new folder. A working directory that a cell chose elsewhere stays."""

import os
import sys


def working_directory() -> str:
    try:
        return os.getcwd().replace(os.sep, "/")
    except FileNotFoundError:
        return ""


def follow(old: str, new: str, trash: str, on_server: bool) -> str:
    here = working_directory()
    if on_server:
        # `old` and `new` go on from the server's root, which only the kernel's first folder gives away.
        home = vars(sys).get("_sayso_folder", here).replace(os.sep, "/")
        root = home[: len(home) - len(old)]
        if not home.endswith(old):
            return ""
        old, new = root + old, root + new
    if not os.path.isdir(new):
        return ""
    # The helper counts the working directory from this folder.
    vars(sys)["_sayso_folder"] = new
    counterpart = new + here[len(old) :]
    if f"{here}/".startswith(f"{old}/") and os.path.isdir(counterpart):
        os.chdir(counterpart)
    elif not os.path.isdir(here) or here.startswith(f"{trash}/"):
        os.chdir(new)
    return ""
