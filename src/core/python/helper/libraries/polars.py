"""polars' frames and series."""

# /// sayso
# packages = "polars"
# ///

from __future__ import annotations

import re
import sys
from functools import partial
from importlib import import_module
from io import BytesIO
from typing import Any, Iterator

from ..columns import CODE_WORK, MAX_CATEGORIES, Column, Runs, Summary, categories_of, mean_of, sum_up
from ..known import COPIERS, MAX_COLUMNS, MEASURES, NATIVE, PROFILES, STATES, WHOLE, StateAccess
from ..look import FRAMES, SAMPLE, UNKNOWN_SIZE, Budget, Look
from ..native import read_opaque
from ..parts import Part, refuse
from ..peek import is_a, loaded

PIECE_BYTES = 32 << 20
FAMILIES = {
    "whole": "U?Int",
    "real": "Float|Decimal",
    "truth": "Boolean",
    "text": "String|Utf8|Categorical|Enum",
    "time": "Date|Time|Duration",
}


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


def name_of(kind: Any) -> str:
    """An Enum's full name lists values from the data."""
    return re.sub(r"(?s)\(categories=\[.*\]\)", "", str(kind))


def measure(value: Any) -> dict[str, Any]:
    """Nothing for a subclass, whose properties may be the user's."""
    if type(value) is loaded("polars", "Series"):
        return {"shape": value.shape, "dtype": name_of(value.dtype)}
    if type(value) is not loaded("polars", "DataFrame"):
        return {}
    columns = zip(value.columns[:MAX_COLUMNS], value.dtypes)
    return {"shape": value.shape, "columns": [{"name": name, "dtype": name_of(kind)} for name, kind in columns]}


def family_of(kind: Any) -> str:
    return next((family for family, pattern in FAMILIES.items() if re.match(pattern, str(kind))), "other")


def sum_up_series(series: Any, runs: Runs) -> Summary:
    polars, family = sys.modules["polars"], family_of(series.dtype)
    if family == "other":
        return {"family": family} if runs else {"family": family, "missing": series.null_count()}
    if runs:
        series = polars.concat([series.slice(run.start, len(run)) for run in runs], rechunk=True)
    summary = {"family": family, "missing": series.null_count()}
    if not len(series):
        return summary
    widest = {"whole": polars.Int64, "real": polars.Float64, "text": polars.Utf8}
    series = series.cast(widest[family], strict=False) if family in widest else series
    # As much of it as JSON's numbers hold.
    summary["digest"] = series.hash().implode().hash()[0] >> 16
    if family == "text" and series.head(10 * MAX_CATEGORIES).n_unique() <= MAX_CATEGORIES + 1:
        counts = series.drop_nulls().rename("label").value_counts().sort("label")
        if len(counts) <= MAX_CATEGORIES:
            summary.update(categories_of(*(column.to_list() for column in counts.get_columns())))
    if family == "real":
        summary["infinite"] = (~series.is_finite()).sum()
    return {**summary, **mean_of(series.mean(), 1)} if family in ("whole", "real", "truth") else summary


def column_of(name: str, series: Any) -> Column:
    kind = name_of(series.dtype)
    work = CODE_WORK + series.estimated_size() // max(1, len(series)) // 64 if family_of(kind) == "text" else 1
    return Column(name, kind, work, partial(sum_up_series, series), lambda _: series.null_count())


def profile(value: Any, work: int) -> Summary:
    if type(value) is loaded("polars", "Series"):
        return sum_up(value.shape, len(value), [column_of("", value)], work)
    if type(value) is not loaded("polars", "DataFrame"):
        return {}
    columns = map(value.to_series, range(min(value.width, MAX_COLUMNS)))
    return sum_up(value.shape, value.height, [column_of(each.name, each) for each in columns], work)


def make_frame(part: Any, is_series: bool, _: str) -> Any:
    polars = import_module("polars")
    frame = polars.concat([polars.read_ipc(BytesIO(piece)) for piece in part.pieces()], rechunk=False)
    return frame.to_series() if is_series else frame


def copy_frame(value: Any, _: object) -> Any:
    polars = sys.modules["polars"]
    is_series = type(value) is polars.Series
    frame = value.to_frame() if is_series else value.clone() if type(value) is polars.DataFrame else refuse()
    if not frame.width or any(re.search(r"Object|.Categorical", str(kind)) for kind in frame.dtypes):
        refuse()
    size = int(frame.estimated_size())

    def pieces(of: Any) -> Iterator[Any]:
        rows = 1 + of.height * PIECE_BYTES // max(int(of.estimated_size()), 1)
        return (of.slice(start, rows).write_ipc(None).getbuffer() for start in range(0, of.height or 1, rows))

    def summary() -> Iterator[Any]:
        # A category's number depends on what else the process has seen.
        plain = frame.with_columns(polars.col(polars.Categorical).cast(polars.Utf8))
        return pieces(plain.hash_rows().rechunk().to_frame())

    return make_frame, (Part(partial(pieces, frame), size, summary), is_series, str(frame.schema))


for kind in ("polars.dataframe.frame.DataFrame", "polars.series.series.Series"):
    WHOLE[kind], MEASURES[kind], PROFILES[kind] = read_polars, measure, profile
    COPIERS[kind] = copy_frame
    STATES[kind] = StateAccess(lambda value: value.clone(), lambda value, state: vars(value).update(vars(state)))
NATIVE["polars"] = read_opaque
