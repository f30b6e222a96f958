"""Frames, series and arrays behind one interface. Only the cells of a page are ever copied."""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from functools import cached_property
from typing import Any, Sequence

from ..libraries.arrow import is_arrow
from ..libraries.pandas import plain_copy, unnamed
from ..peek import attributes, is_a, is_instance, loaded
from .numpy_vectors import NumpyVector, numpy_vector, pandas_vector
from .values import label, readable_array
from .vectors import ArrowVector, PolarsVector, Vector, numpy


def literal_of(name: Any) -> str | None:
    if type(name) is tuple:
        parts = list(map(literal_of, name))
        return f"({', '.join(map(str, parts))})" if len(parts) > 1 and all(parts) else None
    if type(name) is str:
        # In double quotes. What can't be seen is escaped.
        inner = (
            json.dumps(each, ensure_ascii=False)[1:-1] if each.isprintable() else ascii(each)[1:-1] for each in name
        )
        return f'"{"".join(inner)}"'
    return str(name) if type(name) is int else None


class Table:
    """Its columns are numbered from 0, the levels of the index first."""

    rows: int
    levels = 1
    #: Of the columns past the index, as their library has them.
    labels: list[Any]
    #: See `ValueOrigin` in tables/origin.ts.
    origin: dict[str, Any]
    libraries: Sequence[str]
    #: The index only counts the rows.
    is_numbered = True

    def names(self, number: int) -> list[str]:
        """One for each level of the header."""
        return [""] if number < self.levels else [label(self.labels[number - self.levels])]

    def read(self, number: int, rows: Sequence[int]) -> tuple[str, list[Any]]:
        """A column's type, and its values in these rows."""
        raise NotImplementedError

    def vector(self, number: int, rows: Sequence[int] | None = None) -> Vector:
        """With `rows`, only its kind is wanted. That of a column of objects then goes by those rows."""
        raise NotImplementedError

    @cached_property
    def keys(self) -> dict[str, int]:
        """Of two columns with one name, the second goes by "name (2)"."""
        keys: dict[str, int] = {}
        for number in [*range(self.levels, self.levels + len(self.labels)), *range(self.levels)]:
            key = name = " ".join(self.names(number)).strip() or ("row" if number < self.levels else "values")
            copy = 1
            while key in keys:
                copy += 1
                key = f"{name} ({copy})"
            keys[key] = number
        return keys

    def literals(self) -> list[str | None]:
        literals = list(map(literal_of, self.labels))
        counts = Counter(literals)
        return [each if counts[each] == 1 else None for each in literals]


class PandasTable(Table):
    libraries, is_numbered = ["pandas"], False

    def __init__(self, value: Any) -> None:
        self.pandas = pandas = sys.modules["pandas"]
        self.is_series = not is_a(value, pandas.DataFrame)
        *columns, index = attributes(value)["_mgr"].axes
        name = attributes(value).get("_name")
        self.labels = unnamed(columns[0]).tolist() if columns else ["" if name is None else name]
        self.index_names, self.has_levels = list(index.names), any(axis.nlevels > 1 for axis in columns)
        # A frame of our own over the same data, which takes the caches that pandas would leave on the user's.
        own = plain_copy(value, False, [*(pandas.RangeIndex(len(axis)) for axis in columns), unnamed(index)])
        self.frame = own.to_frame("") if self.is_series else own
        self.rows, self.levels = len(index), index.nlevels
        self.origin = {"kind": "pandas-series" if self.is_series else "pandas"}

    def names(self, number: int) -> list[str]:
        if number < self.levels:
            name = self.index_names[number]
            return ["" if name is None else label(name)]
        name = self.labels[number - self.levels]
        return list(map(label, name if self.has_levels else [name]))

    def series(self, number: int, rows: Sequence[int] | None) -> Any:
        places = slice(None) if rows is None else numpy().array(rows, dtype="intp")
        if number < self.levels:
            # The slice keeps a range of rows from being written out, and cached, on the user's index.
            level = self.frame.index[places].get_level_values(number)
            return self.pandas.Series(level, dtype=level.dtype, name="")
        series = self.frame.iloc[:, number - self.levels]
        return series if rows is None else series.iloc[places]

    def read(self, number: int, rows: Sequence[int]) -> tuple[str, list[Any]]:
        if number < self.levels:
            series, rows = self.series(number, rows), range(len(rows))
        else:
            series = self.series(number, None)
        # Row by row, as Arrow's `take` first joins all the chunks of a column.
        return str(series.dtype), list(map(series.array.__getitem__, rows))

    def vector(self, number: int, rows: Sequence[int] | None = None) -> Vector:
        if rows is not None and number >= self.levels:
            series = self.series(number, None)
            if series.dtype != object and getattr(series.dtype, "storage", "") != "python":
                return pandas_vector(series.iloc[:0])
        return pandas_vector(self.series(number, rows))

    def literals(self) -> list[str | None]:
        # A series with no name gets one from `to_frame`, and a name that the index has too is ambiguous.
        taken = {literal_of(name) for name in self.index_names} | ({'""'} if self.is_series else set())
        return [None if each in taken else each for each in super().literals()]


