"""SQLite's connections and cursors."""

# /// sayso
# standard = "sqlite3"
# ///

from __future__ import annotations

from typing import Any

from ..known import WHOLE
from ..look import Budget, Look
from ..native import note_handle
from ..peek import loaded


def ask_sqlite(connection: Any, *pragmas: str) -> list[Any]:
    """Nothing if it is closed, or is another thread's."""
    try:
        cursor = loaded("sqlite3", "Cursor")(connection)
        return [cursor.execute("pragma " + pragma).fetchall()[0] for pragma in pragmas]
    except loaded("sqlite3", "ProgrammingError"):
        return []


def read_sqlite(look: Look, connection: Any, _: Budget, earlier: Look | None) -> None:
    """What changes its database shows in these counts."""
    native = loaded("sqlite3", "Connection")
    state = ask_sqlite(connection, "database_list", "main.schema_version", "temp.schema_version")
    if state:
        look.mix((*state[1:], native.total_changes.__get__(connection), native.in_transaction.__get__(connection)))
    note_handle(
        look,
        bool(state[0][2]) if state else bool(earlier and earlier.external),
        "volatile",
        paths=[row[2] for row in state[:1]],
    )


def read_sqlite_cursor(look: Look, cursor: Any, *_: object) -> None:
    connection = loaded("sqlite3", "Cursor").connection.__get__(cursor)
    look.hold([connection])
    note_handle(look, any(row[2] for row in ask_sqlite(connection, "database_list")), "cursor", "volatile")


WHOLE["sqlite3.Connection"] = read_sqlite
WHOLE["sqlite3.Cursor"] = read_sqlite_cursor
