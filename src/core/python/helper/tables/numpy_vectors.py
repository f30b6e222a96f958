"""The columns of numpy and of pandas as vectors. Objects are first made values that are safe to compare."""

from __future__ import annotations

import re
import sys
from copy import copy
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Callable

from ..peek import is_atom, is_instance, module_of, tag
from .values import is_missing, is_plain, is_text, label
from .vectors import OPERATORS, ArrowVector, Vector, numpy

KINDS = {"i": "whole", "u": "whole", "f": "real", "b": "truth", "M": "time", "m": "duration", "U": "text"}
OBJECT_KINDS = {tag(str): "text", tag(bool): "truth", tag(int): "whole", tag(float): "real"}
OBJECT_KINDS.update({tag(Decimal): "decimal", tag(date): "date"})


class NumpyVector(Vector):
    def __init__(self, values: Any, absent: Any = None, kind: str | None = None) -> None:
        self.values, self.absent = values, absent
        self.kind = kind or KINDS.get(values.dtype.kind, "other")
        self.unordered = values.dtype.kind == "c"

    def missing(self) -> Any:
        if self.values.dtype.kind in "fcmM":
            unequal = self.values != self.values
            return unequal if self.absent is None else unequal | self.absent
        return numpy().zeros(len(self), bool) if self.absent is None else self.absent

    def present(self, mask: Any) -> Any:
        return mask if self.absent is None else mask & ~self.absent

    def compare(self, op: str, value: Any) -> Any:
        value = numpy().datetime64(value) if type(value) is datetime and self.values.dtype.kind == "M" else value
        value = numpy().timedelta64(value) if type(value) is timedelta else value
        return self.present(OPERATORS[op](self.values, value))

    def matches(self, pattern: str) -> Any:
        texts = self.values.tolist()
        found = set(filter(re.compile(pattern, re.IGNORECASE).search, set(texts)))
        return self.present(numpy().fromiter(map(found.__contains__, texts), bool, len(texts)))

    def take(self, rows: Any) -> Vector:
        taken, rows = copy(self), numpy().asarray(rows, dtype="intp")
        taken.values, taken.absent = self.values[rows], None if self.absent is None else self.absent[rows]
        return taken

    def order(self, descending: bool) -> Any:
        missing, step = self.missing(), -1 if descending else 1
        present = numpy().flatnonzero(~missing)[::step]
        ordered = present[numpy().argsort(self.values[present], kind="stable")][::step]
        return numpy().concatenate([ordered, numpy().flatnonzero(missing)])

    def item(self, row: int) -> Any:
        if self.take([row]).missing()[0]:
            return None
        return self.values[row] if self.values.dtype.kind in "mM" else super().item(row)

    def to_list(self) -> list[Any]:
        return [None if gone else value for value, gone in zip(self.values.tolist(), self.missing().tolist())]

    def clock(self) -> Vector:
        return NumpyVector(self.values.astype("M8[us]"), self.absent)


class ZonedVector(NumpyVector):
    """Its values are in UTC."""

    has_zone = True

    def __init__(self, series: Any) -> None:
        super().__init__(series.values)
        self.zone = series.dtype.tz

    def clock(self) -> Vector:
        times = sys.modules["pandas"].DatetimeIndex(self.values).tz_localize("UTC").tz_convert(self.zone)
        return NumpyVector(times.tz_localize(None).values).clock()


class CodedVector(NumpyVector):
    """Its values are places among the categories, so it sorts in their order, and tests each of them only once."""

    needs_cast = nullable = True

    def __init__(self, codes: Any, categories: Vector) -> None:
        super().__init__(codes, codes < 0, "other" if categories.kind in ("time", "duration") else categories.kind)
        self.categories = categories

    def spread(self, mask: Any) -> Any:
        return numpy().append(mask, False)[self.values]

    def check(self, op: str, text: str) -> Any:
        return self.missing() if op == "missing" else self.spread(self.categories.check(op, text))

    def compare(self, op: str, value: Any) -> Any:
        return self.spread(self.categories.compare(op, value))

    def to_list(self) -> list[Any]:
        return list(map([*self.categories.to_list(), None].__getitem__, self.values.tolist()))

    def sort_key(self) -> Vector:
        return NumpyVector(self.values, self.absent)


