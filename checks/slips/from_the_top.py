"""Says what notebooks compute, with no part of Sayso.

Reads a JSON list of notebooks, each a list of sources. Runs each from the top in plain IPython, and prints for each
cell a digest of what it showed, and of each value that it names.
"""

import hashlib
import json
import os
import re
import sys
from copy import deepcopy
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output


class Shell(InteractiveShell):
    def enable_gui(self, gui: object = None) -> None:
        """Inline figures need no event loop."""


def contents(value: Any) -> tuple[object, Any] | None:
    if isinstance(value, (pa.Table, pl.Series)):
        value = pl.DataFrame(value)
    if isinstance(value, pd.Series):
        value = value.to_frame()
    if isinstance(value, pd.DataFrame):
        return list(value.dtypes.astype(str).items()), pd.util.hash_pandas_object(value).to_numpy()
    if isinstance(value, pl.DataFrame):
        return value.schema, value.hash_rows().to_numpy()
    if isinstance(value, np.ndarray) and value.dtype != object:
        return (value.shape, value.dtype), value
    return (value, np.empty(0)) if isinstance(value, (int, float, str, list, np.generic, type(None))) else None


def digest(value: Any) -> str | None:
    found = contents(value)
    if found is None:
        return None
    return hashlib.sha1(re.sub(r"0x[0-9a-f]{6,}", "", repr(found[0])).encode() + found[1].tobytes()).hexdigest()


def run(shell: Shell, source: str) -> dict[str, object]:
    with capture_output() as captured:
        result = shell.run_cell(source)
    shown = captured.stdout + repr([output.data for output in captured.outputs])
    if not result.success:
        shown = type(result.error_in_exec).__name__
    names = set(re.findall(r"\w+", source)) & shell.user_ns.keys()
    return {
        "shown": digest(shown),
        "values": {name: found for name in names if (found := digest(shell.user_ns[name]))},
    }


os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
shell = Shell.instance()
notebooks = json.load(sys.stdin)
# The cells at the top that all have in common run once, and each notebook goes on with copies of their values.
shared = os.path.commonprefix(notebooks)
top = [run(shell, source) for source in shared]
start = {name: shell.user_ns[name] for name in shell.run_line_magic("who_ls", "")}
results = []
for sources in notebooks:
    for name in shell.run_line_magic("who_ls", ""):
        del shell.user_ns[name]
    shell.push({name: value if isinstance(value, ModuleType) else deepcopy(value) for name, value in start.items()})
    results.append([*top, *(run(shell, source) for source in sources[len(shared) :])])
print(json.dumps(results))
