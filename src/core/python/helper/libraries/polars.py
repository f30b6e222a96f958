"""polars' frames, series, options and generator."""

# /// sayso
# packages = "polars"
# unseen-setters = '^polars\.set_random_seed$'
#
# [settings."polars.random"]
# seeded-by = "polars.set_random_seed"
# affects = [{ using = "polars", when = "drawing" }]
#
# [settings."polars.config"]
# affects = [{ using = "polars", when = "making text" }]
# set-by.paths = '\bConfig\b'
# ///

from __future__ import annotations

import json
import os
import re
import sys
from contextlib import suppress
from functools import partial
from importlib import import_module
from io import BytesIO
from itertools import accumulate
from typing import Any, Iterator

from ..columns import CODE_WORK, MAX_CATEGORIES, Column, Runs, Summary, categories_of, mean_of, sum_up
from ..hooks import before_calls
from ..known import (
    COPIERS,
    MAX_COLUMNS,
    MEASURES,
    NATIVE,
    PROFILES,
    SETTINGS,
    STATES,
    WHEN_IMPORTED,
    WHOLE,
    StateAccess,
)
from ..look import FRAMES, SAMPLE, UNKNOWN_SIZE, Budget, Look
from ..native import read_opaque
from ..parts import Part, refuse
from ..peek import is_a, loaded
from ..settings import Generator, Options, Setting
from .numpy_copies import range_of, sharing_in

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


def lay_out(series: Any, flags: dict[str, bool], lengths: list[int] | None) -> Any:
    """A sum's last digits depend on the chunks, and some methods take a column's word that it is sorted."""
    if lengths and series.chunk_lengths() != lengths:
        chunks = [series.slice(end - length, length).rechunk() for end, length in zip(accumulate(lengths), lengths)]
        series = sys.modules["polars"].concat(chunks, rechunk=False)
    return series.set_sorted(descending=flags["SORTED_DESC"]) if flags["SORTED_ASC"] or flags["SORTED_DESC"] else series


def make_frame(part: Any, is_series: bool, _: str, layouts: list[Any]) -> Any:
    polars = import_module("polars")
    columns = polars.concat([polars.read_ipc(BytesIO(piece)) for piece in part.pieces()], rechunk=False).get_columns()
    columns = [lay_out(series, *layout) for series, layout in zip(columns, layouts)]
    return columns[0] if is_series else polars.DataFrame({series.name: series for series in columns})


def memory_in(frame: Any) -> Iterator[tuple[int, int]]:
    """Of the chunks that could be an array's."""
    for series in frame.get_columns() if "numpy" in sys.modules else ():
        for chunk in series.get_chunks() if re.match("U?Int|Float|Date|Duration|Array", str(series.dtype)) else ():
            with suppress(RuntimeError, TypeError):
                yield range_of(chunk.to_numpy(allow_copy=False))


def copy_frame(value: Any, copy: Any) -> Any:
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
        yield from pieces(plain.hash_rows().rechunk().to_frame())
        # Zero has one hash whatever its sign.
        for series in frame.get_columns():
            if str(series.dtype).startswith("Float"):
                yield from pieces((1 / series.filter(series == 0)).rechunk().to_frame().hash_rows().to_frame())

    if not copy.is_for_digest:
        sharing_in(copy).lent += memory_in(frame)
    layouts = [
        (
            {key: each.flags[key] for key in ("SORTED_ASC", "SORTED_DESC")},
            None if copy.is_for_digest else each.chunk_lengths(),
        )
        for each in frame.get_columns()
    ]
    return make_frame, (Part(partial(pieces, frame), size, summary), is_series, str(frame.schema), layouts)


def write_config(config: Any, changes: Options) -> None:
    groups: dict[str, Options] = {"environment": {}, "direct": {}}
    for key, value in {**config.Config.state(), **changes}.items():
        groups["direct" if key.startswith("set_") else "environment"][key] = value
    config.Config.load(json.dumps(groups))


def default_config(config: Any) -> Options:
    usual = {
        "set_fmt_float": "mixed",
        "set_thousands_separator": "",
        "set_decimal_separator": ".",
        "set_trim_decimal_zeros": False,
    }
    return {key: usual.get(key) for key in config.Config.state() if key.startswith(("set_", "POLARS_FMT_"))}


class Position:
    """Stands for a state of the generator, which can be neither read nor copied."""


class SeededGenerator(Generator):
    """Only the cells that led to a state can bring it back."""

    is_keepable = False

    def __init__(self) -> None:
        super().__init__("polars", lambda _: self.position, self.put)
        self.position: Position | None = None

    def put(self, polars: Any, position: Position | None) -> None:
        if position is None:
            polars.set_random_seed(int.from_bytes(os.urandom(4), "big"))
        self.position = position

    def is_spoiled(self, snapshot: Options) -> bool:
        return snapshot.get("state") is not self.position

    def note_seed(self, *_: object) -> None:
        self.position, polars = Position(), sys.modules["polars"]
        for owner in (polars.DataFrame, polars.Series, polars.Expr, loaded("polars.expr.list", "ExprListNameSpace")):
            before_calls(owner, "sample shuffle", self.note_draw)
            before_calls(owner, "rank", self.note_rank)

    def note_draw(self, _: object, keywords: dict[str, Any]) -> None:
        if self.position is not None and keywords.get("seed") is None:
            self.position = Position()

    def note_rank(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        if "random" in (*arguments[1:2], keywords.get("method")):
            self.note_draw(arguments, keywords)


GENERATOR = SETTINGS["polars.random"] = SeededGenerator()
WHEN_IMPORTED["polars"] = lambda polars: before_calls(polars, "set_random_seed", GENERATOR.note_seed)
COPIERS[f"{__name__}.Position"] = refuse
for kind in ("polars.dataframe.frame.DataFrame", "polars.series.series.Series"):
    WHOLE[kind], MEASURES[kind], PROFILES[kind] = read_polars, measure, profile
    COPIERS[kind] = copy_frame
    STATES[kind] = StateAccess(lambda value: value.clone(), lambda value, state: vars(value).update(vars(state)))
SETTINGS["polars.config"] = Setting("polars.config", lambda config: config.Config.state(), write_config, default_config)
NATIVE["polars"] = read_opaque
