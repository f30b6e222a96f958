"""The classes of `IPython.display`."""

from __future__ import annotations

import base64
import json
import mimetypes
import os
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from .formatting import Bundle

__all__ = [
    *("HTML", "JSON", "SVG", "Audio", "Code", "DisplayObject", "FileLink", "IFrame", "Image", "Javascript"),
    *("Latex", "Markdown", "Math", "Pretty", "Video", "YouTubeVideo"),
]


def _tag(name: str, **attributes: object) -> str:
    given = "".join(f' {key}="{escape(str(value))}"' for key, value in attributes.items() if value is not None)
    return f"<{name}{given}>" if name == "img" else f"<{name}{given}></{name}>"


class DisplayObject:
    """Content that is given directly, by a file's name or by an address."""

    mime_type = "text/plain"
    binary = False

    def __init__(self, data: Any = None, url: str | None = None, filename: Any = None, metadata: Any = None) -> None:
        if isinstance(data, os.PathLike) or (isinstance(data, str) and os.path.isfile(data)):
            data, filename = None, data
        elif self.binary and isinstance(data, str) and data.startswith(("http://", "https://")):
            data, url = None, data
        if filename is not None:
            data = Path(filename).read_bytes() if self.binary else Path(filename).read_text(encoding="utf-8")
        self.data, self.url, self.filename, self.metadata = data, url, filename, dict(metadata or {})

    def __repr__(self) -> str:
        return f"<IPython.core.display.{type(self).__name__} object>"

    def _content(self) -> Any:
        return self.data

    def _repr_mimebundle_(self, **_: object) -> tuple[Bundle, Bundle]:
        content = self._content()
        data = {} if content is None else {self.mime_type: content}
        return data, {self.mime_type: self.metadata} if self.metadata else {}


class Pretty(DisplayObject):
    pass


class HTML(DisplayObject):
    mime_type = "text/html"

    def _repr_html_(self) -> Any:
        return self.data


class Markdown(DisplayObject):
    mime_type = "text/markdown"


class Latex(DisplayObject):
    mime_type = "text/latex"


class Math(Latex):
    def _content(self) -> str:
        return f"$\\displaystyle {self.data.strip('$')}$"


class Javascript(DisplayObject):
    mime_type = "application/javascript"


class SVG(DisplayObject):
    mime_type = "image/svg+xml"

    def _content(self) -> Any:
        return self.data.decode() if isinstance(self.data, bytes) else self.data


class JSON(DisplayObject):
    mime_type = "application/json"

    def __init__(self, data: Any = None, *, expanded: bool = False, root: str = "root", **source: Any) -> None:
        super().__init__(data, **source)
        self.metadata.update(expanded=expanded, root=root)

    def _content(self) -> Any:
        return json.loads(self.data) if isinstance(self.data, str) else self.data


class Code(Markdown):
    def __init__(self, data: Any = None, *, language: str = "", **source: Any) -> None:
        super().__init__(data, **source)
        self.language = language

    def _content(self) -> str:
        return f"``````{self.language}\n{self.data}\n``````"


class _Media(DisplayObject):
    binary = True

    def __init__(self, data: Any = None, url: str | None = None, filename: Any = None, **options: Any) -> None:
        super().__init__(data, url, filename, options.get("metadata"))
        self.options = options
        self.size = {side: options[side] for side in ("width", "height") if options.get(side)}
        if isinstance(self.data, str):
            if "." in self.data:
                raise FileNotFoundError(f"No such file or directory: {self.data!r}")
            self.data = base64.b64decode(self.data)


class Image(_Media):
    def _repr_mimebundle_(self, **_: object) -> tuple[Bundle, Bundle]:
        if self.data is None:
            return {"text/html": _tag("img", src=self.url, alt=self.options.get("alt"), **self.size)}, {}
        starts = {b"\xff\xd8": "image/jpeg", b"GI": "image/gif", b"RI": "image/webp"}
        mime_type = starts.get(bytes(self.data[:2]), "image/png")
        about = {**self.metadata, **self.size}
        return {mime_type: self.data}, {mime_type: about} if about else {}


class Video(_Media):
    mime_type = "text/html"
    element, usual_type = "video", "video/mp4"

    def _content(self) -> str:
        if self.data is None:
            return _tag(self.element, controls="", src=self.url, **self.size)
        if not isinstance(self.data, bytes):
            raise TypeError("the embedded kernel plays a file or its bytes, and no array of samples")
        kind = self.options.get("mimetype") or mimetypes.guess_type(self.filename or "")[0] or self.usual_type
        source = f"data:{kind};base64,{base64.b64encode(self.data).decode()}"
        return _tag(self.element, controls="", src=source, **self.size)


class Audio(Video):
    element, usual_type = "audio", "audio/wav"


class IFrame(HTML):
    def __init__(self, src: str, width: object, height: object, extras: object = None, **parameters: object) -> None:
        source = f"{src}?{urlencode(parameters)}" if parameters else src
        super().__init__(_tag("iframe", src=source, width=width, height=height, frameborder=0))


class YouTubeVideo(IFrame):
    def __init__(self, id: str, width: int = 400, height: int = 300, **parameters: object) -> None:
        super().__init__(f"https://www.youtube.com/embed/{id}", width, height, **parameters)


class FileLink(HTML):
    def __init__(self, path: object) -> None:
        super().__init__(f'<a href="{escape(str(path))}" target="_blank">{escape(str(path))}</a>')
