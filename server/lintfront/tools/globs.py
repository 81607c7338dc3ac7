"""Globs in ruff's dialect, where `*` also crosses folders.

Ruff itself says whether it skips a path. These serve our own settings, and name the entry behind ruff's answer.
"""

from __future__ import annotations

import os
import re
from functools import lru_cache
from pathlib import Path

_TOKEN = re.compile(r"(?:^|(?<=/))\*\*/|\*+|\[[!^]?\]?[^\]]*\]|\\.|.", re.DOTALL)


def matches(pattern: str, base: Path, path: Path) -> bool:
    """Does the pattern, written in a config in the folder `base`, match the path or its last name?"""
    anchored, bare = _compile(pattern, base)
    return bool(anchored.fullmatch(path.as_posix()) or bare.fullmatch(path.name))


def covers(pattern: str, base: Path, path: Path) -> bool:
    """Does it match the path, or a folder between `base` and the path?"""
    return any(matches(pattern, base, step) for step in steps(base, path))


def steps(base: Path, path: Path) -> list[Path]:
    """The path and its folders below `base`, innermost first."""
    return [path, *path.parents][: max(1, len(path.parts) - len(base.parts))]


def escape(text: str) -> str:
    return re.sub(r"[*?\[\]{}]", r"[\g<0>]", text)


def anchor(pattern: str, base: Path) -> str:
    return Path(os.path.normpath(Path(escape(str(base)), pattern))).as_posix()


@lru_cache(maxsize=4096)
def _compile(pattern: str, base: Path) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return _regex(anchor(pattern, base)), _regex(pattern)


def _regex(pattern: str) -> re.Pattern[str]:
    pieces, depth = [], 0
    for token in _TOKEN.findall(pattern):
        if token == "**/":
            pieces.append("(?:.*/)?")
        elif token[0] == "*" or token == "?":
            pieces.append("." if token == "?" else ".*")
        elif token[0] == "[" and len(token) > 2:
            negated = token[1] in "!^"
            members = re.escape(token[1 + negated : -1]).replace(r"\-", "-")
            pieces.append(f"[{'^' * negated}{members}]")
        elif token == "{" or (depth and token in ",}"):
            depth += {"{": 1, ",": 0, "}": -1}[token]
            pieces.append({"{": "(?:", ",": "|", "}": ")"}[token])
        else:
            pieces.append(re.escape(token[-1]))
    try:
        return re.compile("".join(pieces), re.DOTALL)
    except re.error:  # An unclosed brace or a backward range can only be meant literally.
        return re.compile(re.escape(pattern))
