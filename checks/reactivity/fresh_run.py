"""Reads a JSON list of sources, runs them from the top with nbclient, and prints each cell's outputs as JSON.

The argument is the most seconds that a cell may take. Past it, or if the kernel dies, this prints null.
"""

import json
import sys

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

if sys.platform == "linux":
    import resource

    # An edit can turn `list(g)` into an endless loop.
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))

notebook = new_notebook(cells=[new_code_cell(source) for source in json.load(sys.stdin)])
client = NotebookClient(notebook, timeout=int(sys.argv[1]), allow_errors=True, shutdown_kernel="immediate")
try:
    client.execute()
    print(json.dumps([cell.outputs for cell in notebook.cells]))
except (CellTimeoutError, DeadKernelError):
    print("null")