class MixedVector(NumpyVector):
    """Objects of several types, by their texts. Numbers sort first, then texts, then the rest."""

    needs_cast = nullable = True

    def __init__(self, values: list[Any], absent: Any) -> None:
        # To these, `str` is safe, and is what pandas applies.
        are_plain = all((is_atom(value) and type(value) is not bytes) or is_plain(value) for value in values)
        text_of: Callable[[Any], str] = str if are_plain else label
        super().__init__(objects_of(list(map(text_of, values))), absent, "text" if are_plain else "other")
        self.objects, self.unordered = objects_of(values), True

    def take(self, rows: Any) -> Vector:
        taken: Any = super().take(rows)
        taken.objects = self.objects[numpy().asarray(rows, dtype="intp")]
        return taken  # type: ignore[no-any-return]

    def order(self, descending: bool) -> Any:
        keys = {
            at: (0, number) if (number := number_of(value)) is not None else (1 if is_text(value) else 2, text)
            for at, (value, text, gone) in enumerate(zip(self.objects, self.values, self.absent))
            if not gone
        }
        ordered = sorted(keys, key=keys.__getitem__, reverse=descending)
        return numpy().array([*ordered, *numpy().flatnonzero(self.absent)], dtype="intp")


def number_of(value: Any) -> float | None:
    if type(value) is int or type(value) is float:
        return value
    is_numpy = module_of(type(value)) == "numpy" and is_plain(value) and value.dtype.kind in "iuf"
    is_exact = type(value) is Decimal or (is_plain(value) and is_instance(value, "fractions", "Fraction"))
    return float(value) if is_numpy or is_exact else None


def objects_of(values: list[Any]) -> Any:
    return numpy().fromiter(values, object, len(values))


def object_vector(array: Any) -> Vector:
    values = array.tolist()
    types = numpy().fromiter(map(tag, map(type, values)), "int64", len(values))
    absent = types == tag(type(None))
    never_missing = numpy().isin(types, [tag(kind) for kind in (str, int, bool, date)])
    for at in numpy().flatnonzero(~absent & ~never_missing).tolist():
        value = values[at]
        absent[at] = value != value if type(value) is float else is_missing(value)
    found = types[~absent]
    kind = OBJECT_KINDS.get(int(found[0])) if len(found) else "text"
    if kind is None or (found != found[:1]).any():
        return MixedVector(values, absent)
    filler = array[numpy().argmin(absent)] if len(found) else ""
    vector = NumpyVector(numpy().where(absent, objects_of([filler]), array), absent, kind)
    vector.needs_cast = not len(found)
    return vector


def numpy_vector(array: Any) -> Vector:
    if array.ndim > 1 or array.dtype.kind == "V":
        return MixedVector(list(array), numpy().zeros(len(array), bool))
    if type(array) is not numpy().ndarray:
        if array.dtype.hasobject:
            return object_vector(numpy().where(numpy().ma.getmaskarray(array), None, array.data))
        return NumpyVector(array.data, numpy().ma.getmaskarray(array))
    return object_vector(array.astype(object, copy=False)) if array.dtype.hasobject else NumpyVector(array)


def pandas_vector(series: Any) -> Vector:
    dtype, array = series.dtype, series.array
    if isinstance(dtype, numpy().dtype):
        return numpy_vector(series.values)
    name = type(dtype).__name__
    if name == "CategoricalDtype":
        return CodedVector(array.codes, pandas_vector(sys.modules["pandas"].Series(dtype.categories)))
    if name == "DatetimeTZDtype":
        return ZonedVector(series)
    if name == "ArrowDtype" or str(getattr(dtype, "storage", "")).startswith("pyarrow"):
        return ArrowVector(array.__arrow_array__())
    if name == "PeriodDtype":
        codes, periods = sys.modules["pandas"].factorize(array, sort=True)
        return CodedVector(codes, NumpyVector(objects_of(list(map(str, periods))), kind="text"))
    if re.fullmatch(r"(U?Int|Float)\d+Dtype|BooleanDtype", name):
        vector: Vector = NumpyVector(
            array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0)), array.isna()
        )
    else:
        vector = object_vector(numpy().asarray(array, dtype=object))
    vector.nullable = True
    return vector
