"""Rewrites IPython's own syntax as Python, line for line."""

from __future__ import annotations

import io
import re
import textwrap
import tokenize

_COMMAND = re.compile(r"(?P<lead>\s*(?:[\w.,\s()\[\]]+?=\s*)?)(?P<mark>%(?=[a-zA-Z%])|!(?!=))(?P<rest>.*)", re.S)
_HELP = re.compile(r"(?P<lead>\s*)(?P<before>\?{0,2})\s*(?P<name>%{0,2}[\w.]+)(?P<after>\?{0,2})\s*")
_BARE_MAGIC = re.compile(r"(pip install \S.*|pwd|ls|cd [\w./~][^=\n]*)")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(?!\w*\?)[ \t]*([^\n]*)\n?(.*)", re.S)


def split_cell_magic(source: str) -> tuple[str, str, str] | None:
    """The name, the rest of the first line and the body."""
    match = _CELL_MAGIC.fullmatch(source)
    return (match[1], match[2].strip(), match[3]) if match else None


def _tokens(code: str) -> list[tokenize.TokenInfo] | None:
    try:
        return list(tokenize.generate_tokens(io.StringIO(code).readline))
    except (tokenize.TokenError, SyntaxError):
        return None


def ends_in_semicolon(code: str) -> bool:
    if ";" not in code:
        return False
    words = [token.string for token in _tokens(code) or [] if token.string.strip() and token.type != tokenize.COMMENT]
    return words[-1:] == [";"]


def _rewrite(line: str) -> str | None:
    asked = _HELP.fullmatch(line)
    if asked and (marks := asked["before"] or asked["after"]):
        magic = "pinfo2" if marks == "??" else "pinfo"
        return f"{asked['lead']}get_ipython().run_line_magic({magic!r}, {asked['name']!r})"
    command = _COMMAND.fullmatch(line)
    if not command:
        return None
    if command["mark"] == "!":
        return f"{command['lead']}get_ipython().system({command['rest']!r})"
    name, _, arguments = command["rest"].strip().partition(" ")
    call = f"get_ipython().run_line_magic({name!r}, {arguments.strip()!r})"
    return f"{command['lead']}{'await ' if name == 'pip' else ''}{call}"


def to_python(source: str, defined: dict[str, object]) -> str:
    code = textwrap.dedent(source) if source.lstrip("\n")[:1] in (" ", "\t") else source
    if _BARE_MAGIC.fullmatch(code.strip()) and code.split()[0] not in defined:
        code = "%" + code.strip()
    lines = code.split("\n")
    for index, line in enumerate(lines):
        # Inside a string or brackets the text before doesn't tokenize, and `%` means what it always does.
        if _rewrite(line) is None or _tokens("\n".join([*lines[:index], ""])) is None:
            continue
        following = index + 1
        while line.endswith("\\") and following < len(lines):
            line, lines[following] = line[:-1] + " " + lines[following], ""
            following += 1
        lines[index] = _rewrite(line) or line
    return "\n".join(lines)
