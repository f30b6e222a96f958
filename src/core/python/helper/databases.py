"""Reads connections and cursors. A query leaves each as it was: databases.ts follows the rows it has yet to give."""

from __future__ import annotations

from typing import Any

from .look import UNKNOWN_SIZE, WRITES, Budget, Look
from .peek import attributes, inherited, is_instance, loaded


def note_handle(look: Look, is_stored: bool, *traits: str) -> None:
    look.doubt = WRITES
    look.size = UNKNOWN_SIZE
    look.external = is_stored
    look.traits = [*traits, "stored-database"] if is_stored else traits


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
    note_handle(look, bool(state[0][2]) if state else bool(earlier and earlier.external), "volatile")


def read_sqlite_cursor(look: Look, cursor: Any, *_: object) -> None:
    connection = loaded("sqlite3", "Cursor").connection.__get__(cursor)
    look.hold([connection])
    note_handle(look, any(row[2] for row in ask_sqlite(connection, "database_list")), "cursor", "volatile")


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


def engine_of(value: object) -> Any:
    """A session is bound to an engine or to a connection."""
    fields = attributes(value)
    inner = fields.get("bind", fields.get("engine"))
    return value if inner is None or inner is value else engine_of(inner)


def read_driver(look: Look, value: Any, *_: object) -> None:
    """Anything of SQLAlchemy's engines and sessions, or of a driver for a database on a server."""
    engine = engine_of(value)
    url = attributes(engine).get("url")
    is_in_memory = (
        is_instance(url, "sqlalchemy.engine.url", "URL")
        and url.drivername.startswith(("sqlite", "duckdb"))
        and url.database in (None, "", ":memory:")
    )
    if inherited(type(value), "fetchmany"):
        note_handle(look, True, "database-view", "cursor", "volatile")
    elif any(inherited(type(value), method) for method in ("connect", "cursor", "execute")):
        note_handle(look, not is_in_memory, "database")
    else:
        look.fixed = True
    if engine is not value:
        look.hold([engine])


def read_alchemy(look: Look, value: Any, *_: object) -> None:
    """The rest of SQLAlchemy is caches that queries fill, but for a schema's tables and the ways to an engine."""
    fields = attributes(value)
    look.fixed = not is_instance(value, "sqlalchemy", "MetaData")
    look.hold(
        [fields.get(name) for name in ("session", "session_factory", "kw")] if look.fixed else [*fields["tables"]]
    )
