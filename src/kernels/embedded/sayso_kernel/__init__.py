"""A Jupyter kernel for Pyodide that needs only the standard library."""
