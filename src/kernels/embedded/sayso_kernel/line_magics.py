"""The magics that take one line. Each gets the line and the variables of the code around it."""

from __future__ import annotations

import os
import re
import runpy
import shlex
import sys
from types import ModuleType
from typing import Any, Callable, Dict

from . import figures, packages, pretty, runner, timing
from .host import UsageError

Scope = Dict[str, Any]

_previous_directory = "."


def expand(line: str, scope: Scope) -> str:
    """Fills in `$name` and `{expression}`. What can't be evaluated stays as it is written."""

    def value(match: re.Match[str]) -> str:
        try:
            return str(eval(match[1] or match[2], runner.namespace, scope))
        except Exception:
            return match[0]

    return re.sub(r"\$(\w+)|\{([^{}]+)\}", value, line)


def to_path(text: str, scope: Scope) -> str:
    return os.path.expanduser(expand(text, scope).strip().strip("'\""))


def cd(line: str, scope: Scope) -> None:
    """%cd [-q] FOLDER: change the working directory. `-` goes back."""
    global _previous_directory
    target = to_path(re.sub(r"^-q\s+", "", line) or "~", scope)
    here = os.getcwd()
    os.chdir(_previous_directory if target == "-" else target)
    _previous_directory = here
    if not line.startswith("-q"):
        print(os.getcwd())


def pwd(line: str, scope: Scope) -> str:
    """%pwd: the working directory."""
    return os.getcwd()


def ls(line: str, scope: Scope) -> None:
    """%ls [FOLDER]: list a folder."""
    entries = os.scandir(to_path(re.sub(r"^(-\w+\s*)+", "", line), scope) or ".")
    print(*sorted(entry.name + "/" * entry.is_dir() for entry in entries if entry.name[0] != "."), sep="\n")


def env(line: str, scope: Scope) -> object:
    """%env [NAME[=VALUE]]: list, read or set environment variables."""
    if not line:
        secret = re.compile("key|token|secret|password", re.I)
        return {name: "<hidden>" if secret.search(name) else value for name, value in os.environ.items()}
    name, *value = re.split(r"\s*=\s*|\s+", expand(line, scope), maxsplit=1)
    if value:
        os.environ[name] = value[0]
        print(f"env: {name}={value[0]}")
        return None
    if name not in os.environ:
        raise UsageError(f"The environment has no variable {name}.")
    return os.environ[name]


def matplotlib(line: str, scope: Scope) -> None:
    """%matplotlib inline: show figures in the notebook, as is the default."""
    if line.split("#")[0].strip() not in ("", "inline"):
        print(f"The embedded kernel has no {line} backend. Figures are shown inline.", file=sys.stderr)
    if "matplotlib" in sys.modules:
        sys.modules["matplotlib"].use(figures.BACKEND)


def config(line: str, scope: Scope) -> None:
    """%config InlineBackend.figure_format = 'svg' or 'png': choose how figures are drawn."""
    if not line.startswith("InlineBackend.figure_format"):
        raise UsageError("The embedded kernel can set only InlineBackend.figure_format.")
    figures.image_format = "svg" if "svg" in line else "png"


def precision(line: str, scope: Scope) -> str:
    """%precision [DIGITS or FORMAT]: set how floats are shown."""
    wanted = f"%.{line}f" if line.isdigit() else line or "%r"
    try:
        wanted % 1.0
    except (TypeError, ValueError):
        raise UsageError(f"The precision must be a number of digits or a format such as %e, not {line}.") from None
    pretty.float_format = wanted
    if "numpy" in sys.modules and "%" not in line:
        sys.modules["numpy"].set_printoptions(precision=int(line or 8))
    return wanted


def run(line: str, scope: Scope) -> None:
    """%run FILE [ARGUMENT…]: run a Python file, and keep the names that it defines."""
    arguments = shlex.split(expand(line, scope))
    if not arguments or arguments[0].startswith("-") or arguments[0].endswith(".ipynb"):
        raise UsageError("The embedded kernel has only `%run FILE.py [ARGUMENT…]`.")
    path = arguments[0] if os.path.exists(arguments[0]) else arguments[0] + ".py"
    own_arguments, sys.argv = sys.argv, arguments
    try:
        names = runpy.run_path(path, run_name="__main__")
    finally:
        sys.argv = own_arguments
    runner.namespace.update({name: value for name, value in names.items() if not name.startswith("__")})


def _own_names() -> list[str]:
    return sorted(name for name in runner.namespace if not name.startswith("_") and name not in ("In", "Out"))


def who(line: str, scope: Scope) -> None:
    """%who: list the variables."""
    print(*_own_names(), sep="\t")


def whos(line: str, scope: Scope) -> None:
    """%whos: list the variables, with their types and values."""
    width = max(map(len, _own_names()), default=0)
    for name in _own_names():
        value = runner.namespace[name]
        text = value.__name__ if isinstance(value, ModuleType) else " ".join(repr(value)[:50].split())
        print(f"{name:{width}}  {type(value).__name__:12}  {text}")


def reset(line: str, scope: Scope) -> None:
    """%reset -f: delete all variables."""
    if "f" in line or input("Delete all variables (y/[n])? ").lower().startswith("y"):
        for name in _own_names():
            del runner.namespace[name]


def load_ext(line: str, scope: Scope) -> None:
    """%load_ext autoreload: many notebooks begin with it, and can do without."""
    if line.strip() != "autoreload":
        raise UsageError("The embedded kernel has no extensions. Start Sayso with --python to use a full Python.")
    print("The embedded kernel doesn't reload modules. Restart it after you change one.", file=sys.stderr)


LINE_MAGICS: dict[str, Callable[[str, Scope], object]] = {
    **{magic.__name__: magic for magic in (cd, config, env, ls, matplotlib, precision, pwd, reset, run, who, whos)},
    "autoreload": lambda line, scope: None,
    "load_ext": load_ext,
    "reload_ext": load_ext,
    "pip": packages.pip,
    "time": timing.time_line,
    "timeit": timing.timeit_line,
}
