"""The findings that a project had in an earlier revision. They are worked out again from git, and never stored."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.index.disk import Footprint
from lintfront.linting.analysis import Analysis
from lintfront.linting.comparison import UNMISTAKABLE, Rewrite, Sighting
from lintfront.linting.digest import Digest, gist
from lintfront.semantics.source.parsing import Module
from lintfront.text import Source
from lintfront.tools.git import Repository
from lintfront.tools.revision import Changes, Revision, moving_with

Find = Callable[[Analysis, Source], Sequence[Finding]]
"""Checks an old text, within the project as it was."""

_CODE_SUFFIXES = (".py", ".pyi", ".pyw", ".ipynb")


class Baseline:
    def __init__(
        self,
        name: str,
        repository: Repository | None,
        footprint: Footprint,
        analysis: Analysis,
        buffers: Mapping[Path, Source],
    ) -> None:
        """Git isn't run before the revision is needed."""
        self._name, self._repository, self._footprint = name, repository, footprint
        self._analysis, self._buffers = analysis, buffers
        self._past: Past | None = None
        self._asked_about: set[Path] = set()
        # In the editor each version is compared twice, for our findings and for ruff's.
        self._digest = lru_cache(maxsize=1)(lambda source: Digest(source, self._parse))
        self._last_parsed: Module | None = None

    @property
    def revision(self) -> Revision:
        if isinstance(self._located, str):
            raise LintfrontError(self._located)
        return self._located

    def past(self, path: Path | None = None) -> Past:
        """Other files may have been saved since a file in the editor was last compared, so git is asked again."""
        if self._past is None or (path in self._buffers and path not in self._asked_about):
            changes = self.revision.changes()
            if self._past is None or self._past.changes != changes:
                self._past = Past(self.revision, changes, self._analysis, self._buffers)
            self._asked_about.update(filter(None, [path]))
        return self._past

    def marked(self, source: Source, findings: Sequence[Finding], find: Find, key: Hashable) -> list[Finding]:
        """The findings, with the old ones as hints. `key` tells this `find` from others, whose results are kept."""
        if not findings:
            return []
        past = self.past(source.path)
        today = self._digest(source)
        sightings = [Sighting.of(finding, today) for finding in findings]
        origin = past.changes.origin(source.path)
        rewrite = Rewrite(past.digest(origin), today)
        # Checking the old text costs as much as checking today's.
        earlier = past.sightings(origin, find, key) if any(map(rewrite.may_explain, sightings)) else []
        new = rewrite.unexplained(earlier, sightings)
        added = (each for each in new if each.first in rewrite.added)
        moved = {each.marked if len(each.marked) >= UNMISTAKABLE else today.gists[each.first] for each in added}
        for path in past.files_holding(moved, besides=origin):
            if new:
                other = Rewrite(past.digest(path), self._digest_today(past.successors.get(path)))
                new = rewrite.without_arrivals(other, past.sightings(path, find, key), new)
        unexplained = set(new)
        return [each.finding if each in unexplained else as_old(each.finding) for each in sightings]

    @cached_property
    def _located(self) -> Revision | str:
        """Or why it can't be, so that git isn't asked again on every keystroke."""
        if self._repository is None:
            return f"the baseline {self._name} needs a git repository, and the project is not in one"
        try:
            self._footprint.watch(*moving_with(self._repository, self._name))
            return Revision.forked_from(self._repository, self._name)
        except LintfrontError as error:
            return str(error)

    def _parse(self, source: Source) -> Module:
        last = self._last_parsed
        self._last_parsed = module = Module(source, last if last and last.path == source.path else None)
        return module

    def _digest_today(self, path: Path | None) -> Digest:
        with suppress(LintfrontError):
            if path:
                return Digest(self._buffers.get(path) or Source.read(path))
        return _NO_FILE


class Past:
    """The project as it was: the old text of the files that have changed, and the others as they are."""

    def __init__(
        self, revision: Revision, changes: Changes, analysis: Analysis, buffers: Mapping[Path, Source]
    ) -> None:
        self.changes, self._revision, self._today, self._buffers = changes, revision, analysis, buffers
        self.successors = {old: new for new, old in changes.origins.items() if old}
        self._digests: dict[Path | None, Digest] = {None: _NO_FILE}
        self._gist = cache(lambda path: gist(self._changed[path].text))
        self._sightings: dict[Hashable, list[Sighting]] = {}

    def digest(self, path: Path | None) -> Digest:
        """Empty if there was no such file."""
        if path and path not in self._digests:
            source = self._changed.get(path) or self._revision.sources([path]).get(path)
            self._digests[path] = Digest(source) if source else _NO_FILE
        return self._digests[path]

    def sightings(self, path: Path | None, find: Find, key: Hashable) -> list[Sighting]:
        if (path, key) not in self._sightings:
            digest = self.digest(path)
            findings = find(self._analysis_for(digest.source.path), digest.source) if digest.statements else ()
            self._sightings[path, key] = [Sighting.of(finding, digest) for finding in findings]
        return self._sightings[path, key]

    def files_holding(self, gists: set[str], besides: Path | None) -> Iterator[Path]:
        """The changed files that may have had one of these pieces of code."""
        for path in self._changed if gists else ():
            if path != besides and any(each in self._gist(path) for each in gists):
                yield path

    def _analysis_for(self, path: Path) -> Analysis:
        """If no other file differs, today's will do, and has already read what this one imports."""
        return self._today if self._code_paths == [path] and not self._buffers else self._analysis

    @cached_property
    def _code_paths(self) -> list[Path]:
        return [path for path in self.changes.paths if path.suffix in _CODE_SUFFIXES]

    @cached_property
    def _changed(self) -> dict[Path, Source]:
        return self._revision.sources(sorted(path for path in self.changes.old_paths if path.suffix in _CODE_SUFFIXES))

    @cached_property
    def _analysis(self) -> Analysis:
        return self._today.as_of({path: self._changed.get(path) for path in self._code_paths})


def as_old(finding: Finding) -> Finding:
    return replace(finding, severity=Severity.HINT, is_old=True)


_NO_FILE = Digest(Source(Path(), ""))
