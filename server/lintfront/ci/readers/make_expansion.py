"""Make's expansion of variables, and its functions on text and on names of files."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from lintfront.ci.readers.commands import UNKNOWN, Command, bounded, pasted
from lintfront.ci.sites import Site

_MOST_NESTED = 20


class Expander:
    def __init__(self, command: Command) -> None:
        self._cwd, self._budget = command.cwd, command.budget
        self.doubted: dict[str, list[Site]] = {}
        """The variables that rest on conditions that can't be told."""
        self.met: list[Site] = []
        """Those conditions, for what was expanded since this was last emptied."""

    def expand(self, text: str, variables: Mapping[str, str], depth: int = _MOST_NESTED) -> str:
        pieces, text = list[str](), bounded(text)
        while "$" in text:
            before, _, text = text.partition("$")
            reference, text = _split_reference(text)
            pieces += [before, self._value(reference, variables, depth - 1) if depth else UNKNOWN]
        return bounded("".join([*pieces, text]))

    def _value(self, reference: str, variables: Mapping[str, str], depth: int) -> str:
        self._budget.spend()
        if reference == "$":
            return "$"
        if call := re.fullmatch(r"(?s)([a-z-]+)\s+(.*)", reference):
            return self._call(call[1], call[2], variables, depth)
        name, colon, change = self.expand(reference, variables, depth).partition(":")
        self.met += self.doubted.get(name, ())
        value = UNKNOWN if UNKNOWN in name else self.expand(variables.get(name, ""), variables, depth)
        if not colon:
            return value
        old, _, new = change.partition("=")
        return applied("patsubst", [old, new, value] if "%" in old else [f"%{old}", f"%{new}", value], self._cwd)

    def _call(self, function: str, text: str, variables: Mapping[str, str], depth: int) -> str:
        def expand(part: str, added: Mapping[str, str] | None = None) -> str:
            escaped = {name: value.replace("$", "$$") for name, value in (added or {}).items()}
            return self.expand(part, {**variables, **escaped} if escaped else variables, depth)

        match function, *split_arguments(text):
            # These are left to the shell, which does the same with `$(...)` and with a glob.
            case "shell", *_:
                return f"$({expand(text)})"
            case "wildcard" | "strip", *_:
                return expand(text)
            case "info" | "warning" | "error", *_:
                return ""
            case "if", condition, then, *otherwise:
                holds = is_true(condition, expand(condition))
                return UNKNOWN if holds is None else expand(then if holds else ",".join(otherwise))
            case "or", *choices:
                values = ((expand(each).strip(), each) for each in choices)
                value, written = next((each for each in values if each[0]), ("", ""))
                return UNKNOWN if is_true(written, value) is None else value
            case "foreach", name, listed, *body:
                items = expand(listed)
                words = [UNKNOWN] if "$(" in items else items.split()
                return " ".join(expand(",".join(body), {name.strip(): word}) for word in words)
            case "call", name, *arguments:
                given = {str(number): expand(each) for number, each in enumerate(arguments, 1)}
                return expand(variables.get(expand(name).strip(), ""), given)
        return applied(function, [expand(each) for each in split_arguments(text)], self._cwd)


def is_true(written: str, value: str) -> bool | None:
    """None where it takes the shell or the files of CI's machine to tell."""
    return None if "wildcard" in written or UNKNOWN in value or "$(" in value else bool(value.strip())


def _split_reference(text: str) -> tuple[str, str]:
    """Of what follows a `$`: the reference without its brackets, and the rest."""
    if not (closing := {"(": ")", "{": "}"}.get(text[:1])):
        return text[:1], text[1:]
    end = next(_outside_brackets(text, text[0], closing), None)
    return (text[1:end], text[end + 1 :]) if end else (text, "")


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
            stems = ((word, stem(pattern.strip(), word)) for word in words)
            words = [word if found is None else new.strip().replace("%", found, 1) for word, found in stems]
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
            words = [pasted(Path(os.path.normpath(cwd / word))) for word in words]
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
    commas = (at for at in _outside_brackets(text, "({", ")}") if text[at] == ",")
    return [text[start + 1 : end] for start, end in pairwise([-1, *commas, len(text)])]


def _outside_brackets(text: str, opening: str, closing: str) -> Iterator[int]:
    """The offsets of the characters after which no bracket is open."""
    return (
        at for at, depth in enumerate(accumulate((each in opening) - (each in closing) for each in text)) if not depth
    )
