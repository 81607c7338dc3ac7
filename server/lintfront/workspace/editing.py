"""The edits that a user can ask for in one file: fixes, rewrites, sorted imports and formatting."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.fixing.choosing import Policy, automatic_fix
from lintfront.fixing.loop import converge, parses
from lintfront.fixing.saving import save, taking_turns
from lintfront.fixing.silencing import silenced, silencing_fix
from lintfront.text import Edit, Source, Span, minimal_edits
from lintfront.tools.process import Cancellation, cancellable
from lintfront.workspace.project import Project
from lintfront.workspace.workspace import Workspace

if TYPE_CHECKING:
    from lintfront.fixing.fixer import Fixer
    from lintfront.fixing.layout import LineLimits

__all__ = [
    "Fixing",
    "automatic_fix",
    "breaks_syntax",
    "fix_all",
    "format_edits",
    "held_back",
    "is_laid_out_by_ruff",
    "laid_out",
    "lazy_rewrites",
    "organize_imports",
    "rewrite_all_lazy",
    "save",
    "silencing_fix",
    "with_suppressions",
]

_IMPORT_RULES = ("I001", "I002")


class Fixing:
    """One run of `check --fix`, in which each file is judged beside those that were fixed before it."""

    def __init__(self, workspace: Workspace, *, unsafe: bool = False) -> None:
        self._workspace, self._policy = workspace, Policy(unsafe=unsafe)
        self._fixers: dict[Project, Fixer] = {}

    def fixed(self, source: Source) -> Source:
        """The file after our fixes and, if it is migrated, ruff's."""
        if not (entered := self._workspace.enter(source)):
            return source
        project, real = entered
        project.require_settings()
        fixed = _fixed(self._fixer(project), project, real)
        self._fixers[project] = self._fixer(project).having([fixed])
        return source.with_text(fixed.text)

    def save(self, old: Source, new: Source) -> Source:
        """Gives what was written: less than `new`, if that would break what another worker has just saved."""
        project, real = self._workspace.enter(old) or (self._workspace.project(old.path), old)
        with taking_turns(project.root):
            fixer = self._fixer(project)
            self._fixers[project] = fixer = fixer.having(fixer.guard.surroundings.saved_meanwhile())
            if any(fixer.guard.harms_to_imports(real, real.with_text(new.text))):
                new = self.fixed(old)
            if new.text != old.text:
                save(old, new)
        return new

    def explained(self, source: Source, findings: Sequence[Finding]) -> list[Finding]:
        """Of what is left, each finding whose fix was held back says why."""
        hints = [each for each in findings if each.severity is Severity.HINT]
        with suppress(LintfrontError):  # A failing ruff is reported with the findings.
            if any(each.fixes for each in findings) and (entered := self._workspace.enter(source)):
                project, real = entered
                others = [each for each in findings if each.severity is not Severity.HINT]
                explained = self._fixer(project).explained(real, others, project.plan(real.path))
                return sorted([*hints, *explained], key=lambda each: each.span)
        return list(findings)

    def _fixer(self, project: Project) -> Fixer:
        if project not in self._fixers:
            self._fixers[project] = _new_fixer(project, self._policy)
        return self._fixers[project]


def fix_all(
    workspace: Workspace, source: Source, cancel: Cancellation | None = None, *, unsafe: bool = False
) -> list[Edit]:
    def fix(project: Project, real: Source) -> Source:
        policy = Policy(unsafe=unsafe, is_on_save=True, unfixable=project.preferences.unfixable)
        return _fixed(_new_fixer(project, policy), project, real)

    return _edits(workspace, source, cancel, fix)


def lazy_rewrites(workspace: Workspace, source: Source) -> list[Finding]:
    """LF101, whether it is selected or not."""
    entered = workspace.enter(source)
    return entered[0].linter.own(entered[1], {EAGER_MESSAGE}).findings if entered else []


def rewrite_all_lazy(
    workspace: Workspace, source: Source, cancel: Cancellation | None = None, *, unsafe: bool = True
) -> list[Edit]:
    def rewrite(project: Project, real: Source) -> Source:
        fixer = _new_fixer(project, Policy(unsafe=unsafe))

        def under(plan: RuffPlan) -> Source:
            return converge(real, lambda text: fixer.apply_ours(text, lazy_rewrites(workspace, text), plan))

        with suppress(LintfrontError):  # A failing ruff is reported with the findings.
            return under(project.plan(real.path))
        return under(RuffPlan())

    return _edits(workspace, source, cancel, rewrite)


