"""IPython's own magics and settings."""

# /// sayso
# packages = "IPython"
# signs.everything = { words = "user_ns", magics = "run|pylab|store|reset|reset_selective|xdel|whos?|who_ls" }
# signs.anything = { words = "user_ns", magics = "run|pylab|store|reset|reset_selective|xdel" }
# signs.shows.imports = '^(IPython|ipywidgets)\b'
# signs.setup.magics = "(re)?load_ext|autoreload|aimport"
#
# [settings.precision]
# affects = [{ when = "showing text" }]
# set-by.magics = "precision"
# ///

from __future__ import annotations

from ..known import BY_MODULE, HOUSEKEEPERS, SETTINGS
from ..native import read_client
from ..peek import running_shell
from ..settings import attribute_setting

SETTINGS["precision"] = attribute_setting(
    "IPython", "float_precision", lambda _: running_shell().display_formatter.formatters["text/plain"]
)
KERNELS = ("ipykernel", "sayso_kernel", "zmq", "comm", "IPython.core.interactiveshell")
BY_MODULE.update(dict.fromkeys(KERNELS, read_client))
HOUSEKEEPERS.update(("IPython.core.completer", "IPython.core.ultratb", "IPython.core.history", "jedi", "debugpy"))
