"""The usual ways in which a script lists files for ruff, each as a `FILES` word."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lintfront.ci.readers.commands import FILES, UNKNOWN, Command, Options
from lintfront.tools import globs

_GIT_VALUED = ("--diff-filter", "--exclude", "-x")


def listing(command: Command, piped: str) -> str | None:
    """What the command prints, if that is a list of files. A list of changed files may hold any file."""
    words = command.words
    if words[:2] == ("git", "ls-files"):
        return _pathspecs([word for word in Options.of(words[2:], _GIT_VALUED, anywhere=True).rest if word != "--"])
    if words[:2] == ("git", "diff") and "--name-only" in words:
        return _pathspecs(words[words.index("--") + 1 :] if "--" in words else ())
    if command.program == "find" and len(words) > 3:
        return _found(command.arguments)
    if not piped.startswith(FILES):
        return None
    if command.program in ("sort", "uniq", "tr", "xargs") and all(word[:1] in "-\\ " for word in command.arguments):
        return piped
    options = Options.of(command.arguments, ())
    if command.program in ("grep", "egrep") and len(options.rest) == 1:
        flags, pattern = "".join(options.values), options.rest[0]
        if command.program == "grep" and not {"E", "P"} & set(flags):
            # In grep's basic syntax these are operators only after a backslash.
            pattern = re.sub(r"(\\?)([|(){}+?])", lambda match: match[2] if match[1] else f"\\{match[2]}", pattern)
        return _word(f"{piped[1:]}(?{'!' if 'v' in flags else '='}.*(?:{pattern}))")
    return None


def _pathspecs(words: Sequence[str]) -> str | None:
    excluded = [match[1] for word in words if (match := re.match(r":(?:[!^]|\(exclude\)):?(.*)", word))]
    included = [word for word in words if not word.startswith(":")]
    if len(excluded) + len(included) < len(words):
        return None
    return _word(f"(?={_any_of(included or ['.'])})" + (f"(?!{_any_of(excluded)})" if excluded else ""))


def _found(words: Sequence[str]) -> str | None:
    """Only `find FOLDERS -name PATTERN`."""
    options = Options.of(words, ("-name", "-type"), anywhere=True)
    if set(options.values) - {"-name", "-type", "-print", "-print0"} or len(options.all("-name")) != 1:
        return None
    name = globs.expression(options.all("-name")[0], crosses_folders=False)
    return _word(f"(?={_any_of(options.rest)})(?=(?:.*/)?{name}$)")


def _any_of(patterns: Sequence[str]) -> str:
    """Matches the names that these match, and the names inside those."""
    names = (pattern.removeprefix("./").rstrip("/") for pattern in patterns)
    return "(?:{})(?:/|$)".format("|".join(".*" if name in ("", ".") else globs.expression(name) for name in names))


def _word(expression: str) -> str | None:
    # With a space in it, the shell would split the word.
    return None if UNKNOWN in expression else FILES + re.sub(r"\\? ", r"\\x20", expression)
