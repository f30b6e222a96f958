"""Large data is read and hashed in slices, so that every core can take a share."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

SLICE_BYTES = 16 << 20


def slices_of(data: Any) -> list[memoryview]:
    view = memoryview(data)
    return [view[start : start + SLICE_BYTES] for start in range(0, len(view) or 1, SLICE_BYTES)]


def all_cores() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(8, os.cpu_count() or 1))