def organize_imports(workspace: Workspace, source: Source, cancel: Cancellation | None = None) -> list[Edit]:
    def organize(project: Project, real: Source) -> Source:
        plan = project.plan(real.path)
        if not plan.lint:
            return real
        fixer, command = _new_fixer(project, Policy(is_on_save=True)), plan.lint[0].selecting(_IMPORT_RULES)
        return converge(real, lambda text: fixer.apply_ruffs(text, command, plan))

    return _edits(workspace, source, cancel, organize)


def format_edits(
    workspace: Workspace, source: Source, span: Span | None = None, cancel: Cancellation | None = None
) -> list[Edit]:
    def reformat(project: Project, real: Source) -> Source:
        commands, fixer = project.plan(real.path).format, _new_fixer(project, Policy())
        # After the first command, the span would be out of date.
        for command in commands[-1:] if span else commands:
            real = fixer.format(real, command, span)
        return real

    return _edits(workspace, source, cancel, reformat)


def held_back(
    workspace: Workspace, source: Source, findings: Sequence[Finding], cancel: Cancellation, *, may_run_ruff: bool
) -> dict[Finding, str]:
    """Those whose first fix a save would not apply, each with the reason."""
    if not any(each.fixes for each in findings) or not (entered := workspace.enter(source)):
        return {}
    project, real = entered
    fixer = _new_fixer(project, Policy(is_on_save=True))
    with cancellable(cancel):
        with suppress(LintfrontError):  # A failing ruff is reported with the findings.
            if may_run_ruff:
                return fixer.held_back(real, findings, project.plan(real.path))
        return fixer.held_back(real, findings, RuffPlan())


def breaks_syntax(source: Source, edits: Sequence[Edit]) -> bool:
    """Such a fix isn't even offered. Code that is half-typed, or newer than this Python, can't tell."""
    return not parses(source.edited(edits)) and parses(source)


def is_laid_out_by_ruff(workspace: Workspace, source: Source, cancel: Cancellation) -> bool:
    """Would `laid_out` run ruff?"""
    with cancellable(cancel), suppress(LintfrontError):
        if entered := workspace.enter(source):
            plan = entered[0].plan(entered[1].path)
            return bool(plan.lint or plan.format)
    return False


def laid_out(
    workspace: Workspace, source: Source, edits: Sequence[Edit], cancel: Cancellation | None = None
) -> list[Edit]:
    """The edits of one of our fixes, with what they change formatted or wrapped as the project wants it."""
    from lintfront.fixing import layout  # Start-up time counts.

    def lay_out(project: Project, real: Source) -> Source:
        return layout.laid_out(real, edits, project.plan(real.path), _line_limits(project))

    # A failing ruff and broken settings are reported with the findings. The fix is right without them.
    with suppress(LintfrontError):
        tidy = _edits(workspace, source, cancel, lay_out)
        if tidy and source.edited(tidy).text != source.edited(edits).text:
            return tidy
    return list(edits)


def with_suppressions(workspace: Workspace, source: Source, findings: Sequence[Finding]) -> Source:
    """The file with a comment for each of the findings that one can silence."""
    edits = _edits(workspace, source, None, lambda project, real: silenced(real, findings, project.plan(real.path)))
    return source if breaks_syntax(source, edits) else source.edited(edits)


def _edits(
    workspace: Workspace, source: Source, cancel: Cancellation | None, change: Callable[[Project, Source], Source]
) -> list[Edit]:
    """An ignored file gets none, and broken settings refuse."""
    with cancellable(cancel):
        if not (entered := workspace.enter(source)):
            return []
        entered[0].require_settings()
        return minimal_edits(source.text, change(*entered).text)


def _fixed(fixer: Fixer, project: Project, source: Source) -> Source:
    try:
        return fixer.fix(source, project.plan(source.path))
    except LintfrontError:
        # A failing ruff is reported with the findings, and shouldn't take our own fixes down with it.
        fixed = fixer.fix(source, RuffPlan())
        if fixed.text == source.text and project.linter.selection.runs_ruff:
            raise
        return fixed


def _new_fixer(project: Project, policy: Policy) -> Fixer:
    from lintfront.fixing.fixer import Fixer  # Start-up time counts.

    return Fixer.of(project.linter, project.decider.files, policy, lambda path: _line_limits(project)(path))


@lru_cache(maxsize=1)
def _line_limits(project: Project) -> LineLimits:
    """It lists the project's files, so it is kept for as long as the configs are."""
    from lintfront.migration.batch.line_limits import line_limits

    return line_limits(project.codebase())
