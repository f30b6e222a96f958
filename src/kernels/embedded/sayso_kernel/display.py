"""Sends what IPython shows to the notebook."""

from __future__ import annotations

import base64
import json
from typing import Any, Dict

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher

from . import host

Bundle = Dict[str, Any]


def _to_json(bundle: Bundle | None) -> Any:
    """Bytes become base64, arrays lists, and the numbers that JSON lacks null."""

    def convert(value: Any) -> Any:
        if isinstance(value, (bytes, bytearray, memoryview)):
            return base64.b64encode(value).decode()
        return value.tolist() if hasattr(value, "tolist") else str(value)

    return json.loads(json.dumps(bundle or {}, default=convert), parse_constant=lambda _: None)


class Publisher(DisplayPublisher):  # type: ignore[misc]
    def publish(
        self,
        data: Bundle,
        metadata: Bundle | None = None,
        *,
        transient: Bundle | None = None,
        update: bool = False,
        **_: object,
    ) -> None:
        kind = "update_display_data" if update else "display_data"
        host.publish(kind, data=_to_json(data), metadata=_to_json(metadata), transient=transient or {})

    def clear_output(self, wait: bool = False) -> None:
        host.publish("clear_output", wait=bool(wait))


class ResultHook(DisplayHook):  # type: ignore[misc]
    def write_output_prompt(self) -> None:
        """The notebook draws its own."""

    def write_format_data(self, data: Bundle, metadata: Bundle | None = None) -> None:
        shown = {"data": _to_json(data), "metadata": _to_json(metadata)}
        host.publish("execute_result", **shown, execution_count=self.prompt_count)
