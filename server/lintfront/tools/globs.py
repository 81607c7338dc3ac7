"""Globs in ruff's dialect, where `*` also crosses folders.

Ruff itself says whether it skips a path. These serve our own settings, and name the entry behind ruff's answer.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.grouping import grouped

_TOKEN = re.compile(r"(?:^|(?<=/))\*\*/|\*+|\[[!^]?\]?[^\]]*\]|\\.|.", re.DOTALL)
_SPECIAL = frozenset("*?[{\\")
_MOST_ALTERNATIVES = 4096


class PatternIndex:
    """Finds, among thousands of patterns, the few that can match a name."""

    def __init__(self, literals: Iterable[str]) -> None:
        """For each pattern, a text that every name that it matches contains. An empty one is always true."""
        self._numbers = grouped((literal, number) for number, literal in enumerate(literals))
        self._lengths = {len(literal) for literal in self._numbers}

    def candidates(self, name: str) -> list[int]:
        """The positions of the patterns whose text is in the name, in order."""
        parts = {name[start : start + length] for length in self._lengths for start in range(len(name) - length + 1)}
        return sorted(number for part in parts & self._numbers.keys() for number in self._numbers[part])


def matches(pattern: str, base: Path, path: Path) -> bool:
    """Does the pattern, written in a config in the folder `base`, match the path or its last name?"""
    if _SPECIAL.isdisjoint(pattern):
        # Long lists are mostly of plain names, which aren't worth compiling.
        return pattern == path.name or os.path.normpath(base / pattern) == str(path)
    anchored, bare = _compile(pattern, base)
    return bool(anchored.fullmatch(path.as_posix()) or bare.fullmatch(path.name))


def matches_key(pattern: str, base: Path, path: Path) -> bool:
    """For a key of `per-file-ignores`, where a leading `!` takes all the other files."""
    return matches(pattern.removeprefix("!"), base, path) != pattern.startswith("!")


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


def literal_in(pattern: str) -> str:
    """A text that is in every path that the pattern matches."""
    head = re.split(r"[\[{\\]", os.path.normpath(pattern).replace(os.sep, "/"))[0]
    return max((piece.strip("./") for piece in re.split(r"[*?]", head)), key=len)


def alternatives(pattern: str) -> list[str]:
    """With its braces written out: `a{b,c}` gives `ab` and `ac`."""
    # For each open brace: the texts before it, and its finished alternatives.
    outer: list[tuple[list[str], list[str]]] = []
    texts = [""]
    for token in _TOKEN.findall(pattern):
        if token == "{":
            outer.append((texts, []))
            texts = [""]
        elif outer and token == ",":
            outer[-1][1].extend(texts)
            texts = [""]
        elif outer and token == "}":
            heads, tails = outer.pop()
            if len(heads) * len(tails + texts) > _MOST_ALTERNATIVES:
                raise LintfrontError(f"the pattern {pattern[:60]!r} has too many alternatives")
            texts = [head + tail for head in heads for tail in tails + texts]
        else:
            texts = [text + token for text in texts]
    # An unclosed brace can only be meant literally.
    return [escape(pattern)] if outer else texts


def expression(pattern: str, *, crosses_folders: bool = True) -> str:
    """The regular expression for a whole name."""
    return "(?s:{})".format("|".join(_translate(each, crosses_folders) for each in alternatives(pattern)))


@lru_cache(maxsize=16384)
def _compile(pattern: str, base: Path) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return _regex(anchor(pattern, base)), _regex(pattern)


def _regex(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(expression(pattern))
    except re.error:  # A backward range can only be meant literally.
        return re.compile(re.escape(pattern))


def _translate(pattern: str, crosses_folders: bool) -> str:
    """Each piece but the first starts with a star, and has no other."""
    character, pieces = "." if crosses_folders else "[^/]", [""]
    for token in _TOKEN.findall(pattern):
        if token == "**/":
            pieces.append(".*?(?<![^/])")
        elif token[0] == "*":
            pieces.append(".*?" if token == "**" else f"{character}*?")
        elif token == "?":
            pieces[-1] += character
        elif token[0] == "[" and len(token) > 2:
            negated = token[1] in "!^"
            members = re.escape(token[1 + negated : -1]).replace(r"\-", "-")
            pieces[-1] += f"[{'^' * negated}{members}]"
        else:
            pieces[-1] += re.escape(token[-1])
    if crosses_folders:
        # The earliest place for a piece leaves the most for the next star, so there is never a need to go back.
        pieces[1:-1] = [f"(?>{piece})" for piece in pieces[1:-1]]
    return "".join(pieces)
