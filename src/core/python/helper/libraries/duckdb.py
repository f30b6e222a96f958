"""DuckDB's connections and relations, the tables of its default connection, and what its queries read."""

# /// sayso
# packages = "duckdb"
#
# [settings."DuckDB's tables"]
# affects = [{ using = "duckdb" }]
# set-by.paths = '^duckdb\.(register|unregister|append|create_function)$'
# ///

from __future__ import annotations

import os
import re
import sys
from typing import Any

from ..access import Access, text_of, texts_among
from ..hooks import before_calls, unfollowed
from ..known import SETTINGS, WHEN_IMPORTED, WHOLE
from ..listening import noting
from ..look import Budget, Look
from ..native import note_handle
from ..peek import loaded
from ..settings import Options, Setting
from ..sql import attached_in, copied_to, only_reads, paths_in, reads_rows, tables_in

QUERIES = "sql query execute executemany from_query"
READERS = "read_csv read_json read_parquet from_csv_auto from_parquet table"
CHANGERS = "register unregister append create_function"


def read_duckdb(look: Look, connection: Any, _: Budget, earlier: Look | None) -> None:
    try:
        # On the user's own connection, this would replace the result that it holds.
        with connection.cursor() as own:
            rows = unfollowed(type(own).execute)(own, "select path from duckdb_databases()").fetchall()
        paths = [path for (path,) in rows if path]
        is_stored = bool(paths)
    except loaded("duckdb", "ConnectionException"):
        look.mix("closed")
        paths, is_stored = [], bool(earlier and earlier.external)
    note_handle(look, is_stored, "database", "cursor", paths=map(os.path.abspath, paths))


def read_relation(look: Look, *_: object) -> None:
    note_handle(look, False, "database-view", "cursor")


class DefaultConnection(Setting):
    """Its state is a connection, and how often that has been written to. So only each one's last can be put back."""

    is_keepable = False

    def __init__(self) -> None:
        super().__init__("duckdb", self.read_state, self.put_state, lambda _: {"state": None})
        self.is_in_use = self.has_named_memory = False
        self.state: tuple[Any, int] | None = None
        #: By a connection's id.
        self.writes: dict[int, int] = {}

    def note_write(self) -> None:
        connection = sys.modules["duckdb"].default_connection
        connection = connection() if callable(connection) else connection
        self.writes[id(connection)] = self.writes.get(id(connection), 0) + 1
        self.state = connection, self.writes[id(connection)]

    def read_state(self, _: object) -> Options:
        return {"state": self.state}

    def put_state(self, duckdb: Any, changes: Options) -> None:
        state = changes["state"]
        duckdb.set_default_connection(state[0] if state else unfollowed(duckdb.connect)())
        self.state = state

    def is_spoiled(self, snapshot: Options) -> bool:
        state = snapshot.get("state")
        return state is not None and self.writes[id(state[0])] != state[1]


DEFAULT = SETTINGS["DuckDB's tables"] = DefaultConnection()


def note_written(access: Access, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    access.may_write(arguments[1] if len(arguments) > 1 else keywords.get("file_name"))
    access.mentions(texts_among([*arguments, *keywords.values()]))


def note_read(access: Access, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    access.has_queried = True
    access.mentions(texts_among([*arguments, *keywords.values()]), only_read=True)


def note_query(access: Access, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
    """Says whether it may write."""
    text = next((each for each in (*arguments, keywords.get("query")) if type(each) is str), "")
    access.names.update(tables_in(text))
    access.effects.update(["network"] * ("://" in text))
    access.has_queried = access.has_queried or reads_rows(text)
    for path in attached_in(text):
        access.connects_database(path)
    for path in copied_to(text):
        access.may_write(path)
    parameters = [value for value in (*arguments, *keywords.values()) if value is not text]
    # A parameter is a path only where a function reads from it. Otherwise it is data.
    given = texts_among(parameters) if re.search(r"\b(read_\w+|glob|\w+_scan)\s*\(", text, re.I) else ()
    access.mentions([*paths_in(text), *given], only_read=not re.search(r"\b(copy|export)\b", text, re.I))
    return not only_reads(text)


def note_default_query(access: Access, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    DEFAULT.is_in_use = DEFAULT.is_in_use or "connection" not in keywords
    if note_query(access, arguments, keywords) and "connection" not in keywords:
        DEFAULT.note_write()


def note_relation_write(*_: object) -> None:
    """A relation doesn't say which connection it is on."""
    if DEFAULT.is_in_use:
        DEFAULT.note_write()


def note_default_read(access: Access, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    DEFAULT.is_in_use = True
    note_read(access, arguments, keywords)


def note_connection(access: Access, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    database = arguments[0] if arguments else keywords.get("database")
    access.connects_database(database)
    DEFAULT.has_named_memory = DEFAULT.has_named_memory or bool(re.match(":memory:.", text_of(database) or ""))


def note_own_query(access: Access, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    # Any connection may be to a database in memory that others find by its name.
    if note_query(access, arguments, keywords) and DEFAULT.has_named_memory:
        access.changed_modules.add("duckdb")


def follow(duckdb: Any) -> None:
    before_calls(duckdb, "connect", noting(note_connection))
    before_calls(duckdb, QUERIES, noting(note_default_query), in_callers_scope=True)
    before_calls(duckdb, READERS + " from_df from_arrow", noting(note_default_read), in_callers_scope=True)
    before_calls(duckdb, CHANGERS, noting(lambda *_: DEFAULT.note_write()))
    before_calls(duckdb.DuckDBPyConnection, QUERIES, noting(note_own_query), in_callers_scope=True)
    before_calls(duckdb.DuckDBPyConnection, READERS, noting(note_read), in_callers_scope=True)
    relation = duckdb.DuckDBPyRelation
    before_calls(relation, "to_csv to_parquet write_csv write_parquet", noting(note_written), in_callers_scope=True)
    changers = "create create_view to_table to_view insert insert_into update"
    before_calls(relation, changers, noting(note_relation_write), in_callers_scope=True)


WHEN_IMPORTED["duckdb"] = follow
for module in ("duckdb", "duckdb.duckdb", "_duckdb", "duckdb._relation"):
    WHOLE[f"{module}.DuckDBPyConnection"] = read_duckdb
    WHOLE[f"{module}.DuckDBPyRelation"] = read_relation
