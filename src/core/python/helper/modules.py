"""Follows the user's own modules: the files that each rests on, and unloading those whose files have changed."""

from __future__ import annotations

import ast
import linecache
import os
import re
import sys
from contextlib import suppress
from hashlib import sha256
from importlib import invalidate_caches
from importlib.util import resolve_name
from typing import Callable, Iterable, NamedTuple

from .disk import Content, Signature, entries_of, is_file, open_inodes, signature_of
from .peek import attributes, inherited, is_local, loaded
from .places import LIBRARY_FOLDERS, is_users


class Loaded(NamedTuple):
    #: The name of its own file.
    source: str
    #: Its source and what it read as it loaded, each with the version that it had. One that changed meanwhile has none.
    files: dict[Content, str | None]
    #: Whatever its import statements may name.
    imports: set[str]


def with_parents(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[: count + 1]) for count in range(len(parts))]


def imports_in(path: str, package: str) -> set[str]:
    try:
        with open(path, "rb") as file:
            tree = ast.parse(file.read())
    except (OSError, SyntaxError, ValueError):
        # It is compiled, or has changed since it loaded, and then it is about to be unloaded.
        return set()
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            # A module may well try an import that leads out of its package.
            with suppress(ImportError, ValueError):
                base = resolve_name("." * node.level + (node.module or ""), package)
                names.update(f"{base}.{alias.name}" for alias in node.names)
    return {each for name in names for each in with_parents(name)}


def sources_to_come(imports: set[str], root: str) -> list[str]:
    """Of the modules beside it that its functions will import. It adds what those import to `imports`."""
    sources, pending = [], list(imports)
    for name in pending:
        base = os.path.join(root, *name.split("."))
        for path, package in ((base + ".py", name.rpartition(".")[0]), (os.path.join(base, "__init__.py"), name)):
            if name not in sys.modules and is_file(signature_of(path)):
                sources.append(path)
                further = imports_in(path, package) - imports
                imports |= further
                pending += further
    return sources


def installation() -> str:
    """Stands for this Python and its packages. Each installer leaves their versions in the names of files."""
    folders = [*LIBRARY_FOLDERS, os.path.join(sys.prefix, "conda-meta")]
    names = (entry.name for folder in folders for entry in entries_of(folder) or ())
    versions = sorted(name for name in names if name.endswith(("-info", ".json", ".pth", ".egg", ".egg-link")))
    return sha256(repr((sys.version, sys.prefix, versions)).encode()).hexdigest()


class Modules:
    def __init__(self, content_of: Callable[[str], Content]) -> None:
        self.content_of = content_of
        self.loaded: dict[str, Loaded] = {}
        self.known: set[str] = set()
        #: By the installed packages that cells use, how the first file of each was when it was imported.
        self.packages: dict[str, Signature] = {}
        self.installation = installation()
        self.take_in({}, {})

    def take_in(self, read_by_modules: dict[str, set[str]], as_loaded: dict[str, Signature]) -> list[str]:
        """Gives the own modules that have been imported since this was last asked."""
        if len(sys.modules) == len(self.known) and not read_by_modules:
            return []
        present = set(sys.modules)
        names = [
            name
            for name in present - self.known
            if name != "__main__" and is_local(name) and is_users(os.path.abspath(loaded(name, "__file__")))
        ]
        self.known = present
        for name in names:
            path = os.path.abspath(loaded(name, "__file__"))
            imports = imports_in(path, loaded(name, "__package__") or "")
            root = path.rsplit(os.sep, name.count(".") + (2 if loaded(name, "__path__") else 1))[0]
            paths = [path, *read_by_modules.get(name, ()), *sources_to_come(imports, root)]
            files = {path: self.content_of(path) for path in paths}
            versions = {file: file.version_at(as_loaded.get(path, file.signature[0])) for path, file in files.items()}
            self.loaded[name] = Loaded(files[path].name, versions, imports)
        return names

    def under(self, paths: Iterable[str]) -> set[str]:
        """The own modules that importing these dotted paths leads to."""
        found: set[str] = set()
        pending = [name for path in paths for name in with_parents(path)]
        while pending:
            name = pending.pop()
            if name in self.loaded and name not in found:
                found.add(name)
                pending += self.loaded[name].imports
        return found

    def files_of(self, paths: Iterable[str]) -> dict[Content, str | None]:
        return {file: version for name in self.under(paths) for file, version in self.loaded[name].files.items()}

    def within(self, path: str) -> list[str]:
        """A name for a package leads to all of it that has been imported."""
        return [path, *(name for name in self.loaded if name.startswith(path + "."))]

    def keeps_things(self, name: str) -> bool:
        members = attributes(sys.modules.get(name)).items() if name in self.loaded else ()
        return any(
            not key.startswith("__") and (re.search("cache|memo", key, re.I) or inherited(type(value), "cache_info"))
            for key, value in members
        )

    def unload_changed(self) -> list[str]:
        """The next import then reads them anew. What cells made of the old ones is stale by now."""
        open_inodes.cache_clear()
        for file in self.files_of(self.loaded):
            file.look()
        changed = {name for name, each in self.loaded.items() if any(a.version != b for a, b in each.files.items())}
        unloaded = [name for name in self.loaded if changed and changed & self.under([name])]
        for name in unloaded:
            files = self.loaded.pop(name).files
            for file in files if name in changed else ():
                # Its earlier bytes would not bring back the module that was made from them.
                file.versions.clear()
                file.remember()
            # Python takes a compiled copy for good if the source has its size and its time to the second.
            compiled = loaded(name, "__cached__") or ""
            if os.path.basename(os.path.dirname(compiled)) == "__pycache__" and compiled != loaded(name, "__file__"):
                with suppress(OSError):
                    os.remove(compiled)
            parent, _, last = name.rpartition(".")
            if loaded(parent, last) is sys.modules.pop(name, self):
                del attributes(sys.modules[parent])[last]
            self.known.discard(name)
        if changed:
            invalidate_caches()
            linecache.checkcache()
        return unloaded

    def note_packages(self, names: Iterable[str]) -> None:
        for name in names:
            path = loaded(name, "__file__")
            if name not in self.packages and type(path) is str and "-packages" in path:
                self.packages[name] = signature_of(path)

    def are_as_installed(self) -> bool:
        return self.installation == installation() and not self.replaced_packages()

    def replaced_packages(self) -> list[str]:
        return [name for name, then in self.packages.items() if signature_of(loaded(name, "__file__") or "") != then]
