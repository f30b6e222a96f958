"""IPython's names for the last three results. See results.ts."""

from __future__ import annotations

from typing import Any

from .peek import loaded, running_shell

NAMES = ("_", "__", "___")


def put(values: dict[str, Any], request: dict[str, Any]) -> dict[str, list[int]]:
    """Binds names to the results with these execution counts. Gives the counts of what each of the three then holds."""
    # It is gettext's, which IPython doesn't hide either.
    if callable(loaded("builtins", "_")):
        return {}
    shell = running_shell()
    results = shell.history_manager.output_hist
    for name, count in request["results"]:
        result = results.get(count, "")
        # With all three places alike, IPython takes the name for its own and goes on binding it.
        values[name] = shell.user_ns_hidden[name] = vars(shell.displayhook)[name] = result
    return {name: [count for count, result in results.items() if result is values.get(name)] for name in NAMES}
