"""The files whose findings a change can have altered. This only saves checking them all.

A changed definition is compared in both versions, as the analysis sees it. If it differs, so may each file that
depends on its module and mentions its name, and the definitions that do so there are compared in turn.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from lintfront.logcalls.loggers.names import is_test
from lintfront.migration.gate.interface import Interface
from lintfront.migration.gate.past import Past
from lintfront.semantics.dataflow.rebinding import Stores
from lintfront.semantics.project.import_graph import ImportGraph, imported_names
from lintfront.text import Span, changed_spans

_LEAST_BUDGET = 2_000_000
"""Characters to parse, or a tenth of the project if that is more. Beyond it, checking every file is quicker."""
_COST_OF_READING = 10
"""Of a definition, against that of parsing it."""
_MOST_SAMPLES = 5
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
        self._parsed: set[Path] = set()
        self._altered: set[str] = set()
        self._found: set[Path] = set()

    @cached_property
    def _graph(self) -> ImportGraph:
        return self._past.today.import_graph(self._texts)

    def follow(self) -> set[Path]:
        past, changed = self._past, self._past.code_paths
        if any(not past.relinked_folders.isdisjoint(path.parents) for path in self._texts.keys() - changed):
            raise _EverythingError
        relinked = {path for name in past.relinked_names for path in self._graph.naming(name)}
        self._require_no_new_library()
        self._spread(past.relinked_names, relinked)
        # The quickest first: once one change reaches every file, the others need no comparing.
        for path in sorted(self._afforded(changed), key=lambda each: (self._size(each), each)):
            self._altered = set()
            self._spread(self._altered_names(path, set()), {path})
        remote = (path for path, text in self._texts.items() if changed and _may_depend_on_any_file(text))
        return self._found.union(relinked, remote)

    def _spread(self, fresh: set[str], origins: set[Path]) -> None:
        """From these names, which those files define, to their users, and on to the users of what those define."""
        audience = self._graph.dependents(origins) if fresh else set()
        while fresh:
            self._altered |= fresh
            users = self._afforded(self._passing_on(fresh, audience))
            fresh = {name for path in sorted(users) for name in self._altered_names(path, fresh)} - self._altered

    def _passing_on(self, names: set[str], audience: set[Path]) -> Iterator[Path]:
        for path in audience:
            if any(_mentions(self._texts.get(path, ""), names)):
                self._found.add(path)
                if not is_test(path) or self._graph.importers(path):
                    yield path

    def _require_no_new_library(self) -> None:
        """Whether the project uses a logging library at all decides how unknown loggers are read."""
        for old, new in map(self._versions, self._past.code_paths):
            packages = {name.partition(".")[0] for name in imported_names(old) ^ imported_names(new)}
            if any("log" in name and self._graph.naming(name) <= self._past.changes.paths for name in packages):
                raise _EverythingError

    def _versions(self, path: Path) -> tuple[str, str]:
        new = self._texts.get(path, "")
        return self._past.text(path) if path in self._past.code_paths else new, new

    def _size(self, path: Path) -> int:
        return max(map(len, self._versions(path)))

    def _afforded(self, paths: Iterable[Path]) -> Iterator[Path]:
        """Raises as soon as parsing them would take too long."""
        for path in paths:
            self._spend(0 if path in self._parsed else self._size(path))
            self._parsed.add(path)
            yield path

    def _spend(self, characters: int) -> None:
        self._budget -= characters
        if self._budget < 0:
            raise _EverythingError

    def _altered_names(self, path: Path, used: set[str]) -> set[str]:
        """The names whose meaning differs, of those defined by edited code or by code that mentions the `used`."""
        texts = self._versions(path)
        before, after = (
            [*edits, *_mentions(text, used)] for text, edits in zip(texts, changed_spans(*texts), strict=True)
        )
        old, new = Interface(before, set()), Interface(after, self._altered)
        # Today's first, since the earlier version borrows its trees.
        self._past.today.read(path, new.read)
        self._past.analysis.read(path, old.read)
        self._spend(_COST_OF_READING * new.size)
        if old.affects_loggers or new.affects_loggers:
            raise _EverythingError
        # A constant's calls are checked only while nothing assigns to it, wherever that is.
        freed = (name for name in old.overrides - new.overrides if not self._is_still_overridden(name, path))
        sought = {*freed, *old.counted, *new.counted}
        self._found.update(each for each, text in self._texts.items() if any(piece in text for piece in sought))
        names = {name for name in old.names.keys() | new.names.keys() if old.names[name] != new.names[name]}
        self._found.update(base for base in old.bases | new.bases if any(_mentions(self._texts.get(base, ""), names)))
        return names

    def _is_still_overridden(self, name: str, path: Path) -> bool:
        """On all that this file assigned it on. Hundreds of tests set `return_value`, so the shortest will do."""
        others = [each for each, text in self._texts.items() if f".{name} = " in text]
        shortest = sorted(others, key=lambda each: len(self._texts[each]))[:_MOST_SAMPLES]
        holders = self._past.analysis.read(path, read := Stores(name).summarize) or frozenset()
        return not holders.difference(*(self._past.today.read(each, read) or () for each in [path, *shortest]))


def _mentions(text: str, words: set[str]) -> Iterator[Span]:
    patterns = (rf"{re.escape(word)}\b(?<!\w{re.escape(word)})" for word in words if word in text)
    return (Span(*found.span()) for pattern in patterns for found in re.finditer(pattern, text))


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
