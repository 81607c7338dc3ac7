"""The open files and their projects. Synchronous and thread-safe; no lock is held while a program runs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lintfront.checking.fixing import automatic_edits, converge, is_harmless, tidy
from lintfront.checking.noqa import noqa_code_at
from lintfront.checking.plan import EAGER_MESSAGE, RuffPlan
from lintfront.checking.results import Checked, is_ours, unchecked
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Fix
from lintfront.migration import pending_file
from lintfront.migration.codebase import Codebase
from lintfront.migration.needless import needless_excludes
from lintfront.migration.states import State
from lintfront.text import Edit, Source, Span, minimal_edits
from lintfront.tools.process import Cancellation, cancellable, raise_if_cancelled
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace.discovery import is_home_or_above, python_files
from lintfront.workspace.preferences import Preferences
from lintfront.workspace.project import FileStatus, Project
from lintfront.workspace.projects import Projects

if TYPE_CHECKING:
    from lintfront.logcalls.explain import ExplainedCall
    from lintfront.migration.parallel import ReportProgress
    from lintfront.migration.plan import Plan


class Workspace:
    def __init__(self, preferences: Preferences, folders: Iterable[Path] = ()) -> None:
        self._buffers: dict[Path, Source] = {}
        self._real_paths: dict[Path, Path] = {}
        """Of the open files, by the path that the driver knows."""
        self.configure(preferences, folders)

    def configure(self, preferences: Preferences, folders: Iterable[Path] = ()) -> set[Path]:
        """This and the next four return the open files to check again."""
        self._preferences = preferences
        self._folders = [folder for folder in map(real_path, folders) if not is_home_or_above(folder)]
        return self._forget_configs()

    def update(self, source: Source) -> set[Path]:
        """A buffer was opened or edited."""
        real = self._real_paths[source.path] = self._real(source.path)
        self._buffers[real] = source if real == source.path else replace(source, path=real)
        return {source.path} | self._dependents(real)

    def close(self, path: Path) -> set[Path]:
        real = self._real_paths.pop(path, path)
        if real not in self._real_paths.copy().values():
            self._buffers.pop(real, None)
        return self._dependents(real)

    def changed(self, path: Path) -> set[Path]:
        """A file was created, changed or deleted on disk."""
        real = self._real(path)
        if self._projects.disk.has_changed(real) or self._projects.disk.has_changed(path):
            return self._forget_configs()
        return self._dependents(real)

    def refresh(self) -> set[Path]:
        """Notice changes on disk without a file watcher."""
        if self._projects.disk.is_stale():
            return self._forget_configs()
        return self._open_among({path for each in self._projects.known() for path in each.checker.analysis.refresh()})

    def take_outdated(self) -> set[Path]:
        """The real paths of the closed files whose findings may have gone with a change to another file."""
        return {path for each in self._projects.known() for path in each.checker.analysis.take_outdated()}

    def project(self, path: Path) -> Project:
        """Of a file or a folder."""
        real = self._real(path)
        return self._projects.of_folder(real if os.path.isdir(real) else real.parent)  # noqa: PTH112

    def by_project(self, paths: Iterable[Path]) -> dict[Project, list[Path]]:
        """For real paths, such as those of `files`."""
        return self._projects.group(paths)

    def files(self, folder: Path) -> list[Path]:
        """The real paths of the Python files in the folder that aren't ignored."""
        folder = real_path(folder)
        groups = self._projects.group(python_files(folder, self._projects.of_folder(folder).repository))
        return sorted(
            path
            for project, paths in groups.items()
            for path in paths
            if not project.why_excluded(path) and not self._excluded_from_outside(project, path)
        )

    def status(self, path: Path, cancel: Cancellation | None = None) -> FileStatus:
        try:
            with cancellable(cancel):
                return self.project(path).status(self._real(path))
        except LintfrontError as error:
            return FileStatus(State.PENDING, State.PENDING, str(error))

    def own_findings(self, source: Source) -> Checked:
        """The keystroke path. It never waits for ruff, and after a file's first check it runs no program at all."""
        checked = Checked()
        with checked.surviving():
            if entered := self._enter(source):
                project, source = entered
                checked.problems += filter(None, [project.settings_problem])
                checked.include(project.checker.own(source))
        return checked

    def ruff_findings(self, source: Source, cancel: Cancellation | None = None, *, preview: bool = False) -> Checked:
        """What the file's state and `pending` call for, with LF101 in place of the G rules."""
        checked = Checked()
        with cancellable(cancel), checked.surviving():
            if entered := self._enter(source):
                project, source = entered
                checked.include(project.ruff_findings(source, preview=preview))
        return checked

    def pending_hint(self, source: Source, cancel: Cancellation | None = None) -> Checked:
        checked = Checked()
        with cancellable(cancel), checked.surviving():
            entered = self._enter(source) if self._preferences.ruff_enabled else None
            if entered and pending_file.RULE.code in entered[0].checker.selection.codes:
                project, source = entered
                decision = project.decider.decide_one(source.path)
                if decision.adopted and decision.lint is State.PENDING:
                    preview = self.ruff_findings(source, preview=True)
                    waiting = len(preview.findings) if decision.can_be_previewed and not preview.problems else None
                    hint = pending_file.pending_hint(source, decision, waiting, project.root)
                    checked.include(replace(preview, findings=[hint]))
        return checked

    def check_files(
        self, paths: Iterable[Path], cancel: Cancellation | None = None
    ) -> Iterator[tuple[Source, Checked]]:
        """All findings of saved files from `files`, with ruff run on them together. One bad file costs only itself."""
        for project, group in self._projects.group(paths).items():
            shared = Checked(problems=list(filter(None, [project.settings_problem])))
            sources, ruffs = [], {}
            for path in group:
                try:
                    sources.append(Source.read(path))
                except LintfrontError as error:
                    yield Source(path, ""), Checked([unchecked(str(error))])
            with cancellable(cancel), shared.surviving():
                ruffs = project.ruff_findings_on_saved(sources)
            for source in sources:
                with cancellable(cancel):
                    raise_if_cancelled()
                checked = Checked()
                with checked.surviving():
                    checked.include(project.checker.own(source))
                checked.include(ruffs.get(source, Checked()))
                checked.report_problems_as_findings()
                checked.include(shared)
                yield source, checked

    def fixed(self, source: Source, cancel: Cancellation | None = None, *, unsafe: bool = False) -> Source:
        """The file after our fixes and, if it is migrated, ruff's."""
        with cancellable(cancel):
            if not (entered := self._enter(source)):
                return source
            project, real = entered
            project.require_settings()
            try:
                fixed = project.checker.fix(real, project.plan(real.path), unsafe=unsafe)
            except LintfrontError:
                # A failing ruff is reported with the findings, and shouldn't take our own fixes down with it.
                fixed = project.checker.fix(real, RuffPlan(), unsafe=unsafe)
                if fixed.text == real.text and project.checker.selection.runs_ruff:
                    raise
            return source.with_text(fixed.text)

    def fix_all(self, source: Source, cancel: Cancellation | None = None, *, unsafe: bool = False) -> list[Edit]:
        return minimal_edits(source.text, self.fixed(source, cancel, unsafe=unsafe).text)

    def fix_edits(self, source: Source, finding: Finding, fix: Fix, cancel: Cancellation | None = None) -> list[Edit]:
        """The edits of one fix. Ours is laid out by the formatter if the file is under it."""
        if not is_ours(finding):
            return list(fix.edits)
        if not is_harmless(source, fix.edits):
            return []
        with cancellable(cancel):
            tidied = self._tidy(source, fix.edits)
        return (
            list(fix.edits) if tidied.text == source.edited(fix.edits).text else minimal_edits(source.text, tidied.text)
        )

    def lazy_rewrites(self, source: Source) -> list[Finding]:
        """LF101, whether it is selected or not."""
        entered = self._enter(source)
        return entered[0].checker.own(entered[1], {EAGER_MESSAGE}).findings if entered else []

    def rewrite_all_lazy(
        self, source: Source, cancel: Cancellation | None = None, *, unsafe: bool = True
    ) -> list[Edit]:
        def one_round(source: Source) -> Source:
            return self._tidy(source, automatic_edits(source, self.lazy_rewrites(source), unsafe=unsafe))

        with cancellable(cancel):
            return minimal_edits(source.text, converge(source, one_round).text)

    def organize_imports(self, source: Source, cancel: Cancellation | None = None) -> list[Edit]:
        with cancellable(cancel):
            organized, plan = self._with_plan(source)
            for command in plan.lint[:1]:
                organized = command.selecting(["I001", "I002"]).fix(organized)
        return minimal_edits(source.text, organized.text)

    def format(self, source: Source, span: Span | None = None, cancel: Cancellation | None = None) -> list[Edit]:
        with cancellable(cancel):
            formatted, plan = self._with_plan(source)
            # After the first command, the span would be out of date.
            for command in plan.format[-1:] if span else plan.format:
                formatted = command.format(formatted, span)
        return minimal_edits(source.text, formatted.text)

    def explain(self, source: Source, span: Span) -> list[ExplainedCall]:
        entered = self._enter(source)
        return entered[0].checker.analysis.explain(entered[1], span) if entered else []

    def noqa_documentation(
        self, source: Source, offset: int, cancel: Cancellation | None = None
    ) -> tuple[Span, str] | None:
        """Markdown about the ruff code under the cursor in a `noqa` comment."""
        span = noqa_code_at(source, offset) if self._preferences.ruff_enabled else None
        # Ruff fails on the codes of other linters.
        with cancellable(cancel), suppress(LintfrontError):
            if span and (entered := self._enter(source)):
                command = entered[0].decider.main_command(Job.LINT, entered[1].path)
                return span, command.ruff.documentation(source[span], command.cwd)
        return None

    def codebase(self, path: Path) -> Codebase:
        """What the migration's commands work on, for the project of a file or a folder."""
        project = self.project(path)
        project.require_settings()
        return project.codebase()

    def plan_migration(
        self,
        path: Path,
        cancel: Cancellation | None = None,
        *,
        batch: bool = False,
        progress: ReportProgress | None = None,
    ) -> Plan:
        """For the file, or for all that the same entry holds back. The plan's paths are real."""
        from lintfront.migration.plan import batch_of, plan_migration  # Start-up time counts.

        real = self._real(path)
        with cancellable(cancel):
            if reason := self.project(path).why_ignored(real):
                raise LintfrontError(f"cannot migrate {path}: {reason}")
            codebase = self.codebase(path)
            return plan_migration(codebase, batch_of(codebase, real) if batch else [real], progress=progress)

    def needless_excludes(self, path: Path, cancel: Cancellation | None = None) -> dict[Source, list[Finding]]:
        """LF304 in the configs of the path's project."""
        with cancellable(cancel):
            return needless_excludes(self.codebase(path)) if self._preferences.ruff_enabled else {}

    def buffer(self, path: Path) -> Source | None:
        """The unsaved text of a real path, if it is open."""
        return self._buffers.get(path)

    def _enter(self, source: Source) -> tuple[Project, Source] | None:
        """The file's project, and the source under its real path. None if the file is ignored."""
        real = self._real(source.path)
        project = self._projects.of_folder(real.parent)
        if project.why_ignored(real):
            return None
        source = source if real == source.path else replace(source, path=real)
        # The analysis reuses its work on the very object that is in the buffer.
        buffer = self._buffers.get(real)
        return project, buffer if buffer and buffer == source else source

    def _with_plan(self, source: Source) -> tuple[Source, RuffPlan]:
        entered = self._enter(source)
        return (entered[1], entered[0].plan(entered[1].path)) if entered else (source, RuffPlan())

    def _tidy(self, source: Source, edits: Sequence[Edit]) -> Source:
        try:
            real, plan = self._with_plan(source)
            return source.with_text(tidy(real, edits, plan).text)
        except LintfrontError:
            # A failing ruff is reported with the findings. The fix is right without it.
            return source.edited(edits)

    def _excluded_from_outside(self, project: Project, path: Path) -> bool:
        """A vendored project's own settings don't lift the `exclude` of the project around it."""
        if project.repository is None or project.root == project.repository.root:
            return False
        outer = self._projects.of_folder(project.root.parent)
        return project.root not in self._folders and bool(outer.why_excluded(path))

    def _real(self, path: Path) -> Path:
        return self._real_paths.get(path) or real_path(path)

    def _forget_configs(self) -> set[Path]:
        self._projects = Projects(self._preferences, self._folders, self._buffers)
        return set(self._real_paths)

    def _dependents(self, real: Path) -> set[Path]:
        return self._open_among(
            {path for each in self._projects.known() for path in each.checker.analysis.changed(real)}
        )

    def _open_among(self, real_paths: set[Path]) -> set[Path]:
        return {path for path, real in self._real_paths.copy().items() if real in real_paths}


def real_path(path: Path) -> Path:
    # Unlike `Path.resolve` before Python 3.13, this doesn't raise on a loop of links.
    return Path(os.path.realpath(path))
