"""How far a migration is, and what each remaining batch, or each rule that is ignored, would cost."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.plan import EAGER_MESSAGE, EAGER_RUFF_CODES, RuffPlan
from lintfront.ci.states import LISTS_OF_EXCLUDED, Blocker, Decision, Obstacle, brief
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.fixing.choosing import automatic_fix
from lintfront.fixing.long_lines import split_long_lines
from lintfront.grouping import grouped
from lintfront.linting.results import Checked
from lintfront.migration.batch.excludes import without_header
from lintfront.migration.batch.rewriting import SAFE_ONLY, Options, Rewriter, rewrite_files, unreadable
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.first_config import set_up
from lintfront.migration.ignores.declared import IgnoreKind, ignores_of
from lintfront.migration.ignores.hidden_findings import Hidden, hidden_findings, unseen_loggers
from lintfront.semantics.source.limits import PastLimitError
from lintfront.text import Source, split_lines
from lintfront.tools.mirror import Mirror
from lintfront.tools.ruff_arguments import Job

_REVIEWABLE = 40
"""A folder with more files than this is broken down further."""
MOST_REHEARSED = 40
"""Files. Migrating one takes about a fifth of a second, so more than these are estimated."""
_MOST_GUARDED = 500
"""Files with fixes. The guards alone take a quarter of that time."""
_ROUNDS = 3


@dataclass(frozen=True)
class Waiting:
    """What ruff would say of a pending file."""

    findings: int
    fixable: int

    @property
    def by_hand(self) -> int:
        return self.findings - self.fixable

    @classmethod
    def of(cls, findings: Sequence[Finding]) -> Waiting:
        return cls(len(findings), sum(automatic_fix(finding, unsafe=False) is not None for finding in findings))


@dataclass(frozen=True)
class Workload:
    """Some pending files, and what it takes to migrate them."""

    files: tuple[Path, ...]
    lines: int
    waiting: Waiting | None
    """None if ruff could count none of the files."""

    @property
    def cost(self) -> tuple[float, ...]:
        """What a person must fix weighs most."""
        return (self.waiting.by_hand, self.waiting.findings, self.lines) if self.waiting else (math.inf,)


@dataclass(frozen=True)
class Folder:
    path: Path
    has_subfolders: bool
    """False if they are listed apart."""
    work: Workload


@dataclass(frozen=True)
class Batch:
    """The files that one entry holds back. A file with several blockers is in the batch of each."""

    blocker: Blocker
    jobs: tuple[Job, ...]
    work: Workload
    folders: tuple[Folder, ...]
    """Of a broad entry, the cheapest first."""

    @property
    def title(self) -> str:
        """The entry itself, where that says it all."""
        entry, is_exclusion = self.blocker.entry, self.blocker.obstacle in LISTS_OF_EXCLUDED
        return brief(entry.pattern) if entry and is_exclusion else self.blocker.explanation


@dataclass(frozen=True)
class RuleBacklog:
    code: str
    name: str
    hidden: Waiting
    files: tuple[Path, ...]
    """Those in which it is hidden."""
    hidden_by: tuple[IgnoreKind, ...]
    """The one that hides most comes first."""
    pending: int
    """Its findings in pending files."""


@dataclass(frozen=True)
class Progress:
    decisions: Mapping[Path, Decision]
    lines: Mapping[Path, int]
    waiting: Mapping[Path, Sequence[Finding]]
    """Of the pending files whose findings could be counted."""
    left: Mapping[Path, int]
    """How many findings `migrate` would leave in them."""
    problems: Sequence[str]
    """Why some could not be."""
    set_aside: Collection[Path] = ()
    """The files that `init` would exclude for good."""

    @property
    def is_estimate(self) -> bool:
        return len(self.left) > MOST_REHEARSED

    def share(self, job: Job) -> tuple[list[Path], list[Path]]:
        """The migrated files, and all that count: not those where the job is off, nor those excluded for good."""
        done = [path for path, decision in self.decisions.items() if not decision.blockers_of(job)]
        return done, done + [path for path, each in self.decisions.items() if each.is_backlog(job)]

    def lines_in(self, paths: Sequence[Path]) -> int:
        return sum(self.lines[path] for path in paths)

    @cached_property
    def batches(self) -> list[Batch]:
        """The cheapest first."""
        held = grouped((blocker, path) for path, each in self.decisions.items() for blocker in each.backlog)
        # The same entry on the lint hook and on the format hook makes one batch.
        twins = grouped(((x.obstacle, x.entry and x.entry.pattern, *paths), x) for x, paths in held.items())
        batches = (self._batch(blockers, held[blockers[0]]) for blockers in twins.values())
        return sorted(batches, key=lambda batch: batch.work.cost)

    def _batch(self, blockers: Sequence[Blocker], paths: Sequence[Path]) -> Batch:
        decisions = [self.decisions[path] for path in paths]
        jobs = tuple(job for job in Job if any(set(blockers) & set(each.blockers_of(job)) for each in decisions))
        suggested = [path for path in paths if path not in self.set_aside]
        is_broad = len({path.parent for path in suggested}) > 1 or (suggested and not decisions[0].adopted)
        folders = (Folder(*at, self._workload(files, jobs)) for at, files in _split(suggested)) if is_broad else ()
        by_cost = tuple(sorted(folders, key=lambda folder: folder.work.cost))
        return Batch(blockers[0], jobs, self._workload(paths, jobs), by_cost)

    def waiting_in(self, paths: Sequence[Path]) -> Waiting:
        """`migrate` also lists logging bugs, so a file can keep more findings than ruff has for it now."""
        findings = sum(max(len(self.waiting[path]), self.left.get(path, 0)) for path in paths)
        return Waiting(findings, findings - sum(self.left.get(path, len(self.waiting[path])) for path in paths))

    def _workload(self, paths: Sequence[Path], jobs: Collection[Job]) -> Workload:
        counted = [path for path in paths if path in self.waiting and Job.LINT in jobs]
        waiting = self.waiting_in(counted)
        is_known = counted or Job.LINT not in jobs
        return Workload(tuple(paths), self.lines_in(paths), waiting if is_known else None)


def measure(codebase: Codebase, paths: Sequence[Path]) -> Progress:
    """Where there is no ruff config yet, the findings are those under the one that `init` would write."""
    decisions = codebase.decider.decide(paths)
    # An unreadable file still has a state. `check` reports it.
    sources = {source.path: source for source in codebase.readable(paths)}
    lines = {path: len(split_lines(sources[path].text)) if path in sources else 0 for path in paths}
    pending = {path: source for path, source in sources.items() if decisions[path].is_backlog(Job.LINT)}
    counted = {path: source for path, source in pending.items() if decisions[path].can_be_previewed}
    for path in pending:
        if entry := next((x.entry for x in decisions[path].lint_blockers if x.obstacle is Obstacle.FILE_NOQA), None):
            counted[path] = without_header(entry)
    edits, failures, set_aside = ConfigEdits(codebase.decider), Checked(), set()
    if unadopted := [path for path in pending if not decisions[path].adopted]:
        with failures.surviving():
            set_up(codebase, edits)
            planned = edits.decider.decide(unadopted)
            set_aside = {path for path, decision in planned.items() if not decision.backlog}
            counted |= {path: pending[path] for path in unadopted if planned[path].is_backlog(Job.LINT)}
    waiting: dict[Path, list[Finding]] = {}
    left: dict[Path, int] = {}
    if counted:
        with failures.surviving(), edits.decider.mirror(list(counted), codebase.all_files) as copy:
            copy.write(counted.values())
            plans = {source: _plan(codebase, edits.decider, source).run_in(copy) for source in counted.values()}
            # By config, since a pending folder may hold a broken one that CI never reads.
            for group in grouped((edits.decider.configs.nearest(x.path.parent), x) for x in plans).values():
                with failures.surviving():
                    for source, checked in codebase.linter.ruff_on_saved({x: plans[x] for x in group}).items():
                        waiting[source.path] = checked.findings
                        failures.problems += checked.problems
            plans = {source: plan for source, plan in plans.items() if source.path in waiting}
            is_few = len(plans) <= MOST_REHEARSED
            left = _rehearsed(codebase, plans) if is_few else _estimated(codebase, copy, plans, waiting)
    return Progress(decisions, lines, waiting, left, failures.problems, set_aside)


def by_rule(codebase: Codebase, progress: Progress) -> list[RuleBacklog]:
    """The cheapest to lift comes first."""
    linted = codebase.decider.linted(progress.decisions)
    found = hidden_findings(codebase, linted, unseen_loggers(codebase, linted)).items()
    hidden = grouped((x.finding.code, (source, x)) for source, own in found for x in _as_mended(codebase, source, own))
    waiting = grouped((finding.code, finding) for findings in progress.waiting.values() for finding in findings)

    def backlog(code: str) -> RuleBacklog:
        own, pending = hidden.get(code, []), waiting.get(code, [])
        findings, files = [each.finding for _, each in own], tuple(dict.fromkeys(source.path for source, _ in own))
        kinds = Counter(ignore.kind for _, each in own for ignore in each.ignores)
        kinds.update(IgnoreKind.UNSEEN_LOGGER for _, each in own if each.is_unseen)
        causes = tuple(kind for kind, _ in kinds.most_common())
        return RuleBacklog(code, [*findings, *pending][0].name, Waiting.of(findings), files, causes, len(pending))

    rules = map(backlog, hidden.keys() | waiting.keys())
    return sorted(rules, key=lambda x: (not x.files, x.hidden.by_hand, x.hidden.findings, x.pending, x.code))


def count_ignores(codebase: Codebase, progress: Progress) -> Counter[IgnoreKind]:
    """Those that apply to a migrated file: the items of `ignore`, the per-file keys, and the files with a header."""
    sources = codebase.readable(codebase.decider.linted(progress.decisions))
    ignores = {x for source in sources for x in ignores_of(codebase.decider, source)}
    return Counter(kind for kind, _ in {(x.kind, x.files or (x.source.path if x.header else x)) for x in ignores})


def _as_mended(codebase: Codebase, source: Source, hidden: Sequence[Hidden]) -> Iterator[Hidden]:
    """`migrate` makes a message lazy with LF101's fix, in place of ruff's."""
    is_eager = any(each.finding.code in EAGER_RUFF_CODES for each in hidden)
    lazy = codebase.linter.own_within_limits(source, {EAGER_MESSAGE}) if is_eager else []
    for each in hidden:
        ours = (x for x in lazy if x.ruff_code == each.finding.code and x.span.touches(each.finding.span))
        yield next((replace(each, finding=replace(each.finding, fixes=x.fixes)) for x in ours), each)


def _split(paths: Sequence[Path]) -> Iterator[tuple[tuple[Path, bool], Sequence[Path]]]:
    """Into the files of their common folder, and those of each of its subfolders."""
    top = Path(os.path.commonpath([path.parent for path in paths]))
    groups = grouped((top if path.parent == top else top / path.parts[len(top.parts)], path) for path in paths)
    for folder, files in groups.items():
        if len(files) > _REVIEWABLE and len({path.parent for path in files}) > 1:
            yield from _split(files)
        else:
            yield (folder, folder != top or len(groups) == 1), files


def _plan(codebase: Codebase, decider: Decider, source: Source) -> RuffPlan:
    has_eager_messages = bool(codebase.linter.own_within_limits(source, {EAGER_MESSAGE}))
    return decider.once_lifted(source.path, ask_eager_codes=has_eager_messages)


def _rehearsed(codebase: Codebase, plans: Mapping[Source, RuffPlan]) -> dict[Path, int]:
    """How many findings `migrate` would leave in each file, found by trying it in the mirror, where the plans run."""
    faults = unreadable(codebase, {source.path: plan for source, plan in plans.items()})
    files = rewrite_files(codebase, {each: plan for each, plan in plans.items() if each.path not in faults}, Options())
    return {path: len(file.left) for path, file in files.items()}


def _estimated(
    codebase: Codebase, copy: Mirror, olds: Mapping[Source, RuffPlan], waiting: Mapping[Path, Sequence[Finding]]
) -> dict[Path, int]:
    """Ruff's fixes, its formatter and the breaking of long lines, each on all the files at once.

    To what those leave come our own findings, and the fixes that the guards object to in the old texts.
    """
    left, plans = {}, {source.path: plan for source, plan in olds.items()}
    for _ in range(_ROUNDS):
        _rewrite_in_place(plans)
        now = {replace(Source.read(copy.place(path)), path=path): plan for path, plan in plans.items()}
        plans = {}
        for source, checked in codebase.linter.ruff_on_saved(now).items():
            left[source.path] = Waiting.of(checked.findings).by_hand
            with suppress(PastLimitError):
                if (split := split_long_lines(source, checked.findings)) != source:
                    copy.write([split])
                    plans[source.path] = now[source]
    rewriter = Rewriter(codebase)
    fixable = {x: safe for x in olds if (safe := [each for each in waiting[x.path] if SAFE_ONLY.allows(each)])}
    for source, plan in olds.items():
        ours = codebase.linter.own_within_limits(source, None)
        left[source.path] += sum(each.code != EAGER_MESSAGE and each.severity is not Severity.HINT for each in ours)
        if source in fixable and len(fixable) <= _MOST_GUARDED:
            left[source.path] += len(rewriter.fixer.held_back(source, fixable[source], plan))
    return left


def _rewrite_in_place(plans: Mapping[Path, RuffPlan]) -> None:
    batches = grouped((command, path) for path, plan in plans.items() for command in plan.lint + plan.format)
    for command in sorted(batches, key=lambda each: each.arguments.job is Job.FORMAT):
        fixing = ["--fix-only", "--no-unsafe-fixes"] * (command.arguments.job is Job.LINT)
        # A file that doesn't parse fails the run, and keeps its findings.
        with suppress(LintfrontError):
            command.ruff.run([*command.words, *fixing], command.cwd, files=batches[command])
