"""For each line of input, a JSON list of sources, prints what each shows when IPython runs them from the top.

Each list runs in a fork of its own, which is as good as a restart and far quicker.
"""

import contextlib
import importlib
import io
import json
import os
import sys

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class PlainResults(DisplayHook):
    def write_output_prompt(self):
        pass

    def write_format_data(self, format_dict, md_dict=None):
        sys.stdout.write(format_dict["text/plain"])


def text_of(source):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()):
        result = shell.run_cell(source, store_history=True)
    error = result.error_before_exec or result.error_in_exec
    return printed.getvalue() + (f"!{type(error).__name__}" if error else "")


for module in sys.argv[1:]:
    importlib.import_module(module)
config = Config({"HistoryManager": {"enabled": False}})
shell = InteractiveShell.instance(config=config, displayhook_class=PlainResults)
shell.showtraceback = shell.showsyntaxerror = shell.showindentationerror = lambda *_, **__: None

for line in sys.stdin:
    if os.fork() == 0:
        os.write(1, (json.dumps([text_of(source) for source in json.loads(line)]) + "\n").encode())
        os._exit(0)
    os.wait()
