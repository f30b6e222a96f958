"""SQLAlchemy, and the drivers for databases on a server."""

# /// sayso
# packages = "sqlalchemy"
# ///

from __future__ import annotations

import os
from typing import Any

from ..known import BY_MODULE, REMAINING, WHOLE
from ..look import Look
from ..native import note_handle
from ..peek import attributes, inherited, is_instance


def engine_of(value: object) -> Any:
    """A session is bound to an engine or to a connection."""
    fields = attributes(value)
    inner = fields.get("bind", fields.get("engine"))
    return value if inner is None or inner is value else engine_of(inner)


def read_driver(look: Look, value: Any, *_: object) -> None:
    """Anything of SQLAlchemy's engines and sessions, or of a driver for a database on a server."""
    engine = engine_of(value)
    url = attributes(engine).get("url")
    is_file = is_instance(url, "sqlalchemy.engine.url", "URL") and url.drivername.startswith(("sqlite", "duckdb"))
    is_in_memory = is_file and url.database in (None, "", ":memory:")
    if inherited(type(value), "fetchmany"):
        note_handle(look, True, "database-view", "cursor", "volatile")
    elif any(inherited(type(value), method) for method in ("connect", "cursor", "execute")):
        note_handle(look, not is_in_memory, "database", paths=[os.path.abspath(url.database or "")] if is_file else [])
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


for module in ("psycopg", "psycopg2", "pymysql", "pyodbc", "mysql", "oracledb", "sqlalchemy.engine"):
    BY_MODULE[module] = read_driver
WHOLE["sqlalchemy.orm.session.Session"] = read_driver
REMAINING["sqlalchemy"] = read_alchemy
