"""statsmodels' models, and their formulas."""

# /// sayso
# packages = "statsmodels patsy"
# ///

from __future__ import annotations

import re
import sys
from copyreg import __newobj__  # type: ignore[attr-defined]
from importlib import import_module
from typing import Any

from ..known import COPIERS, NATIVE
from ..native import read_opaque
from ..parts import NotCopied
from ..peek import attributes

TERMS = {
    *("C", "I", "Q", "Treatment", "Sum", "Diff", "Poly", "Helmert", "center", "standardize", "scale"),
    *("bs", "cr", "cc", "te", "True", "False", "None"),
}
NAME = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w.])([^\W\d]\w*)\b(?!\s*=[^=])""")


def put_data(data: Any, state: dict[str, object]) -> None:
    """statsmodels works its formula out anew, with the names of whichever code is a few calls further up."""
    names: dict[str, Any] = {"np": import_module("numpy")}
    exec(
        "def call(depth, data, state): return call(depth - 1, data, state) if depth else data.__setstate__(state)",
        names,
    )
    names["call"](6, data, state)


def copy_data(data: Any, copy: Any) -> Any:
    formula, frame = map(attributes(data).get, ("formula", "frame"))
    if formula is None:
        return None
    own = vars(sys.modules["__main__"])
    known = TERMS - own.keys() | ({"np"} if own.get("np") is sys.modules["numpy"] else set())
    if type(formula) is not str or not set(NAME.findall(formula)) <= {"", *known, *getattr(frame, "columns", ())}:
        raise NotCopied("its formula uses the notebook's own names")
    state = data.__getstate__()
    # Without what the formula left on them, as in statsmodels' own pickles.
    state.update(
        {name: state[name].copy(deep=False) for name in ("orig_endog", "orig_exog") if hasattr(state[name], "iloc")}
    )
    return __newobj__, (type(data),), state, None, None, put_data


COPIERS["statsmodels.base.data.ModelData"] = copy_data
NATIVE["statsmodels"] = read_opaque
