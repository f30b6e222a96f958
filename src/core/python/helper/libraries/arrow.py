"""Arrow's tables and arrays, which never change."""

# /// sayso
# packages = "pyarrow"
# ///

from __future__ import annotations

from itertools import islice
from typing import Any

from ..known import BY_MODULE, MAX_COLUMNS, MEASURES
from ..look import Look
from ..peek import is_instance, module_of


def is_arrow(value: object, *classes: str) -> bool:
    return module_of(type(value)) == "pyarrow.lib" and any(is_instance(value, "pyarrow", name) for name in classes)


def read_arrow(look: Look, value: Any, *_: object) -> None:
    look.fixed = True
    if is_arrow(value, "Table", "RecordBatch", "Array", "ChunkedArray"):
        look.size += value.get_total_buffer_size()
    elif is_arrow(value, "Buffer"):
        look.size += value.size


def measure(value: Any) -> dict[str, Any]:
    if is_arrow(value, "Array", "ChunkedArray"):
        return {"shape": [len(value)], "dtype": str(value.type)}
    if not is_arrow(value, "Table", "RecordBatch"):
        return {}
    fields = [{"name": each.name, "dtype": str(each.type)} for each in islice(value.schema, MAX_COLUMNS)]
    return {"shape": [value.num_rows, value.num_columns], "columns": fields}


BY_MODULE["pyarrow"] = read_arrow
MEASURES.update({f"pyarrow.lib.{kind}": measure for kind in ("Array", "ChunkedArray", "Table", "RecordBatch")})
