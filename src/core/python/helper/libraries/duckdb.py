"""DuckDB's connections and relations."""

# /// sayso
# packages = "duckdb"
# ///

from __future__ import annotations

from typing import Any

from ..known import WHOLE
from ..look import Budget, Look
from ..native import note_handle
from ..peek import loaded


def read_duckdb(look: Look, connection: Any, _: Budget, earlier: Look | None) -> None:
    try:
        # On the user's own connection, this would replace the result that it holds.
        with connection.cursor() as own:
            is_stored = any(path for (path,) in own.execute("select path from duckdb_databases()").fetchall())
    except loaded("duckdb", "ConnectionException"):
        look.mix("closed")
        is_stored = bool(earlier and earlier.external)
    note_handle(look, is_stored, "database", "cursor")


def read_relation(look: Look, *_: object) -> None:
    note_handle(look, False, "database-view", "cursor")


for module in ("duckdb", "duckdb.duckdb", "_duckdb", "duckdb._relation"):
    WHOLE[f"{module}.DuckDBPyConnection"] = read_duckdb
    WHOLE[f"{module}.DuckDBPyRelation"] = read_relation
