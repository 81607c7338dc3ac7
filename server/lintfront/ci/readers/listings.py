"""The usual ways in which a script lists files for ruff, each as a `FILES` word."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from lintfront.ci.readers.commands import UNKNOWN, Command, expression_in, files_word
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.tools import globs

_GIT = Vocabulary(
    "`git ls-files -h` and `git diff -h`",
    read="--diff-filter= --name-only",
    harmless="-c --cached --deduplicate --exclude-standard --merge-base --no-color --relative -z",
)
_GREP = Vocabulary("`grep --help`, 3.8", read="-E -P -v", harmless="-z")


def listing(command: Command, piped: str) -> str | None:
    """What the command prints, if that is a list of files. A list of changed files may hold any file."""
    words = command.words
    if words[:2] == ("git", "ls-files") or (words[:2] == ("git", "diff") and "--name-only" in words):
        options = _GIT.split(words[2:], anywhere=True)
        kinds = options.last("--diff-filter") or "M"
        # A list without the modified files never has an old one.
        has_modified = "M" in kinds if kinds.isupper() else "m" not in kinds
        paths = [word for word in options.before_dashes if words[1] == "ls-files" or "*" in word or command.has(word)]
        is_known = has_modified and _GIT.names.issuperset(options.values)
        return _pathspecs(paths + options.after_dashes) if is_known else None
    if command.program == "find":
        return _found(command)
    if (listed := expression_in(piped)) is None:
        return None
    if command.program in ("sort", "uniq", "tr", "xargs") and all(word[:1] in "-\\ " for word in command.arguments):
        return piped
    options = _GREP.split(command.arguments)
    if command.program in ("grep", "egrep") and len(options.rest) == 1 and _GREP.names.issuperset(options.values):
        flags, pattern = "".join(options.values), options.rest[0]
        if command.program == "grep" and not {"E", "P"} & set(flags):
            # In grep's basic syntax these are operators only after a backslash.
            pattern = re.sub(r"(\\?)([|(){}+?])", lambda match: match[2] if match[1] else f"\\{match[2]}", pattern)
        return files_word(f"{listed}(?{'!' if 'v' in flags else '='}.*(?:{pattern}))")
    return None


def selection(wanted: Iterable[str], unwanted: Iterable[str]) -> str:
    """The files that match one of the wanted expressions, if there are any, and none of the unwanted."""
    tests = {"=": "|".join(wanted), "!": "|".join(unwanted)}
    return files_word("".join(f"(?{sign}{expression})" for sign, expression in tests.items() if expression))


def covering(pattern: str, *, crosses_folders: bool = True) -> str:
    """Matches the names that the glob matches, and the names inside those."""
    name = pattern.removeprefix("./").rstrip("/")
    return ".*" if name in ("", ".") else globs.expression(name, crosses_folders=crosses_folders) + "(?:/|$)"


def _pathspecs(words: Sequence[str]) -> str | None:
    excluded = [match[1] for word in words if (match := re.match(r":(?:[!^]|\(exclude\)):?(.*)", word))]
    included = [word for word in words if not word.startswith(":")]
    if len(excluded) + len(included) < len(words):
        return None
    return selection(map(covering, included or ["."]), map(covering, excluded))


def _found(command: Command) -> str | None:
    """Only tests on names and paths. At least one is needed, or else folders would be listed too."""
    written = list(takewhile(lambda word: word[:1] not in "-!(", command.arguments))
    tests = list(command.arguments[len(written) :])
    folders = [posixpath.relpath(command.path(each).as_posix(), command.cwd.as_posix()) for each in written]
    if "-name" not in tests or UNKNOWN in "".join(command.words) or any(each.startswith("..") for each in folders):
        return None
    # A path is tested as it is printed, which is with the folder as it is written.
    prefixes = {
        each[: -len(folder)] if folder != "." else f"{each.rstrip('/')}/"
        for each, folder in zip(written, folders, strict=True)
    }
    expression = _either(tests, prefixes.pop() if prefixes else "./")
    if expression is None or tests or (prefixes and "-path" in command.words):
        return None
    return files_word(f"(?={'|'.join(map(covering, folders or ['.']))}){expression}")


def _either(tests: list[str], prefix: str) -> str | None:
    """Takes find's tests off the list, up to a closing bracket."""
    choices = [""]
    while tests and tests[0] != ")":
        if tests[0] in ("-o", "-or"):
            choices.append("")
            del tests[0]
        elif (test := _test(tests, prefix)) is None:
            return None
        else:
            choices[-1] += test
    return f"(?:{'|'.join(choices)})"


def _test(tests: list[str], prefix: str) -> str | None:
    match tests.pop(0), *tests[:1]:
        case "!" | "-not", _:
            inner = _test(tests, prefix)
            return inner and f"(?!{inner})"
        case "(", _:
            inner = _either(tests, prefix)
            del tests[:1]
            return inner
        case "-name", _:
            return f"(?=(?:.*/)?{globs.expression(tests.pop(0), crosses_folders=False)}$)"
        case "-path", pattern:
            del tests[0]
            if pattern.startswith("*"):
                return f"(?={globs.expression('*' + pattern if prefix and pattern[1:2] == '/' else pattern)}$)"
            return f"(?={globs.expression(pattern[len(prefix) :])}$)" if pattern.startswith(prefix) else "(?!)"
        case "-type", "f":
            del tests[0]
            return ""
        case "-print" | "-print0" | "-a" | "-and", *_:
            return ""
    return None
