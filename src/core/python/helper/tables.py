"""Pages of data frames, series and arrays, for the person's page. Only the cells of the page are ever copied."""

from __future__ import annotations

import re
import sys
from importlib import import_module
from typing import Any, Sequence

from .faults import note_fault
from .libraries.arrow import is_arrow
from .peek import is_a, is_instance, loaded, module_of, of_class
from .values import brief, float_text, is_float, is_plain, listed, readable_array, shorten

#: So many rows of a sorted order are remembered on either side of a page. All of it could take gigabytes.
REMEMBERED_ROWS = 50_000
NUMERIC = re.compile(r"u?int\d|float|complex|decimal|double", re.IGNORECASE)
DECIMALS = re.compile(r"-?\d+\.(\d+)")
MISSING = {"None": "None", "nan": "NaN", "NaT": "NaT", "<NA>": "<NA>", "--": "--"}


def is_text(value: object) -> bool:
    return type(value) is str or (module_of(type(value)) == "numpy" and is_a(value, str))


def cell(value: Any) -> str | dict[str, str]:
    if is_text(value):
        return shorten(str(value))
    text = brief(value)
    if text in MISSING:
        return {"missing": MISSING[text]}
    return float_text(value) if is_float(value) else text


def label(value: object) -> str:
    return shorten(str(value)) if is_text(value) else brief(value)


def order_objects(values: list[Any], descending: bool) -> list[int]:
    """Numbers, then texts, then the rest by how they read. No comparison of the user's is called."""
    groups: list[dict[int, Any]] = [{}, {}, {}]
    missing = []
    for position, value in enumerate(values):
        if type(value) is str:
            groups[1][position] = value
        elif type(value) is int or (type(value) is float and value == value):
            groups[0][position] = value
        elif type(cell(value)) is dict:
            missing.append(position)
        elif is_plain(value) and is_real(value):
            groups[0][position] = float(value)
        else:
            groups[1 if is_text(value) else 2][position] = label(value)
    ordered = groups[::-1] if descending else groups
    return [at for keys in ordered for at in sorted(keys, key=keys.__getitem__, reverse=descending)] + missing


def is_real(value: Any) -> bool:
    if module_of(type(value)) == "numpy":
        return value.dtype.kind in "iuf"
    return is_instance(value, "fractions", "Fraction") or (is_instance(value, "decimal", "Decimal") and value == value)


class Table:
    """Its columns are numbered from 0, the levels of the index first."""

    rows: int
    levels: int
    width: int

    def read(self, number: int, rows: Sequence[int]) -> tuple[list[str], str, list[Any]]:
        """A column's names, its type, and its values in these rows."""
        raise NotImplementedError

    def order(self, number: int, descending: bool) -> Any:
        """The rows, sorted by a column. Ties keep their order, and missing values come last."""
        raise NotImplementedError


class PandasTable(Table):
    def __init__(self, value: Any) -> None:
        pandas = sys.modules["pandas"]
        self.pandas = pandas
        # A frame of our own over the same data, which takes the caches that pandas would leave on the user's.
        if is_a(value, pandas.DataFrame):
            self.frame = pandas.DataFrame(value, copy=False).copy(deep=False)
        else:
            series = pandas.Series(value, copy=False)
            self.frame = series.copy(deep=False).to_frame("" if series.name is None else series.name)
        self.rows, self.width = self.frame.shape
        self.levels = self.frame.index.nlevels

    def read(self, number: int, rows: Sequence[int]) -> tuple[list[str], str, list[Any]]:
        if number < self.levels:
            values = self.frame.index.take(sys.modules["numpy"].array(rows, dtype="intp")).get_level_values(number)
            return ["" if values.name is None else label(values.name)], str(values.dtype), list(values)
        series = self.frame.iloc[:, number - self.levels]
        names = series.name if self.frame.columns.nlevels > 1 else [series.name]
        # Row by row, as Arrow's `take` first joins all the chunks of a column.
        return [label(name) for name in names], str(series.dtype), list(map(series.array.__getitem__, rows))

    def order(self, number: int, descending: bool) -> Any:
        if number < self.levels:
            # The slice keeps a range of rows from being written out, and cached, on the user's index.
            column = self.pandas.Series(self.frame.index[:].get_level_values(number))
        else:
            column = self.frame.iloc[:, number - self.levels].reset_index(drop=True)
        if column.dtype == object:
            return order_objects(column.tolist(), descending)
        return column.sort_values(ascending=not descending, kind="mergesort", na_position="last").index


