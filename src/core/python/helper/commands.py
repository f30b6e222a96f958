"""Guesses from a shell command's words what it is about to do to files. What it did shows only afterwards."""

from __future__ import annotations

import os
import re
from glob import has_magic, iglob
from itertools import islice
from typing import Iterator

from .disk import is_folder, signature_of
from .file_changes import APPEND, LIKELY, MAX_PATHS, MOVE, OVERWRITE, REMOVE_ALL

WORDS = re.compile(r"""'([^'\n]+)'|"([^"\n]+)"|([^\s'"<>|;&=(),]+)""")
SIMPLE_COMMANDS = re.compile(r"""(?:'[^'\n]*'|"[^"\n]*"|[^;|&\n])+""")
REDIRECTS = re.compile(r"""(>>?|<)\s*('[^'\n]+'|"[^"\n]+"|[^\s'"<>]+)""")
EDITS_IN_PLACE = re.compile(r"\s*(tee|truncate|g(un)?zip|(sed|perl)\s.*-\w*i)")
OUTPUT_OPTIONS = ("-o", "-O", "--output", "--out")


def words_of(command: str) -> list[str]:
    return ["".join(groups) for groups in WORDS.findall(command[:20_000])]


def paths_for(word: str) -> list[str]:
    return list(islice(iglob(word), MAX_PATHS)) if has_magic(word) else [word]


def targets_of(command: str) -> Iterator[tuple[str, int]]:
    for simple in SIMPLE_COMMANDS.findall(command[:20_000]):
        for sign, word in REDIRECTS.findall(simple):
            if sign != "<":
                yield word.strip("'\""), APPEND if sign == ">>" else OVERWRITE
        program, *words = words_of(REDIRECTS.sub(" ", simple).lstrip(" !")) or [""]
        yield from ((word, OVERWRITE) for option, word in zip(words, words[1:]) if option in OUTPUT_OPTIONS)
        if program not in ("rm", "mv", "cp") and not EDITS_IN_PLACE.match(simple):
            continue
        paths = [path for word in words if not word.startswith("-") for path in paths_for(word)]
        if program in ("mv", "cp") and len(paths) > 1:
            *sources, target = paths
            yield from ((path, MOVE) for path in sources if program == "mv")
            inside = [os.path.join(target, os.path.basename(path.rstrip("/"))) for path in sources]
            yield from ((path, OVERWRITE) for path in (inside if is_folder(signature_of(target)) else [target]))
        else:
            yield from ((path, REMOVE_ALL if program == "rm" else LIKELY) for path in paths)
