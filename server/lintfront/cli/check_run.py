"""Checking and fixing many files, on every core."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from pathlib import Path

from lintfront.cli import terminal
from lintfront.cli.reports import Outcome, Report
from lintfront.cli.targets import is_config
from lintfront.cli.workers import Chunk, in_workers, most_workers
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.text import Source
from lintfront.workspace import Checked, Preferences, Workspace, automatic_fix, save, unchecked
from lintfront.workspace.checking import graded
from lintfront.workspace.fix_run import FixRun
from lintfront.workspace.rules import NEEDLESS

# With fewer files, starting the workers takes longer than they save.
_FEWEST_FILES_PER_WORKER = 16
_CHUNKS_PER_WORKER = 16
_FILES_PER_CHUNK = 200


@dataclass(frozen=True)
class Request:
    preferences: Preferences
    folders: Sequence[Path]
    fix: bool
    unsafe: bool
    add_noqa: bool
    write: bool
    with_edits: bool
    named: frozenset[Path] = frozenset()


class CheckRun:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.workspace = Workspace(request.preferences, request.folders)
        self._fixing = FixRun(self.workspace, unsafe=request.unsafe, named=request.named)

    def __reduce__(self) -> tuple[type[CheckRun], tuple[Request]]:
        """A worker that isn't forked reads the project for itself."""
        return type(self), (self.request,)

    def check_all(self, paths: Sequence[Path]) -> Outcome:
        workers = min(most_workers(), len(paths) // _FEWEST_FILES_PER_WORKER)
        if workers > 1:
            chunks = _chunks(paths, max(workers * _CHUNKS_PER_WORKER, len(paths) // _FILES_PER_CHUNK))
            return in_workers(self.check_each, chunks, workers)
        outcome = Outcome()
        with terminal.progress("Checking", len(paths)) as report:
            for done, each in enumerate(self.check_each(paths), 1):
                outcome.include(each)
                report(done, len(paths))
        return outcome

    def check_each(self, paths: Sequence[Path]) -> Iterator[Outcome]:
        for source, checked in self.workspace.check(paths):
            try:
                yield self._settle(source, checked)
            except Exception as error:
                checked.include(Checked([unchecked(f"a fix failed, which is a bug in Lintfront: {error!r}")]))
                yield Outcome([Report.of(source, replace(found, fixes=())) for found in checked.failing])

    def check_paths(self, paths: Sequence[Path], places: Sequence[Path], since: str | None) -> Outcome:
        """The files that were found in the named places, the configs there, and each project's change as a whole."""
        by_project, gates, to_check = self.workspace.by_project(paths), {}, []
        # A change may touch no Python file that is checked, and still loosen a config.
        for place in places:
            by_project.setdefault(self.workspace.project(place), [])
        for project, files in by_project.items():
            if since or project.linter.baseline:
                from lintfront.workspace.gating import gate_of  # Start-up time counts.

                gates[project] = gate_of(project, since, files, places)
            to_check += gates[project].files_to_check() if project in gates else files
        outcome = self.check_all(to_check)
        outcome.warnings += [warning for project in by_project for warning in project.git_warnings()]
        for project, gate in gates.items():
            if project.linter.baseline:
                _excuse_unreadable(outcome, {*filterfalse(gate.is_changed, by_project[project])})
            outcome.reports += [Report.of(*each) for each in gate.lost_ground()]
        outcome.include(self._review_configs(places))
        return outcome

    def _review_configs(self, named: Sequence[Path]) -> Outcome:
        """LF304, in the configs that are named, and where it is asked for, in those under the folders."""
        outcome, project = Outcome(), self.workspace.project
        folders = [path for path in named if path.is_dir() and NEEDLESS in project(path).linter.selection.asked_for]
        places = [*filter(is_config, named), *folders]
        for root in dict.fromkeys(project(path).root for path in places):
            for config, findings in project(root).needless_excludes(with_headers=bool(folders)).items():
                if any(map(config.path.is_relative_to, places)):
                    outcome.include(self._settle_config(config, findings))
        return outcome

    def _settle_config(self, config: Source, findings: Sequence[Finding]) -> Outcome:
        if not self.request.fix:
            return Outcome([Report.of(config, found, with_edits=self.request.with_edits) for found in findings])
        from lintfront.workspace.backlog import without_needless  # Start-up time counts.

        outcome = Outcome(fixed=len(findings))
        fixed = without_needless(config, findings)
        if self.request.write:
            save(config, fixed)
        else:
            outcome.changes.append((config, fixed))
        return outcome

    def check_text(self, source: Source) -> Outcome:
        self.workspace.update(source)
        return self._settle(source, self.workspace.file(source).findings())

    def _settle(self, source: Source, checked: Checked) -> Outcome:
        """Fix the file and suppress what is left, if those were asked for, and report the rest."""
        outcome, request, original = Outcome(), self.request, source

        def adopt(changed: Source) -> int:
            """Returns how many findings went with the change."""
            nonlocal source, checked
            if request.write and changed.text != source.text:
                changed = self._fixing.save(source, changed)
            if changed.text == source.text:
                return 0
            before, source, checked = checked, changed, self.workspace.file(changed).findings()
            return max(1, len(before.failing) - len(checked.failing))

        try:
            if request.fix and any(automatic_fix(found, unsafe=request.unsafe) for found in checked.findings):
                outcome.fixed = adopt(self._fixing.fixed(source))
            if request.add_noqa and checked.failing:
                outcome.suppressed = adopt(self._suppressed(source, checked))
        except LintfrontError as error:
            outcome.problems.append(str(error))
        if source is not original and not request.write:
            outcome.changes.append((original, source))
        if left := [found for found in checked.findings if not found.is_old]:
            left = graded(self.workspace.project(source.path), source, left)
        outcome.reports = [
            Report.of(source, found, with_edits=request.with_edits, is_pending=checked.is_pending)
            for found in (self._fixing.explained(source, left) if request.fix else left)
        ]
        outcome.problems += checked.problems
        outcome.warnings += checked.warnings
        return outcome

    def _suppressed(self, source: Source, checked: Checked) -> Source:
        self.workspace.project(source.path).require_settings()
        once = source.edited(self.workspace.file(source).suppressions(checked.failing))
        # Silencing a finding of ours uncovers ruff's for the same defect, which CI would report.
        file = self.workspace.file(once)
        return once.edited(file.suppressions(file.findings().failing))


def _excuse_unreadable(outcome: Outcome, unchanged: set[Path]) -> None:
    """That a file can't be checked is still said, but it is no fault of a change that left the file alone."""
    excused = [report for report in outcome.reports if report.code == "E902" and report.path in unchanged]
    outcome.warnings += [report.message for report in excused]
    outcome.reports = [report for report in outcome.reports if report not in excused]


def _chunks(paths: Sequence[Path], number: int) -> list[Chunk]:
    """Neighbours stay together, since they import the same modules."""
    return [paths[len(paths) * index // number : len(paths) * (index + 1) // number] for index in range(number)]
