"""Fixing many files in a row."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.fixing.choosing import Policy
from lintfront.fixing.saving import save, taking_turns
from lintfront.text import Source
from lintfront.workspace.project import Project
from lintfront.workspace.workspace import Workspace

if TYPE_CHECKING:
    from lintfront.fixing.fixer import Fixer


class FixRun:
    """One run of `check --fix`, in which each file is judged beside those that were fixed before it."""

    def __init__(self, workspace: Workspace, *, unsafe: bool = False, named: Collection[Path] = ()) -> None:
        """Ruff fixes the `named` files even if they are only assumed to be migrated."""
        self._workspace, self._policy, self._named = workspace, Policy(unsafe=unsafe), named
        self._fixers: dict[Project, Fixer] = {}

    def fixed(self, source: Source) -> Source:
        """The file after our fixes and, if it is migrated, ruff's."""

        def fix() -> Source:
            if (file := self._workspace.file(source)).is_ignored:
                return file.source
            file.project.require_settings()
            return file.fixed_by(self._fixer(file.project), is_named=source.path in self._named)

        fixed, project = self._workspace.plan(fix, source.path), self._workspace.project(source.path)
        self._fixers[project] = self._fixer(project).having([fixed])
        return source.with_text(fixed.text)

    def save(self, old: Source, new: Source) -> Source:
        """Gives what was written: less than `new`, if that would break what another worker has just saved."""
        file = self._workspace.file(old)
        with taking_turns(file.project.root):
            fixer = self._fixer(file.project)
            self._fixers[file.project] = fixer = fixer.having(fixer.guard.surroundings.files.saved_meanwhile())
            if any(fixer.harms_to_imports(file.source, file.source.with_text(new.text))):
                new = self.fixed(old)
            if new.text != old.text:
                save(old, new)
        return new

    def explained(self, source: Source, findings: Sequence[Finding]) -> list[Finding]:
        """Of what is left, each finding whose fix was held back says why."""
        hints = [each for each in findings if each.severity is Severity.HINT]
        with suppress(LintfrontError):  # A failing ruff is reported with the findings.
            if any(each.fixes for each in findings) and not (file := self._workspace.file(source)).is_ignored:
                others = [each for each in findings if each.severity is not Severity.HINT]
                plan = file.project.plan(file.source.path)
                explained = self._fixer(file.project).explained(file.source, others, plan)
                return sorted([*hints, *explained], key=lambda each: each.span)
        return list(findings)

    def _fixer(self, project: Project) -> Fixer:
        if project not in self._fixers:
            self._fixers[project] = project.fixer(self._policy)
        return self._fixers[project]
