"""The magics that differ from IPython's, whose own start a process or wait for the event loop."""

from __future__ import annotations

import os
import re
import sys
from typing import Any

from IPython.core.magic import Magics, cell_magic, line_magic, magics_class
from IPython.core.magic_arguments import parse_argstring
from IPython.core.magics import ExecutionMagics
from IPython.utils.capture import capture_output

from . import packages

BACKEND = "module://matplotlib_inline.backend_inline"
_AWAITED = re.compile(r"^\s*(?=get_ipython\(\)\.run_(line_magic\('pip'|cell_magic\('capture'))")


@magics_class
class EmbeddedMagics(Magics):  # type: ignore[misc]
    @line_magic  # type: ignore[untyped-decorator]
    async def pip(self, line: str) -> None:
        """%pip install NAME…: install packages for as long as the kernel runs."""
        await packages.pip(line)

    @cell_magic  # type: ignore[untyped-decorator]
    async def capture(self, line: str, body: str) -> None:
        """%%capture [--no-stdout] [--no-stderr] [--no-display] [NAME]: hide the cell's output, and keep it in NAME."""
        options = parse_argstring(ExecutionMagics.capture, line)
        with capture_output(not options.no_stdout, not options.no_stderr, not options.no_display) as captured:
            await self.shell.run(body)
        if options.output:
            self.shell.user_ns[options.output] = captured

    @line_magic  # type: ignore[untyped-decorator]
    def ls(self, line: str) -> None:
        """%ls [FOLDER]: list a folder."""
        entries = os.scandir(os.path.expanduser(re.sub(r"^(-\w+\s*)+", "", line).strip("'\" ")) or ".")
        print(*sorted(entry.name + "/" * entry.is_dir() for entry in entries if entry.name[0] != "."), sep="\n")

    @line_magic  # type: ignore[untyped-decorator]
    def matplotlib(self, line: str) -> None:
        """%matplotlib inline: show figures in the notebook, as is the default."""
        if line.split("#")[0].strip() not in ("", "inline"):
            print(f"The embedded kernel has no {line} backend. Figures are shown inline.", file=sys.stderr)
        if "matplotlib" in sys.modules:
            self.shell.enable_matplotlib("inline")


def add_magics(shell: Any) -> None:
    # Or else `%reset` would complain that `ls` is taken.
    shell.alias_manager.default_aliases = []
    shell.register_magics(EmbeddedMagics)
    shell.input_transformers_post.append(lambda lines: [_AWAITED.sub(r"\g<0>await ", line) for line in lines])
    for name in shell.magics_manager.registry["ScriptMagics"].magics["cell"]:
        shell.register_magic_function(lambda line, body: shell.system(body), "cell", name)
