"""SQLite's connections and cursors."""

# /// sayso
# standard = "sqlite3"
# ///

from __future__ import annotations

import os
from typing import Any

from ..known import WHOLE
from ..look import Budget, Look
from ..native import note_handle
from ..peek import loaded


def ask_sqlite(connection: Any, *pragmas: str) -> list[Any]:
    """The rows of each. Nothing if it is closed, or is another thread's."""
    try:
        cursor = loaded("sqlite3", "Cursor")(connection)
        # The connection's own may be the user's code.
        cursor.row_factory = None
        return [cursor.execute("pragma " + pragma).fetchall() for pragma in pragmas]
    except loaded("sqlite3", "ProgrammingError"):
        return []


def files_of(connection: Any) -> list[str]:
    return [os.fsdecode(row[2]) for rows in ask_sqlite(connection, "database_list") for row in rows if row[2]]


def read_sqlite(look: Look, connection: Any, _: Budget, earlier: Look | None) -> None:
    """What changes its database shows in these counts."""
    native, files = loaded("sqlite3", "Connection"), files_of(connection)
    versions = [rows[0] for rows in ask_sqlite(connection, "main.schema_version", "temp.schema_version")]
    if versions:
        look.mix(
            (*versions, *files, native.total_changes.__get__(connection), native.in_transaction.__get__(connection))
        )
    note_handle(look, bool(files) if versions else bool(earlier and earlier.external), "volatile", paths=files)


def read_sqlite_cursor(look: Look, cursor: Any, *_: object) -> None:
    connection = loaded("sqlite3", "Cursor").connection.__get__(cursor)
    look.hold([connection])
    note_handle(look, bool(files_of(connection)), "cursor", "volatile")


WHOLE["sqlite3.Connection"] = read_sqlite
WHOLE["sqlite3.Cursor"] = read_sqlite_cursor
