"""Which paths are the user's, and what Sayso calls them."""

from __future__ import annotations

import os
import re
import sys

from .callers import STANDARD_FOLDER

SYSTEM = (
    *("/proc", "/sys", "/dev", "/etc", "/bin", "/sbin", "/lib", "/usr/share", "/usr/lib", "/usr/bin", "/var/cache"),
    *("/System", "/Library", sys.prefix, sys.base_prefix),
)
#: Enough to pass over most of what imports open, at a glance.
LIBRARY_FOLDERS = tuple(os.path.join(path, "") for path in sys.path if "-packages" in path or path == STANDARD_FOLDER)
INSTALLED = re.compile(r"[/\\]((site|dist)-packages|__pycache__|\.ipynb_checkpoints|ipykernel_\d+)([/\\]|$)")
#: Under the home folder. A cloud drive's files are in Library too.
SETTINGS_AND_CACHES = re.compile(r"[/\\](\.[^/\\]+|AppData|Library(?![/\\](CloudStorage|Mobile Documents)))([/\\]|$)")
#: What comes and goes in a folder as notebooks are saved and modules are imported.
LITTER = re.compile(r"__pycache__|\.ipynb_checkpoints|\.DS_Store|\.~.*|\.sayso-\w+\.tmp")
HOME = os.path.expanduser("~")


def notebook_folder() -> str:
    """Where the kernel began, until a move of the notebook sets another."""
    return os.path.normpath(str(vars(sys).get("_sayso_folder") or vars(sys).setdefault("_sayso_folder", os.getcwd())))


def is_under(path: str, folder: str) -> bool:
    return path.startswith(folder) and path[len(folder) : len(folder) + 1] in ("", os.sep)


def is_users(path: str) -> bool:
    """For an absolute path. What is installed, the system's files and libraries' settings and caches are not."""
    if INSTALLED.search(path) or is_under(path, STANDARD_FOLDER):
        return False
    folder = notebook_folder()
    hidden = SETTINGS_AND_CACHES.match(path, len(HOME)) if is_under(path, HOME) else None
    if hidden:
        return is_under(folder, path[: hidden.end(1)]) or (folder == HOME and not hidden.group(3))
    return is_under(path, folder) or not any(is_under(path, place) for place in SYSTEM)


def is_always_there(path: str) -> bool:
    return any(is_under(place, path) for place in (notebook_folder(), *SYSTEM))


def name_of(path: str) -> str:
    """Counted from the notebook's folder where it is in there, so that a move of both changes nothing."""
    folder = notebook_folder()
    return ((path[len(folder) + 1 :] or ".") if is_under(path, folder) else path).replace(os.sep, "/")


def path_of(name: str) -> str:
    return os.path.normpath(os.path.join(notebook_folder(), name))
