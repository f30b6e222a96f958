"""A Jupyter kernel for Pyodide, around IPython. ipykernel can't serve, since it needs sockets and threads."""

import sys
from types import ModuleType

# IPython always imports its shell for terminals, which needs two more packages and is a quarter of the time.
_embed = sys.modules["IPython.terminal.embed"] = ModuleType("IPython.terminal.embed")
vars(_embed).update(embed=None)
