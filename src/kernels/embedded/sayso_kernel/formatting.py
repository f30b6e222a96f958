"""Asks a value for all the forms that it can be shown in."""

from __future__ import annotations

import base64
import json
import sys
from typing import Any, Dict, Mapping

from . import figures
from .pretty import pretty

Bundle = Dict[str, Any]

METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "application/pdf": "_repr_pdf_",
    "application/json": "_repr_json_",
    "application/javascript": "_repr_javascript_",
}


def own_method(value: object, name: str) -> Any:
    """Nothing for a class, whose methods need an instance, or for an object that claims to have every attribute."""
    try:
        if isinstance(value, type) or hasattr(value, "_no_object_has_this_attribute_"):
            return None
        method = getattr(value, name, None)
    except Exception:
        return None
    return method if callable(method) else None


def _call(value: object, name: str, **arguments: object) -> tuple[Any, Bundle]:
    """A form and its metadata. One form that fails leaves the others to be shown."""
    method = own_method(value, name)
    try:
        result = method(**arguments) if method else None
    except NotImplementedError:
        result = None
    except Exception as error:
        print(f"{type(value).__name__}.{name} failed with {type(error).__name__}: {error}", file=sys.stderr)
        result = None
    return (result[0], result[1] or {}) if isinstance(result, tuple) and len(result) == 2 else (result, {})


def format_value(value: object) -> tuple[Bundle, Bundle]:
    given, given_metadata = _call(value, "_repr_mimebundle_", include=None, exclude=None)
    data = dict(given) if isinstance(given, Mapping) else {}
    metadata = dict(given_metadata)
    if figures.is_figure(value):
        data.update(figures.render(value))
    for mime_type, name in METHODS.items():
        form, about = (None, {}) if mime_type in data else _call(value, name)
        if isinstance(form, (str, bytes)) or (form is not None and mime_type == "application/json"):
            data[mime_type] = form
            if about:
                metadata[mime_type] = about
    if "text/plain" not in data:
        data["text/plain"] = pretty(value)
    return to_json(data), to_json(metadata)


def to_json(bundle: Mapping[str, Any]) -> Bundle:
    """Bytes become base64, arrays lists, and the numbers that JSON lacks null."""

    def convert(value: Any) -> Any:
        if isinstance(value, (bytes, bytearray, memoryview)):
            return base64.b64encode(value).decode()
        return value.tolist() if hasattr(value, "tolist") else str(value)

    plain: Bundle = json.loads(json.dumps(dict(bundle), default=convert), parse_constant=lambda _: None)
    return plain
