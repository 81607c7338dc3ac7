"""The project as it was in an earlier revision, and how today's differs."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.grouping import grouped
from lintfront.linting.analysis import Analysis
from lintfront.migration.gate.comparison import Occurrence
from lintfront.migration.gate.statements import Parser, Statements, normalized
from lintfront.semantics.project.import_graph import imported_words, module_name
from lintfront.semantics.source.limits import PastLimitError
from lintfront.text import Source, Span
from lintfront.tools.revision import Changes, Revision

Find = Callable[[Analysis, Source, tuple[Span, ...]], Sequence[Finding]]
"""Checks an old text, within the project as it was. Given any spans, it may keep to those."""

_CODE_SUFFIXES = (".py", ".pyi", ".pyw", ".ipynb")
_MARKERS = ("__init__.py", "pyproject.toml", "setup.py", "setup.cfg")
_NO_FILE = Statements(Source(Path(), ""))


class Past:
    """The old text of the files that have changed, and the others as they are."""

    def __init__(self, revision: Revision, changes: Changes, analysis: Analysis, parser: Parser) -> None:
        self.changes, self.revision, self.today, self._parser = changes, revision, analysis, parser
        self.statements = cache(self._statements)
        self._normalized = cache(lambda path: normalized(self._changed[path].text))
        self._occurrences: dict[Hashable, list[Occurrence]] = {}

    def _statements(self, path: Path | None) -> Statements:
        """Empty if there was no such file."""
        source = self._changed.get(path) or self.revision.sources([path]).get(path) if path else None
        return Statements(source, self._parser) if source else _NO_FILE

    def statements_today(self, old_path: Path) -> Statements:
        """Of the file that it has become."""
        with suppress(LintfrontError):
            for path in (new for new, old in self.changes.origins.items() if old == old_path):
                return Statements(self.today.buffers.get(path) or Source.read(path))
        return _NO_FILE

    def occurrences(
        self, path: Path | None, find: Find, key: Hashable, only: tuple[Span, ...] = ()
    ) -> list[Occurrence]:
        if (path, key, only) not in self._occurrences:
            statements = self.statements(path)
            # If no other file differs, today's analysis will do, and has already read what this one imports.
            analysis = self.today if self.code_paths == {path} and not self.today.buffers else self.analysis
            findings: Sequence[Finding] = ()
            with suppress(PastLimitError):
                findings = find(analysis, statements.source, only) if statements.items else ()
            self._occurrences[path, key, only] = [Occurrence.of(finding, statements) for finding in findings]
        return self._occurrences[path, key, only]

    def files_holding(self, normalized: set[str], besides: Path | None) -> Iterator[Path]:
        """The changed files that may have had one of these pieces of code."""
        for path in self._changed if normalized else ():
            if path != besides and any(each in self._normalized(path) for each in normalized):
                yield path

    def text(self, path: Path) -> str:
        """Of a changed Python file. Empty if there was none."""
        return self._changed[path].text if path in self._changed else ""

    @cached_property
    def relinked_names(self) -> set[str]:
        """Of the modules and folders that have come or gone. An import of one may mean something else now."""
        folders = {folder for path in self._come_or_gone for folder in path.parents}
        names = {folder.name for folder in folders if (folder in self._samples) != folder.is_dir()}
        return names | {module_name(path) for path in self._come_or_gone if path.suffix in _CODE_SUFFIXES}

    @cached_property
    def relinked_folders(self) -> set[Path]:
        """Those that have become a package or the root of one, or ceased to be."""
        return {path.parent for path in self._come_or_gone if path.name in _MARKERS}

    def is_relinked(self, source: Source) -> bool:
        is_in_folder = not self.relinked_folders.isdisjoint(source.path.parents)
        return is_in_folder or not self.relinked_names.isdisjoint(imported_words(source.text))

    def was_executable(self, path: Path) -> bool:
        return self._files.get(path) == "100755"

    def has_new_mode(self, path: Path) -> bool:
        return path in self.changes.origins and self.was_executable(path) != os.access(path, os.X_OK)

    def layout_around(self, source: Source) -> list[Path]:
        """The files that it had as packages around it, or that its imports may have named."""
        words = imported_words(source.text).union(source.path.parts)
        return [path for word in words for path in self._files_by_name.get(word, ())]

    @cached_property
    def _come_or_gone(self) -> set[Path]:
        return self.changes.old_paths.symmetric_difference(self.changes.origins)

    @cached_property
    def _files(self) -> dict[Path, str]:
        return self.revision.repository.modes_at(self.revision.commit)

    @cached_property
    def _samples(self) -> dict[Path, Path]:
        """Each folder that it had, with any one file in it."""
        one_per_folder = {path.parent: path for path in self._files}.values()
        return {folder: path for path in one_per_folder for folder in path.parents}

    @cached_property
    def _files_by_name(self) -> dict[str, list[Path]]:
        """Each module, and each folder's sample, by the name that imports it."""
        modules = ((module_name(path), path) for path in self._files if path.suffix in _CODE_SUFFIXES)
        return grouped([*modules, *((folder.name, path) for folder, path in self._samples.items())])

    @cached_property
    def code_paths(self) -> set[Path]:
        return {path for path in self.changes.paths if path.suffix in _CODE_SUFFIXES}

    @cached_property
    def _changed(self) -> dict[Path, Source]:
        return self.revision.sources(sorted(path for path in self.changes.old_paths if path.suffix in _CODE_SUFFIXES))

    @cached_property
    def analysis(self) -> Analysis:
        return self.today.as_of({path: self._changed.get(path) for path in self.code_paths})
