"""Runs the source of a cell in `__main__`."""

from __future__ import annotations
import __future__

import ast
import builtins
import inspect
import itertools
import linecache
from types import CodeType, ModuleType
from typing import Any

from . import packages, syntax

main = ModuleType("__main__", "The notebook's variables.")
namespace: dict[str, Any] = vars(main)
namespace["__builtins__"] = builtins

execution_count = 0

_FUTURE_FLAGS = __future__.annotations.compiler_flag
_futures = 0
_parts = itertools.count(1)


def _register(source: str) -> str:
    """Gives the source a file name, under which tracebacks and `inspect` find its lines."""
    filename = f"<cell {execution_count}>"
    if filename in linecache.cache:
        filename = f"<cell {execution_count}, part {next(_parts)}>"
    linecache.cache[filename] = (len(source), None, [line + "\n" for line in source.split("\n")], filename)
    return filename


def _compile(source: str, code: str, flags: int) -> list[CodeType]:
    """The statements, and then the last expression if its value is to be shown."""
    global _futures
    filename = _register(source if "get_ipython()" in code else code)
    tree = compile(code, filename, "exec", flags | ast.PyCF_ONLY_AST, dont_inherit=True)
    has_value = tree.body and isinstance(tree.body[-1], ast.Expr) and not syntax.ends_in_semicolon(code)
    last = ast.Expression(tree.body.pop().value) if has_value else None
    parts = [compile(tree, filename, "exec", flags | _futures, dont_inherit=True)]
    _futures |= parts[0].co_flags & _FUTURE_FLAGS
    if last:
        parts.append(compile(last, filename, "eval", flags | _futures, dont_inherit=True))
    return parts


async def run(source: str) -> object:
    """Gives the value of the last expression, if there is one."""
    code = syntax.to_python(source, namespace)
    parts = _compile(source, code, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    await packages.load_for(source)
    value = None
    for part in parts:
        value = eval(part, namespace)
        if part.co_flags & inspect.CO_COROUTINE:
            value = await value
    return value


def run_line(source: str, scope: dict[str, Any]) -> object:
    """As `run`, for the statement after a line magic, which can't await and may be inside a function."""
    value = None
    for part in _compile(source, syntax.to_python(source, namespace), 0):
        value = eval(part, namespace, scope)
    return value
