"""The one way to change a file's code. Whoever asks, each edit is put before the guards."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from lintfront.ci.plan import EAGER_MESSAGE, EAGER_RUFF_CODES, RuffPlan
from lintfront.findings import Applicability, Finding
from lintfront.fixing.choosing import Choice, Harm, Policy, converge
from lintfront.fixing.formatting import formatted
from lintfront.fixing.guard import GUARDS, IMPORT_GUARDS, Guard
from lintfront.fixing.guards import log_calls
from lintfront.fixing.guards.imports import dependencies
from lintfront.fixing.layout import LineLimits, laid_out
from lintfront.fixing.silencing import with_comments
from lintfront.fixing.structure.one_file import recent_tree
from lintfront.fixing.structure.surroundings import Surroundings
from lintfront.linting.linter import Linter
from lintfront.linting.results import is_ours, merge
from lintfront.text import Source, Span
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.ruff import RuffCommand

_NOT_PYTHON = (".md", ".toml")
_UNREADABLE = "Python {}.{}, which runs Lintfront, cannot parse this file to check the fix".format(*sys.version_info)
_HOOK_OPTIONS = ("--fixable", "--extend-fixable", "--config")

Objection = Callable[[Source, Sequence[Finding]], dict[Finding, str]]
"""Given one command's fixable findings, it gives those to hold back, each with the reason."""