class PolarsTable(Table):
    libraries = ["polars"]

    def __init__(self, value: Any) -> None:
        self.polars = sys.modules["polars"]
        is_series = is_a(value, self.polars.Series)
        self.frame = value.to_frame() if is_series else value
        self.rows, self.labels = self.frame.height, self.frame.columns
        self.origin = {"kind": "polars-series" if is_series else "polars"}

    def read(self, number: int, rows: Sequence[int]) -> tuple[str, list[Any]]:
        if number == 0:
            return "int64", list(rows)
        series = self.frame.to_series(number - 1)
        taken = series.gather(list(rows)) if rows else series.head(0)
        if series.dtype == self.polars.Datetime and series.dtype.time_unit == "ns":
            # Python's own times end at the microsecond.
            zone = "%:z" if series.dtype.time_zone else ""
            taken = taken.dt.to_string(f"%Y-%m-%d %H:%M:%S%.f{zone}")
        # Such as Datetime(us, UTC), where polars names each argument.
        return re.sub(r"time_(?:unit|zone)='(.*?)'(?:, time_zone=None)?", r"\1", str(series.dtype)), taken.to_list()

    def vector(self, number: int, rows: Sequence[int] | None = None) -> Vector:
        if number == 0:
            return PolarsVector(self.polars.int_range(self.rows if rows is None else 0, eager=True))
        return PolarsVector(self.frame.to_series(number - 1))


class ArrowTable(Table):
    libraries = ["pandas", "polars"]

    def __init__(self, value: Any) -> None:
        is_table = is_arrow(value, "Table", "RecordBatch")
        self.labels = value.schema.names if is_table else ["values"]
        self.columns: list[Any] = value.columns if is_table else [value]
        self.rows, self.origin = len(value), {"kind": "arrow" if is_table else "arrow-array"}

    def read(self, number: int, rows: Sequence[int]) -> tuple[str, list[Any]]:
        if number == 0:
            return "int64", list(rows)
        values = self.columns[number - 1]
        return str(values.type), [values[row].as_py() for row in rows]

    def vector(self, number: int, rows: Sequence[int] | None = None) -> Vector:
        if number == 0:
            return NumpyVector(numpy().arange(self.rows if rows is None else 0))
        return ArrowVector(self.columns[number - 1])


class ArrayTable(Table):
    """The last axis, or the fields of a record, make the columns. Each other axis is a level of the index."""

    libraries = ["pandas"]

    def __init__(self, value: Any) -> None:
        array = readable_array(value)
        self.fields = array.dtype.names
        self.array = array[:, None] if array.ndim == 1 and not self.fields else array
        self.axes = self.array.shape if self.fields else self.array.shape[:-1]
        self.rows, self.levels = int(numpy().prod(self.axes)), len(self.axes)
        self.labels = list(self.fields or range(self.array.shape[-1]))
        self.origin = {"kind": "numpy", "axes": array.ndim, "isRecords": bool(self.fields)}

    def take(self, number: int, rows: Sequence[int] | None) -> Any:
        at = number - self.levels
        column = None if at < 0 else self.array[self.fields[at]] if self.fields else self.array[..., at]
        if rows is None and column is not None and self.levels == 1:
            return column
        flat = numpy().arange(self.rows) if rows is None else numpy().array(rows, dtype="intp")
        places = numpy().unravel_index(flat, self.axes) if self.rows else (flat,) * self.levels
        return places[number] if column is None else column[places]

    def read(self, number: int, rows: Sequence[int]) -> tuple[str, list[Any]]:
        values = self.take(number, rows)
        return str(values.dtype), list(values)

    def vector(self, number: int, rows: Sequence[int] | None = None) -> Vector:
        return numpy_vector(self.take(number, rows))


def table_of(value: Any) -> Table | None:
    if is_instance(value, "pandas", "DataFrame") or is_instance(value, "pandas", "Series"):
        return PandasTable(value)
    if type(value) is loaded("polars", "DataFrame") or type(value) is loaded("polars", "Series"):
        return PolarsTable(value)
    if is_arrow(value, "Table", "RecordBatch", "Array", "ChunkedArray"):
        return ArrowTable(value)
    return ArrayTable(value) if is_instance(value, "numpy", "ndarray") and readable_array(value).ndim else None
