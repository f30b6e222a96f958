"""Reads the text of a query, for one that is known only as it runs. analysis/sql.ts reads those in a cell's source."""

from __future__ import annotations

import re

COMMENTS_AND_TEXTS = re.compile(r"--.*|/\*[\s\S]*?\*/|'[^']*'")
READING = re.compile(
    r"[\s(]*($|(select|with|from|values|table|show|describe|summarize|explain|(un)?pivot|pragma|call|copy\b.*\bto)\b)",
    re.I | re.S,
)
WRITING_INSIDE = re.compile(r"\b(insert|nextval|delete\s+from|update\s+\S+\s+set)\b", re.I)
QUERY = re.compile(r"\bselect\b[\s\S]*\bfrom\b|^\s*from\s", re.I)
TABLES = re.compile(
    r"""\b(?:from|join|pivot|summarize|describe|copy)\s+((?:"?\w+"?(?:\s+(?:as\s+)?\w+)?\s*,\s*)*"?\w+)""", re.I
)
MAX_LENGTH = 100_000


def only_reads(text: str) -> bool:
    statements = COMMENTS_AND_TEXTS.sub(" ", text).split(";")
    return all(READING.match(each) and not WRITING_INSIDE.search(each) for each in statements)


def tables_in(text: str) -> set[str]:
    lists = TABLES.findall(COMMENTS_AND_TEXTS.sub(" ", text[:MAX_LENGTH]))
    return {item.split()[0].strip('"') for each in lists for item in each.split(",")}


def tables_if_query(value: object) -> set[str]:
    return tables_in(value) if type(value) is str and len(value) < 10_000 and QUERY.search(value) else set()


def attached_in(text: str) -> list[str]:
    return re.findall(r"\battach\s+(?:database\s+)?(?:if\s+not\s+exists\s+)?'([^']+)'", text[:MAX_LENGTH], re.I)


def copied_to(text: str) -> list[str]:
    found = re.findall(r"""\b(?:to|export\s+database)\s*['"]([^'"\n]+)['"]""", text[:MAX_LENGTH], re.I)
    return found if re.search(r"\b(copy|export)\b", text, re.I) else []


def reads_rows(text: str) -> bool:
    return QUERY.search(text[:MAX_LENGTH]) is not None or only_reads(text)


def paths_in(text: str) -> list[str]:
    """Its quoted texts, and names such as `data.csv`, which DuckDB takes for a file's."""
    found = re.findall(r"""'([^'\n]+)'|"([^"\n]+)"|\b(?:from|join)\s+(\w+\.\w+)""", text[:MAX_LENGTH], re.I)
    return [path for groups in found for path in groups if "." in path or "/" in path or "database" in text.lower()]
