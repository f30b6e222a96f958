"""Loads the packages of the Pyodide distribution that code is about to import."""

from __future__ import annotations

import asyncio
import contextlib
import importlib
import importlib.util
import os
import re
import shlex
import sys
from pathlib import Path

from IPython.core.error import UsageError

from . import host

# By pattern and not by syntax tree, so that it reads through magics and costs next to nothing.
_IMPORT = re.compile(
    r"(?:^|[;:]|%time\w*)[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))",
    re.M,
)
_PANDAS_PLOT = re.compile(r"\.(plot|hist|boxplot)\b")
_QUIET_OPTIONS = re.compile(r"-[qU]+|--(quiet|upgrade|user|no-cache-dir)")

# Why a module's package did not load, for the error that importing it then raises.
_failures: dict[str, str] = {}


def _imported_by(source: str) -> list[str]:
    names = [name for module, listed in _IMPORT.findall(source) for name in (module or listed).split(",")]
    return [name.split()[0].split(".")[0] for name in names if name.strip()]


def _missing(source: str, seen: set[str]) -> list[str]:
    """The modules that aren't here, also those that the user's own modules import."""
    missing = []
    for name in _imported_by(source):
        if not name or name in seen or name in sys.modules or name in sys.stdlib_module_names:
            continue
        seen.add(name)
        spec = importlib.util.find_spec(name)
        if spec is None or spec.origin is None:
            missing.append(name)
        if spec is None or (spec.origin or "").startswith("/lib/"):
            continue
        files = [file for folder in spec.submodule_search_locations or () for file in Path(folder).glob("*.py")]
        for file in files or [Path(spec.origin or "")]:
            with contextlib.suppress(OSError):
                missing += _missing(file.read_text(errors="replace"), seen)
    return missing


async def load(module: str) -> bool:
    package = await host.node.find_package(module)
    if package is None:
        return False
    problem = await host.node.load_package(package)
    _failures.pop(module, None)
    if problem:
        _failures[module] = (
            f"The embedded kernel could not load the package {package}: {problem}. "
            "Check the connection, or start Sayso with --python and a Python that has it."
        )
    return not problem


async def load_for(source: str) -> None:
    modules = _missing(source, set()) if "import" in source else []
    if ("pandas" in sys.modules or "pandas" in modules) and _PANDAS_PLOT.search(source):
        modules += _missing("import matplotlib", set(modules))
    _failures.clear()
    if modules:
        await asyncio.gather(*map(load, modules))


async def explain(error: BaseException) -> str | None:
    """What to say about an import that failed. Libraries import some packages only when they come to need them."""
    cause = error if isinstance(error, ModuleNotFoundError) else error.__cause__ or error.__context__
    if not isinstance(error, ImportError) or not isinstance(cause, ModuleNotFoundError) or not cause.name:
        return None
    module = cause.name.split(".")[0]
    if module in sys.modules or module in sys.stdlib_module_names:
        return None
    if module not in _failures and await load(module):
        return f"Its package has been loaded now. Run the cell again to use {module}."
    return _failures.get(module) or (
        "The embedded kernel doesn't come with it. A pure Python package can be installed with %pip install; "
        "for others, start Sayso with --python and a Python that has it."
    )


async def pip(line: str) -> None:
    command, *words = shlex.split(line, comments=True) or [""]
    wanted = [word for word in words if not _QUIET_OPTIONS.fullmatch(word)]
    if wanted[:1] == ["-r"] and len(wanted) == 2:
        lines = (line.split("#")[0].strip() for line in Path(wanted[1]).read_text().splitlines())
        wanted = [line for line in lines if line]
    if command != "install" or not wanted or any(word.startswith("-") for word in wanted):
        raise UsageError("The embedded kernel has only `%pip install NAME…` and `%pip install -r FILE`.")

    from_index = [name for name in wanted if not await _load_or_refuse(name) and not _is_installed(name)]
    if from_index:
        await _load_or_refuse("micropip")
        micropip = importlib.import_module("micropip")
        try:
            await micropip.install(from_index, index_urls=os.environ.get("PIP_INDEX_URL"))
        except Exception as error:
            raise UsageError(f"Could not install {' '.join(from_index)}: {error}") from None
    print("Installed", *wanted)


def _is_installed(name: str) -> bool:
    metadata = importlib.import_module("importlib.metadata")
    return any(metadata.distributions(name=name))


async def _load_or_refuse(name: str) -> bool:
    loaded = await load(name)
    if name in _failures:
        raise UsageError(_failures[name])
    return loaded
