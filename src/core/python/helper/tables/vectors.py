"""One column's values, with the few operations that filters, sorts and summaries are made of.

Masks and positions are numpy's arrays, or for polars its series. The two agree in all that is asked of them.
"""

from __future__ import annotations

import operator
import re
import sys
from datetime import date, datetime, timedelta
from decimal import Decimal
from importlib import import_module
from typing import Any

from .values import label

OPERATORS = {"==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
PARSERS: dict[str, Any] = {
    "whole": int,
    "real": float,
    "decimal": Decimal,
    "date": date.fromisoformat,
    "time": datetime.fromisoformat,
    "duration": lambda text: timedelta(microseconds=int(text)),
    "truth": "true".__eq__,
    "text": str,
}
POLARS_KINDS = {
    "Date": "date",
    "Datetime": "time",
    "Duration": "duration",
    "Boolean": "truth",
    "Decimal": "decimal",
    "String": "text",
}


def numpy() -> Any:
    return import_module("numpy")


def positions_of(mask: Any) -> Any:
    return mask.arg_true() if type(mask).__module__.startswith("polars") else numpy().flatnonzero(mask)


class Vector:
    #: See `ColumnKind` in tables/table.ts.
    kind = "other"
    #: These are `CodeColumn`'s, in tables/origin.ts.
    needs_cast = nullable = has_zone = unordered = False
    values: Any

    def __len__(self) -> int:
        return len(self.values)

    def missing(self) -> Any:
        """NaN counts, too."""
        raise NotImplementedError

    def compare(self, op: str, value: Any) -> Any:
        """False where a value is missing."""
        raise NotImplementedError

    def matches(self, pattern: str) -> Any:
        raise NotImplementedError

    def take(self, rows: Any) -> Vector:
        raise NotImplementedError

    def order(self, descending: bool) -> Any:
        """Ties keep their order, and missing values come last."""
        raise NotImplementedError

    def to_list(self) -> list[Any]:
        """With None for what is missing."""
        raise NotImplementedError

    def item(self, row: int) -> Any:
        """A value that `compare` takes."""
        return self.take([row]).to_list()[0]

    def clock(self) -> Vector:
        """Times as their own zone shows them, to the microsecond."""
        return self

    def sort_key(self) -> Vector:
        return self

    def check(self, op: str, text: str) -> Any:
        """See `Check` in tables/clauses.ts."""
        if op == "missing":
            return self.missing()
        if op == "matches":
            return self.matches(text)
        return (self.clock() if self.kind == "time" else self).compare(op, PARSERS[self.kind](text))


def order_by_text(values: list[Any], descending: bool) -> list[int]:
    """For a type that its library has no order for."""
    texts = {at: label(value) for at, value in enumerate(values) if value is not None}
    ordered = sorted(texts, key=texts.__getitem__, reverse=descending)
    return ordered + [at for at, value in enumerate(values) if value is None]


class PolarsVector(Vector):
    def __init__(self, series: Any) -> None:
        self.polars = polars = sys.modules["polars"]
        self.values, dtype = series, series.dtype
        self.needs_cast = dtype == polars.Categorical or dtype == polars.Enum
        self.has_zone = dtype == polars.Datetime and dtype.time_zone is not None
        self.unordered = dtype == polars.Object
        if dtype.is_integer() or dtype.is_float():
            self.kind = "whole" if dtype.is_integer() else "real"
        else:
            self.kind = "text" if self.needs_cast else POLARS_KINDS.get(dtype.base_type().__name__, "other")

    def plain(self) -> Any:
        return self.values.fill_nan(None) if self.kind == "real" else self.values

    def missing(self) -> Any:
        return self.plain().is_null()

    def where(self, values: Any, test: Any) -> Any:
        return values.to_frame("key").select(test.fill_null(False)).to_series()

    def compare(self, op: str, value: Any) -> Any:
        if self.kind == "duration" and self.values.dtype.time_unit == "ms":
            # Otherwise the value to compare with is cut to that unit.
            return PolarsVector(self.values.dt.cast_time_unit("us")).compare(op, value)
        return self.where(self.plain(), OPERATORS[op](self.polars.col("key"), value))

    def matches(self, pattern: str) -> Any:
        return self.where(self.values, self.polars.col("key").cast(self.polars.String).str.contains(f"(?i){pattern}"))

    def check(self, op: str, text: str) -> Any:
        # An enum refuses to be compared with a text that it doesn't have.
        if self.needs_cast and op == "==":
            return PolarsVector(self.values.cast(self.polars.String)).check(op, text)
        return super().check(op, text)

    def take(self, rows: Any) -> Vector:
        return PolarsVector(self.values.gather(rows))

    def order(self, descending: bool) -> Any:
        if self.unordered:
            return self.polars.Series(order_by_text(self.to_list(), descending), dtype=self.polars.UInt32)
        frame = self.plain().to_frame("key").with_row_index("row")
        return frame.sort("key", descending=descending, nulls_last=True, maintain_order=True)["row"]

    def to_list(self) -> list[Any]:
        return list(self.plain().to_list())

    def clock(self) -> Vector:
        return PolarsVector(self.values.dt.replace_time_zone(None).dt.cast_time_unit("us"))


class ArrowVector(Vector):
    nullable = True

    def __init__(self, values: Any) -> None:
        self.arrow, self.compute = sys.modules["pyarrow"], import_module("pyarrow.compute")
        types = self.arrow.types
        self.needs_cast = types.is_dictionary(values.type)
        self.stored, kind = values, values.type.value_type if self.needs_cast else values.type
        #: A type that Arrow can compute with.
        self.type = self.arrow.float32() if types.is_float16(kind) else kind
        self.type = self.arrow.large_string() if str(kind) == "string_view" else self.type
        self.has_zone = types.is_timestamp(kind) and kind.tz is not None
        tests = {
            "whole": types.is_integer(kind),
            "real": types.is_floating(kind),
            "decimal": types.is_decimal(kind),
            "date": types.is_date(kind),
            "time": types.is_timestamp(kind),
            "duration": types.is_duration(kind),
            "truth": types.is_boolean(kind),
            "text": str(kind) in ("string", "large_string", "string_view"),
        }
        self.kind = next((name for name, holds in tests.items() if holds), "other")
        self.unordered = types.is_nested(kind) or isinstance(kind, self.arrow.BaseExtensionType)

    def __len__(self) -> int:
        return len(self.stored)

    @property
    def values(self) -> Any:
        if self.stored.type != self.type:
            self.stored = self.stored.cast(self.type)
        return self.stored

    def mask(self, truths: Any) -> Any:
        return numpy().asarray(truths.fill_null(False))

    def missing(self) -> Any:
        return self.mask(self.values.is_null(nan_is_null=True))

    def compare(self, op: str, value: Any) -> Any:
        name = {"==": "equal", "<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal"}[op]
        try:
            scalar = self.arrow.scalar(value, None if self.kind in ("decimal", "duration") else self.type)
        except (OverflowError, self.arrow.ArrowInvalid):
            # It lies outside all that the type can hold.
            return ~self.missing() & OPERATORS[op](0, value)
        return self.mask(self.compute.call_function(name, [self.values, scalar]))

    def matches(self, pattern: str) -> Any:
        if re.fullmatch(r"[\w ]+", pattern, re.ASCII):
            # This is several times as fast.
            return self.mask(self.compute.match_substring(self.compute.ascii_lower(self.values), pattern.lower()))
        return self.mask(self.compute.match_substring_regex(self.values, pattern, ignore_case=True))

    def take(self, rows: Any) -> Vector:
        return ArrowVector(self.values.take(numpy().asarray(rows, dtype="int64")))

    def order(self, descending: bool) -> Any:
        if self.unordered or str(self.type) == "null":
            return numpy().array(order_by_text(self.to_list(), descending), dtype="intp")
        keys = [("key", "descending" if descending else "ascending")]
        rows = self.compute.sort_indices(self.arrow.table({"key": self.values}), keys).to_numpy().astype("intp")
        # Arrow puts NaN before null, and here both are just missing.
        present = len(rows) - self.missing().sum()
        rows[present:].sort()
        return rows

    def to_list(self) -> list[Any]:
        return [None if gone else value for value, gone in zip(self.values.to_pylist(), self.missing())]

    def clock(self) -> Vector:
        local = self.compute.local_timestamp(self.values) if self.has_zone else self.values
        return ArrowVector(local.cast(self.arrow.timestamp("us"), safe=False))
