"""The files whose findings a change can have altered. This only saves checking them all.

A changed definition is compared in both versions, as the analysis sees it. If it differs, so may each file that
depends on its module and mentions its name, and the definitions that do so there are compared in turn.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from lintfront.logcalls.loggers.names import is_test
from lintfront.migration.gate.interface import Interface, interface
from lintfront.migration.gate.past import Past
from lintfront.semantics.project.import_graph import ImportGraph, imported_names
from lintfront.text import Span, changed_spans

_LEAST_BUDGET = 2_000_000
"""Characters to parse, or a tenth of the project if that is more. Beyond it, checking every file is quicker."""
_COST_OF_READING = 10
"""Of a definition, against that of parsing it."""
_SETS_FORMAT = ("logging.Formatter(", " Formatter(", "(Formatter(", "basicConfig(", "dictConfig(")
_LOGS_EXCEPTION = (re.compile(r"exception(?:(?<=\.exception)\(|=True)"), re.compile(r"exc_info *= *(?:True|1)"))


class _EverythingError(Exception):
    """No file can be ruled out."""


def reached(past: Past, files: Sequence[Path]) -> set[Path]:
    """`files` are all of the project's."""
    try:
        others = _Reach(past, files).follow() if past.code_paths or past.relinked_names else set()
    except _EverythingError:
        others = set(files)
    return others.union(past.changes.origins)


class _Reach:
    def __init__(self, past: Past, files: Sequence[Path]) -> None:
        self._past, self._texts = past, past.today.texts(files)
        self._budget = max(_LEAST_BUDGET, sum(map(len, self._texts.values())) // 10)
        self._sizes: dict[Path, int] = {}
        self._read = 0
        self._altered: set[str] = set()
        self._found: set[Path] = set()

    @cached_property
    def _graph(self) -> ImportGraph:
        return self._past.today.import_graph(self._texts)

    def follow(self) -> set[Path]:
        past, changed = self._past, set(self._past.code_paths)
        if any(not past.relinked_folders.isdisjoint(path.parents) for path in self._texts.keys() - changed):
            raise _EverythingError
        relinked = {path for name in past.relinked_names for path in self._graph.naming(name)}
        fresh = past.relinked_names.union(*map(self._edited_names, changed))
        audience = self._graph.dependents(changed | relinked) if fresh else set()
        while fresh:
            self._altered |= fresh
            users = {path: spans for path in audience if (spans := _mentions(self._texts.get(path, ""), fresh))}
            self._found.update(users)
            fresh = set().union(*(self._names_using(path, fresh) for path in users)) - self._altered
        remote = (path for path, text in self._texts.items() if changed and _may_depend_on_any_file(text))
        return self._found.union(relinked, remote)

    def _edited_names(self, path: Path) -> set[str]:
        old, new = self._past.text(path), self._texts.get(path, "")
        # Whether the project uses a logging library at all decides how unknown loggers are read.
        packages = {name.partition(".")[0] for name in imported_names(old) ^ imported_names(new)}
        if any("log" in name and self._graph.naming(name) <= self._past.changes.paths for name in packages):
            raise _EverythingError
        return self._altered_names(path, *changed_spans(old, new))

    def _names_using(self, path: Path, names: set[str]) -> set[str]:
        if is_test(path) and not self._graph.importers(path):
            return set()
        new = self._texts[path]
        old = self._past.text(path) if path in self._past.changes.paths else new
        return self._altered_names(path, _mentions(old, names), _mentions(new, names))

    def _altered_names(self, path: Path, old_spans: list[Span], new_spans: list[Span]) -> set[str]:
        self._sizes[path] = len(self._texts.get(path) or self._past.text(path))
        if self._read + sum(self._sizes.values()) > self._budget:
            raise _EverythingError
        old = self._past.analysis.read(path, partial(interface, old_spans, set())) or Interface()
        new = self._past.today.read(path, partial(interface, new_spans, self._altered)) or Interface()
        self._read += _COST_OF_READING * new.size
        if old.affects_loggers or new.affects_loggers:
            raise _EverythingError
        # A constant's calls are checked only while nothing assigns to it, wherever that is.
        sought = (old.overrides - new.overrides) | old.counted | new.counted
        self._found.update(each for each, text in self._texts.items() if any(piece in text for piece in sought))
        names = {name for name in old.names.keys() | new.names.keys() if old.names[name] != new.names[name]}
        self._found.update(base for base in old.bases | new.bases if _mentions(self._texts.get(base, ""), names))
        return names


def _mentions(text: str, words: set[str]) -> list[Span]:
    patterns = (rf"{re.escape(word)}\b(?<!\w{re.escape(word)})" for word in words if word in text)
    return [Span(*found.span()) for pattern in patterns for found in re.finditer(pattern, text)]


def _may_depend_on_any_file(text: str) -> bool:
    """Any code may supply the fields of a record's format, or call a function that logs an exception unprompted."""
    if any(each in text for each in _SETS_FORMAT) or ("loguru" in text and ".add(" in text):
        return True
    return not all(_is_in_handler(text, found.start()) for each in _LOGS_EXCEPTION for found in each.finditer(text))


def _is_in_handler(text: str, offset: int) -> bool:
    """By the indentation of the lines above."""
    depth = offset
    for line in reversed(text[max(0, offset - 5_000) : offset].splitlines()[1:]):
        if (code := line.lstrip()) and len(line) - len(code) < depth:
            if code.startswith(("except ", "except:", "finally:")):
                return True
            depth = len(line) - len(code)
    return False
