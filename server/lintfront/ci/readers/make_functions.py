"""Make's functions on text and on names of files."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from lintfront.ci.readers.commands import UNKNOWN


def applied(function: str, arguments: Sequence[str], cwd: Path) -> str:
    """To arguments that are expanded already. A command or a glob in the last is still waiting for the shell."""
    if re.search(rf"{UNKNOWN}|\$\(|\*", arguments[-1]):
        return UNKNOWN
    words = arguments[-1].split()
    match function, *arguments[:-1]:
        case "subst", old, new:
            return arguments[-1].replace(old, new) if old else arguments[-1] + new
        case "findstring", part if UNKNOWN not in part:
            return part if part in arguments[-1] else ""
        case "patsubst", pattern, new:
            words = [_substituted(word, pattern.strip(), new.strip()) for word in words]
        case "filter" | "filter-out", patterns if UNKNOWN not in patterns:
            matching = {word for word in words for each in patterns.split() if stem(each, word) is not None}
            words = [word for word in words if (word in matching) == (function == "filter")]
        case "addprefix", prefix:
            words = [prefix.strip() + word for word in words]
        case "addsuffix", suffix:
            words = [word + suffix.strip() for word in words]
        case ("sort",):
            words = sorted(set(words))
        case ("firstword" | "lastword",):
            words = words[:1] if function == "firstword" else words[-1:]
        case ("dir",):
            words = [f"{posixpath.dirname(word) or '.'}/" for word in words]
        case ("notdir",):
            words = list(map(posixpath.basename, words))
        case ("abspath" | "realpath",):
            words = [Path(os.path.normpath(cwd / word)).as_posix() for word in words]
        case _:
            return UNKNOWN
    return " ".join(words)


def stem(pattern: str, word: str) -> str | None:
    """What the pattern's `%` stands for. None if it doesn't match."""
    before, percent, after = pattern.partition("%")
    if not percent:
        return "" if word == pattern else None
    rest = word.removeprefix(before)
    return rest.removesuffix(after) if word.startswith(before) and rest.endswith(after) else None


def split_arguments(text: str) -> list[str]:
    """At the commas that are outside brackets."""
    arguments, depth = [""], 0
    for character in text:
        depth += (character in "({") - (character in ")}")
        if character == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += character
    return arguments


def _substituted(word: str, pattern: str, new: str) -> str:
    found = stem(pattern, word)
    return word if found is None else new.replace("%", found, 1)