class PolarsTable(Table):
    def __init__(self, value: Any) -> None:
        polars = sys.modules["polars"]
        self.polars = polars
        self.frame = value.to_frame() if is_a(value, polars.Series) else value
        self.rows, self.width = self.frame.shape
        self.levels = 1

    def read(self, number: int, rows: Sequence[int]) -> tuple[list[str], str, list[Any]]:
        if number == 0:
            return [""], "int64", list(rows)
        series = self.frame.to_series(number - 1)
        return [shorten(series.name)], str(series.dtype), series[list(rows)].to_list() if rows else []

    def order(self, number: int, descending: bool) -> Any:
        if number == 0:
            return range(self.rows)[:: -1 if descending else 1]
        series = self.frame.to_series(number - 1)
        if series.dtype == self.polars.Object:
            return order_objects(series.to_list(), descending)
        frame = (series.fill_nan(None) if series.dtype.is_float() else series).to_frame("key")
        frame = frame.with_columns(row=self.polars.arange(0, self.rows))
        return frame.sort("key", descending=descending, nulls_last=True, maintain_order=True)["row"]


class ArrowTable(Table):
    def __init__(self, value: Any) -> None:
        is_table = is_arrow(value, "Table", "RecordBatch")
        self.names: list[str] = value.schema.names if is_table else [""]
        self.columns: list[Any] = value.columns if is_table else [value]
        self.rows, self.width = len(value), len(self.columns)
        self.levels = 1

    def read(self, number: int, rows: Sequence[int]) -> tuple[list[str], str, list[Any]]:
        if number == 0:
            return [""], "int64", list(rows)
        values = self.columns[number - 1]
        return [shorten(self.names[number - 1])], str(values.type), [values[row].as_py() for row in rows]

    def order(self, number: int, descending: bool) -> Any:
        if number == 0:
            return range(self.rows)[:: -1 if descending else 1]
        keys = [("key", "descending" if descending else "ascending")]
        table = sys.modules["pyarrow"].table({"key": self.columns[number - 1]})
        return memoryview(import_module("pyarrow.compute").sort_indices(table, keys).buffers()[1] or b"").cast("Q")


class ArrayTable(Table):
    """The last axis, or the fields of a record, make the columns. Each other axis is a level of the index."""

    def __init__(self, value: Any) -> None:
        self.numpy = sys.modules["numpy"]
        array = readable_array(value)
        self.fields = array.dtype.names
        self.array = array[:, None] if array.ndim == 1 and not self.fields else array
        self.axes = self.array.shape if self.fields else self.array.shape[:-1]
        self.rows = int(self.numpy.prod(self.axes))
        self.levels = len(self.axes)
        self.width = len(self.fields) if self.fields else self.array.shape[-1]

    def take(self, number: int, rows: Any) -> Any:
        places = self.numpy.unravel_index(rows, self.axes) if self.rows else (rows,) * self.levels
        if number < self.levels:
            return places[number]
        at = number - self.levels
        return (self.array[self.fields[at]] if self.fields else self.array[..., at])[places]

    def read(self, number: int, rows: Sequence[int]) -> tuple[list[str], str, list[Any]]:
        values = self.take(number, self.numpy.array(rows, dtype=self.numpy.intp))
        at = number - self.levels
        return ["" if at < 0 else self.fields[at] if self.fields else str(at)], str(values.dtype), list(values)

    def order(self, number: int, descending: bool) -> Any:
        numpy = self.numpy
        values = self.take(number, numpy.arange(self.rows))
        if values.dtype.hasobject or values.ndim > 1 or type(values) is not numpy.ndarray:
            return order_objects(list(values), descending)
        missing = values != values
        present = numpy.flatnonzero(~missing)[:: -1 if descending else 1]
        ordered = present[numpy.argsort(values[present], kind="stable")][:: -1 if descending else 1]
        return numpy.concatenate([ordered, numpy.flatnonzero(missing)])