@dataclass(frozen=True)
class Fixer:
    """It reads each of the project's files once, so make a new one for each job."""

    linter: Linter
    guard: Guard
    policy: Policy
    line_limits: LineLimits
    sought_comments: Collection[str] | None = ()
    """Those that the project's own hooks search for. With None, the formatter runs as it would without Lintfront."""
    names_held_in: set[Path] = field(default_factory=set)
    """The files in which a name has had to stay."""
    _refused: dict[object, Harm] = field(default_factory=dict)

    @classmethod
    def of(cls, linter: Linter, configs: ConfigFiles, policy: Policy, line_limits: LineLimits) -> Fixer:
        return cls(linter, Guard(Surroundings.of(linter.analysis), configs), policy, line_limits)

    def having(self, sources: Iterable[Source]) -> Fixer:
        """For when these files have been changed, or are about to be."""
        return replace(self, guard=self.guard.having(sources))

    def fix(
        self, source: Source, plan: RuffPlan, *, codes: Collection[str] | None = None, reformat: bool = False
    ) -> Source:
        """Apply our fixes and ruff's, and with `reformat` the formatter, until nothing changes.

        `codes` replaces our selected rules; LF101 still stands in for the enabled G rules.
        """
        narrowed = self.linter.selection.narrow(plan)
        commands = narrowed.lint
        if narrowed.eager_codes or EAGER_MESSAGE in self.linter.selection.codes:
            # Ruff's own rewrite can change the logged text.
            commands = tuple(command.adding("--unfixable", ",".join(EAGER_RUFF_CODES)) for command in commands)

        def one_round(source: Source) -> Source:
            # Ours first: ruff would turn a `%` message into an f-string, and remove imports that a fix may need.
            findings = merge(self.linter.own_within_limits(source, codes), self.linter.eager_messages(source, narrowed))
            source = self.apply_ours(source, findings, plan)
            for command in commands:
                source = self.apply_ruffs(source, command, narrowed)
            for command in plan.format if reformat else ():
                source = self.format(source, command, plan)
            return source

        fixed = converge(source, one_round)
        recent_tree.cache_clear()  # A server would hold on to them all day.
        return fixed

    def apply_ours(self, source: Source, findings: Sequence[Finding], plan: RuffPlan) -> Source:
        """One round. Fixes that collide with others get their turn in the next."""
        findings = list(filter(self.policy.allows, findings))
        wrong = {} if self.policy.unsafe else log_calls.left_wrong(self.linter, source, findings)
        right = [each for each in findings if each not in wrong]
        choice = Choice(source, partial(self.guard.harms, source)).among(right)
        return laid_out(source, choice.edits, plan, self.line_limits)

    def apply_ruffs(self, source: Source, command: RuffCommand, plan: RuffPlan) -> Source:
        """All that ruff would do if that is harmless, and otherwise one round of the fixes that are."""
        fixed = self.linter.ruff_results.fix(command, source, unsafe=self.policy.unsafe)
        if fixed.text == source.text:
            return source
        objections, judge = self._objections(command, source.path), partial(self._harms_of_ruff, plan, source)
        if not objections and not self.policy.unfixable and not any(judge(fixed)):
            return fixed

        def choose(seen_by_ruff: Source) -> Choice:
            findings = list(filter(self.policy.allows, self.linter.ruff_results.check(command, seen_by_ruff)))
            refused = {finding for objection in objections for finding in objection(seen_by_ruff, findings)}
            end = len(source.text)
            inside = (each for each in findings if all(edit.span.end <= end for edit in each.fixes[0].edits))
            return Choice(source, judge, self._refused).among([each for each in inside if each not in refused])

        choice = choose(source)
        if for_names := [each for each, harm in choice.held.items() if harm.name]:
            self.names_held_in.add(source.path)
        if not choice.taken and len(for_names) > 1:
            # Ruff removes all of an import's unused names at once. Shown a use of some, it removes only the rest.
            harms = (harm for each in for_names for harm in judge(source.edited(each.fixes[0].edits)))
            uses = "".join(f"{source.newline}{name}" for name in sorted({harm.name for harm in harms if harm.name}))
            choice = choose(source.with_text(source.text + uses + source.newline)) if uses else choice
        return source.edited(choice.edits)

    def format(self, source: Source, command: RuffCommand, plan: RuffPlan, span: Span | None = None) -> Source:
        if source.path.suffix in _NOT_PYTHON or self.sought_comments is None:
            return command.format(source, span)
        new = formatted(source, command, span, lint=plan.lint, sought=self.sought_comments)
        if new.text == source.text:
            return new
        if older := self.guard.older_python(command, source.path):
            older.require_same_syntax(source, new)
        return with_comments(new, log_calls.parted_from_comments(self.linter, source, new))

    def held_back(self, source: Source, findings: Sequence[Finding], plan: RuffPlan) -> dict[Finding, str]:
        """Those whose first fix must not be applied unasked, each with the reason."""
        fixable = [each for each in findings if _grade(each) is not Applicability.DISPLAY_ONLY and each.fixes[0].edits]
        ours, ruffs = [each for each in fixable if is_ours(each)], [each for each in fixable if not is_ours(each)]
        plan = self.linter.selection.narrow(plan)
        safe = [each for each in ours if _grade(each) is Applicability.SAFE]
        reasons = log_calls.left_wrong(self.linter, source, safe)
        by_place = {(each.code, each.span): each for each in ruffs}
        for command in plan.lint if ruffs else ():
            if objections := self._objections(command, source.path):
                found = [each for each in command.check(source) if each.fixes and (each.code, each.span) in by_place]
                for objection in objections:
                    reasons |= {by_place[each.code, each.span]: why for each, why in objection(source, found).items()}
        for waiting, judge in ((ours, self.guard.harms), (ruffs, partial(self._harms_of_ruff, plan))):
            while waiting := [each for each in waiting if each not in reasons]:
                choice = Choice(source, partial(judge, source), self._refused).among(waiting)
                reasons |= {finding: harm.reason for finding, harm in choice.held.items()}
                waiting = choice.waiting
        return reasons

    def explained(self, source: Source, findings: Sequence[Finding], plan: RuffPlan) -> list[Finding]:
        """The findings, of which those with a held-back fix say why, and offer it only for display."""
        reasons = self.held_back(source, findings, plan)
        return [_with_fix_held(each, reasons[each]) if each in reasons else each for each in findings]

    def harms_to_imports(self, old: Source, new: Source) -> Iterator[Harm]:
        return self.guard.harms(old, new, IMPORT_GUARDS)

    def _harms_of_ruff(self, plan: RuffPlan, old: Source, new: Source) -> Iterator[Harm]:
        if not self.guard.structure(old).is_readable and old.path.suffix not in _NOT_PYTHON:
            yield Harm(_UNREADABLE)
        # Our own fixes import a package only when the project's settings ask for it.
        yield from self.guard.harms(old, new, (*GUARDS, dependencies))
        yield from log_calls.unsilenced(self.linter, plan, old, new)

    def _objections(self, command: RuffCommand, path: Path) -> list[Objection]:
        older = self.guard.older_python(command, path)
        objections: list[Objection] = [older.objections] if older else []
        plain = replace(command, arguments=command.arguments.without(*_HOOK_OPTIONS))
        if self.policy.is_on_save and plain != command:
            objections.append(partial(_commit_only, plain))
        return objections


def _commit_only(plain: RuffCommand, source: Source, findings: Sequence[Finding]) -> dict[Finding, str]:
    """A hook can allow a fix that the config doesn't, so that an import isn't removed while it is being typed."""
    refused = {(each.code, each.span) for each in plain.check(source) if _grade(each) is not Applicability.SAFE}
    held = (each for each in findings if _grade(each) is Applicability.SAFE and (each.code, each.span) in refused)
    return dict.fromkeys(held, "the project allows it only in its commit hook")


def _grade(finding: Finding) -> Applicability:
    return finding.fixes[0].applicability if finding.fixes else Applicability.DISPLAY_ONLY


def _with_fix_held(finding: Finding, reason: str) -> Finding:
    fixes = (replace(finding.fixes[0], applicability=Applicability.DISPLAY_ONLY), *finding.fixes[1:])
    return replace(finding, message=f"{finding.message.rstrip('.')}. The fix was held back: {reason}.", fixes=fixes)
