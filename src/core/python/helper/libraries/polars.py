"""polars' frames and series."""

# /// sayso
# packages = "polars"
# ///

from __future__ import annotations

import re
import sys
from typing import Any

from ..known import MAX_COLUMNS, MEASURES, NATIVE, WHOLE
from ..look import FRAMES, SAMPLE, UNKNOWN_SIZE, Budget, Look
from ..native import read_opaque
from ..peek import is_a, loaded


def read_polars(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    polars = sys.modules["polars"]
    frame = polars.Series.to_frame(value) if is_a(value, polars.Series) else polars.DataFrame.clone(value)
    look.mix((frame.shape, tuple(frame.columns), str(frame.dtypes)))
    # To hash a column of objects would call their code.
    hashable = [name for name, kind in zip(frame.columns, frame.dtypes) if not re.search("Object|Null", str(kind))]
    size = UNKNOWN_SIZE if polars.Object in frame.dtypes else frame.estimated_size()
    look.size += size
    look.extent = FRAMES
    # The syntax knows its other ways of changing in place, but not these names.
    look.traits = [("method", "scatter" if is_a(value, polars.Series) else "replace_column")]
    if not budget.affords(look, earlier, frame.height, size):
        frame = frame[list(range(0, frame.height, frame.height // SAMPLE + 1))]
    if hashable and frame.height:
        look.mix(tuple(frame[hashable].hash_rows().to_list()))


def measure(value: Any) -> dict[str, Any]:
    """Nothing for a subclass, whose properties may be the user's."""
    if type(value) is loaded("polars", "Series"):
        return {"shape": value.shape, "dtype": str(value.dtype)}
    if type(value) is not loaded("polars", "DataFrame"):
        return {}
    columns = zip(value.columns[:MAX_COLUMNS], value.dtypes)
    return {"shape": value.shape, "columns": [{"name": name, "dtype": str(kind)} for name, kind in columns]}


for kind in ("polars.dataframe.frame.DataFrame", "polars.series.series.Series"):
    WHOLE[kind], MEASURES[kind] = read_polars, measure
NATIVE["polars"] = read_opaque