def table_of(value: Any) -> Table | None:
    if is_instance(value, "pandas", "DataFrame") or is_instance(value, "pandas", "Series"):
        return PandasTable(value)
    if type(value) is loaded("polars", "DataFrame") or type(value) is loaded("polars", "Series"):
        return PolarsTable(value)
    if is_arrow(value, "Table", "RecordBatch", "Array", "ChunkedArray"):
        return ArrowTable(value)
    return ArrayTable(value) if is_instance(value, "numpy", "ndarray") and readable_array(value).ndim else None


def preview(value: Any) -> tuple[str, bool]:
    """A frame's column names, a series' first values, or any other value in brief; and whether it is a table."""
    try:
        table = table_of(value)
        if table is None or isinstance(table, ArrayTable):
            text = brief(value)
            return ("" if text == f"<{of_class(type(value), '__name__')}>" else text), table is not None
        if table.width == 1 and re.search("Series|Array", of_class(type(value), "__name__")):
            return brief(table.read(table.levels, range(min(table.rows, 20)))[2]), True
        names = (" ".join(table.read(table.levels + at, [])[0]) for at in range(table.width))
        return listed(names, "[]")[1:].rstrip("]"), True
    except Exception as error:
        note_fault("preview a value", error, type(value))
        return "", False


def previews(names: dict[str, Any], request: dict[str, Any]) -> list[tuple[str, bool]]:
    return [preview(names.get(name)) for name in request["names"]]


#: By the sort's id: where the remembered rows start in the order, and the rows.
remembered: dict[str, tuple[int, list[int]]] = {}


def order_of(table: Table, number: int, descending: bool) -> Any:
    try:
        return table.order(number, descending)
    except (TypeError, NotImplementedError):
        # The library has no order for this type, as Arrow has none for lists.
        return order_objects(table.read(number, range(table.rows))[2], descending)


def sorted_rows(table: Table, sort: dict[str, Any], start: int, end: int) -> list[int]:
    first, rows = remembered.get(sort["id"], (0, []))
    if start < first or end > first + len(rows):
        first = max(0, start - REMEMBERED_ROWS)
        rows = list(map(int, order_of(table, sort["column"], sort["descending"])[first : end + REMEMBERED_ROWS]))
        remembered.clear()
        remembered[sort["id"]] = first, rows
    return rows[start - first : end - first]


def aligned(cells: list[Any]) -> list[Any]:
    """Gives numbers as many decimals as the longest has, so that their points line up."""
    decimals = [len(found[1]) if type(c) is str and (found := DECIMALS.fullmatch(c)) else 0 for c in cells]
    return [c + "0" * (max(decimals) - count) if count else c for c, count in zip(cells, decimals)]


def column(table: Table, number: int, rows: Sequence[int]) -> dict[str, Any]:
    names, dtype, values = table.read(number, rows)
    cells = list(map(cell, values))
    numeric = NUMERIC.match(dtype) is not None
    if dtype.lower().startswith("datetime") and all(type(c) is dict or str(c).endswith(" 00:00:00") for c in cells):
        cells = [c[: -len(" 00:00:00")] if type(c) is str else c for c in cells]
    return {"names": names, "dtype": dtype, "numeric": numeric, "cells": aligned(cells) if numeric else cells}


def start_within(wanted: int, count: int, size: int) -> int:
    return wanted if wanted < count else max(0, count - 1) // size * size


def page(names: dict[str, Any], request: dict[str, Any]) -> dict[str, Any] | str:
    """A page of the table, or a sentence that says why there is none."""
    name, sort = request["name"], request["sort"]
    table = table_of(names.get(name))
    if table is None:
        return f"{name} is not a data frame, a series or an array."
    start = start_within(request["firstRow"], table.rows, request["rows"])
    left = start_within(request["firstColumn"], table.width, request["columns"])
    end = min(start + request["rows"], table.rows)
    rows: Sequence[int] = range(start, end)
    if sort and sort["column"] < table.levels + table.width:
        try:
            rows = sorted_rows(table, sort, start, end)
        except Exception as error:
            note_fault("sort a table", error, type(names[name]))
            return f"{name} can't be sorted by this column: {error}"
    shown = range(left, min(left + request["columns"], table.width))
    return {
        "rowCount": table.rows,
        "columnCount": table.width,
        "firstRow": start,
        "firstColumn": left,
        "index": [column(table, number, rows) for number in range(table.levels)],
        "columns": [column(table, table.levels + number, rows) for number in shown],
    }
