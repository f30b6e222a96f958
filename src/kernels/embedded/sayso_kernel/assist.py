"""Completion and help, from IPython, as replies of the Jupyter protocol."""

from __future__ import annotations

import inspect
import pkgutil
from typing import Any

from IPython.core import completerlib
from IPython.core.completer import provisionalcompleter, rectify_completions
from IPython.utils.tokenutil import token_at_cursor

# IPython's own finds nothing in a zip file, which is where the standard library is.
completerlib.module_list = lambda path: [module.name for module in pkgutil.iter_modules([path])]


def _kind(shell: Any, completion: Any) -> str:
    """Without jedi, which is slow here, IPython doesn't say what a name stands for."""
    if completion.type != "variable" or completion.text not in shell.user_ns:
        return str(completion.type)
    value = shell.user_ns[completion.text]
    if inspect.ismodule(value):
        return "module"
    return "class" if inspect.isclass(value) else "function" if callable(value) else "instance"


def complete(shell: Any, code: str, cursor: int) -> dict[str, Any]:
    with provisionalcompleter():
        found = list(rectify_completions(code, shell.Completer.completions(code, cursor)))
    start, end = (found[0].start, found[0].end) if found else (cursor, cursor)
    # An attribute comes with its dot.
    skip = int(all(each.type == "attribute" and each.text[0] == "." for each in found) and start < cursor)
    matches = [{"text": each.text[skip:], "type": _kind(shell, each)} for each in found]
    return {
        "matches": [each["text"] for each in matches],
        "cursor_start": start + skip,
        "cursor_end": end,
        "metadata": {"_jupyter_types_experimental": matches},
    }


def explain(shell: Any, code: str, cursor: int) -> dict[str, Any]:
    try:
        return {"found": True, "data": shell.object_inspect_mime(token_at_cursor(code, cursor))}
    except KeyError:
        return {"found": False}
