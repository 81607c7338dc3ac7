"""The findings that a project had in an earlier revision. They are worked out again from git, and never stored."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.index.disk import Footprint
from lintfront.linting.analysis import Analysis
from lintfront.linting.linter import Linter
from lintfront.linting.results import merge
from lintfront.migration.gate.comparison import UNMISTAKABLE, Occurrence, Rewrite
from lintfront.migration.gate.past import Find, Past
from lintfront.migration.gate.statements import Statements
from lintfront.semantics.source.directives import blanked, file_directives
from lintfront.semantics.source.parsing import Module
from lintfront.text import Source
from lintfront.tools.git import Repository
from lintfront.tools.revision import Revision, moving_with
from lintfront.tools.ruff import RuffCommand


class Baseline:
    def __init__(
        self, name: str, repository: Repository | None, footprint: Footprint, decider: Decider, analysis: Analysis
    ) -> None:
        """Git isn't run before the revision is needed."""
        self._name, self._repository, self._footprint = name, repository, footprint
        self._decider, self._analysis = decider, analysis
        self._past: Past | None = None
        self._asked_about: set[Path] = set()
        # In the editor each version is compared twice, for our findings and for ruff's.
        self._statements = lru_cache(maxsize=1)(lambda source: Statements(source, self._parse))
        self._last_parsed: Module | None = None

    def past(self, path: Path | None = None) -> Past:
        """Other files may have been saved since a file in the editor was last compared, so git is asked again."""
        if isinstance(revision := self._located, str):
            raise LintfrontError(revision)
        if self._past is None or (path in self._analysis.buffers and path not in self._asked_about):
            changes = revision.changes()
            if self._past is None or self._past.changes != changes:
                self._past = Past(revision, changes, self._analysis, self._parse)
            self._asked_about.update(filter(None, [path]))
        return self._past

    def mark_own(self, linter: Linter, source: Source, findings: list[Finding]) -> list[Finding]:
        codes = linter.selection.codes_for(source.path)
        return self._marked(source, findings, lambda then, old, only: then.check(old, codes, only).findings, codes)

    def mark_ruffs(self, linter: Linter, source: Source, findings: list[Finding], plan: RuffPlan) -> list[Finding]:
        """Today's rules judge the old text too."""
        narrowed = linter.selection.narrow(plan)
        if (unmuted := _unmuted(source)).text != source.text:
            findings = linter.ruff(unmuted, plan)

        def earlier(analysis: Analysis, old: Source, _: object) -> list[Finding]:
            old = _unmuted(old)
            eager = Linter(analysis, linter.selection).eager_messages(old, narrowed)
            return merge(eager, self._ruffs_then(linter, narrowed.lint, old, unmuted))

        return self._marked(source, findings, earlier, (source.path, plan))

    def _ruffs_then(self, linter: Linter, commands: Sequence[RuffCommand], old: Source, new: Source) -> list[Finding]:
        """Which imports are the project's own, and which folders are packages, depends on the files that existed."""
        past = self.past()
        # Where a file has left a pending folder, the rules there say nothing about it.
        if old.path != new.path and self._decider.decide_one(old.path).lint_blockers:
            old = replace(old, path=new.path)
        elif old.path != new.path or past.is_relinked(old) or past.has_new_mode(old.path):
            with self._decider.mirror([new.path, old.path], past.layout_around(old)) as mirror:
                configs = self._decider.configs_affecting([new.path])
                mirror.write_configs(replace(x, path=past.changes.origin(x.path) or x.path) for x in configs)
                mirror.write([old])
                mirror.place(old.path).chmod(0o700 if past.was_executable(old.path) else 0o600)
                return [found for command in commands for found in mirror.running(command).check(old)]
        # Ruff has just judged a file that is unchanged.
        check = linter.ruff_results.check if old.text == new.text else RuffCommand.check
        return [found for command in commands for found in check(command, old)]

    def _marked(self, source: Source, findings: Sequence[Finding], find: Find, key: Hashable) -> list[Finding]:
        """The findings, with the old ones as hints. `key` tells this `find` from others, whose results are kept."""
        if not findings:
            return []
        past = self.past(source.path)
        today = self._statements(source)
        occurrences = [Occurrence.of(finding, today) for finding in findings]
        origin = past.changes.origin(source.path)
        rewrite = Rewrite(past.statements(origin), today)
        # Checking the old text costs as much as checking today's. An open file needs all of it, sooner or later.
        only = () if source.path in self._analysis.buffers else rewrite.suspects(occurrences)
        earlier = past.occurrences(origin, find, key, only) if any(map(rewrite.may_explain, occurrences)) else []
        new = rewrite.unexplained(earlier, occurrences)
        added = (each for each in new if each.first in rewrite.added)
        moved = {each.marked if len(each.marked) >= UNMISTAKABLE else today.normalized[each.first] for each in added}
        for path in past.files_holding(moved, besides=origin):
            if new:
                other = Rewrite(past.statements(path), past.statements_today(path))
                new = rewrite.without_arrivals(other, past.occurrences(path, find, key), new)
        unexplained = set(new)
        return [each.finding if each in unexplained else _as_old(each.finding) for each in occurrences]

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


def _as_old(finding: Finding) -> Finding:
    return replace(finding, severity=Severity.HINT, is_old=True)


def _unmuted(source: Source) -> Source:
    """A file under a blanket `noqa` is only pending, and its new findings count."""
    return blanked(source, [each for each in file_directives(source) if each.silences_file])
