"""Draws matplotlib's figures, without ever being the one to import it."""

from __future__ import annotations

import io
import sys
from typing import Any

BACKEND = "module://sayso_kernel.inline_backend"

image_format = "png"


def is_figure(value: object) -> bool:
    module = sys.modules.get("matplotlib.figure")
    return module is not None and isinstance(value, module.Figure)


def render(figure: Any) -> dict[str, Any]:
    if not figure.get_children()[1:]:
        return {}  # It has only its background.
    image = io.BytesIO()
    figure.savefig(image, format=image_format, bbox_inches="tight", dpi=figure.dpi)
    return {"image/svg+xml": image.getvalue().decode()} if image_format == "svg" else {"image/png": image.getvalue()}


def show_open() -> None:
    backend = sys.modules.get("sayso_kernel.inline_backend")
    if backend and sys.modules["matplotlib"].get_backend() == BACKEND:
        backend.show()
