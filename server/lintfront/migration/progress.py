"""How far a migration is, and what each remaining batch would cost."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.plan import RuffPlan
from lintfront.ci.states import Blocker, Decision, State
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.loop import automatic_fix
from lintfront.linting.linter import Linter
from lintfront.linting.results import Checked
from lintfront.text import Source, split_lines
from lintfront.tools.ruff_arguments import Job


@dataclass(frozen=True)
class Share:
    migrated: int
    total: int


@dataclass(frozen=True)
class Waiting:
    """What ruff would say of a pending file."""

    findings: int
    fixable: int

    @classmethod
    def of(cls, findings: Sequence[Finding]) -> Waiting:
        return cls(len(findings), sum(automatic_fix(finding, unsafe=False) is not None for finding in findings))


@dataclass(frozen=True)
class Batch:
    """The files that one entry holds back. A file with several blockers is in the batch of each."""

    blocker: Blocker
    jobs: tuple[Job, ...]
    files: tuple[Path, ...]
    lines: int
    waiting: Waiting | None
    """None if ruff could count none of the files."""

    @property
    def cost(self) -> tuple[float, ...]:
        """What a person must fix weighs most."""
        if self.waiting is None:
            return (math.inf,)
        return self.waiting.findings - self.waiting.fixable, self.waiting.findings, self.lines


@dataclass(frozen=True)
class Progress:
    decisions: Mapping[Path, Decision]
    lines: Mapping[Path, int]
    waiting: Mapping[Path, Waiting]
    batches: Sequence[Batch]
    """The cheapest first."""
    problems: Sequence[str]
    """Why some findings could not be counted."""

    def file_share(self, job: Job) -> Share:
        return Share(len(self._migrated(job)), len(self.decisions))

    def line_share(self, job: Job) -> Share:
        return Share(sum(self.lines[path] for path in self._migrated(job)), sum(self.lines.values()))

    def _migrated(self, job: Job) -> list[Path]:
        return [path for path, decision in self.decisions.items() if not decision.blockers_of(job)]


def measure(paths: Sequence[Path], decider: Decider, linter: Linter) -> Progress:
    decisions = decider.decide(paths)
    sources = {}
    for path in paths:
        # An unreadable file still has a state. `check` reports it.
        with suppress(LintfrontError):
            sources[path] = Source.read(path)
    lines = {path: len(split_lines(sources[path].text)) if path in sources else 0 for path in paths}
    # By config, since a pending folder may hold a broken one that CI never reads.
    groups: dict[object, dict[Source, RuffPlan]] = defaultdict(dict)
    for path, source in sources.items():
        if decisions[path].lint is State.PENDING and decisions[path].can_be_previewed:
            groups[decider.configs.nearest(path.parent)][source] = decider.as_migrated(path, ask_eager_codes=False)
    waiting, failures = {}, Checked()
    for plans in groups.values():
        with failures.surviving():
            for source, checked in linter.ruff_on_saved(plans).items():
                waiting[source.path] = Waiting.of(checked.findings)
                failures.problems += checked.problems
    return Progress(decisions, lines, waiting, _batches(decisions, lines, waiting), failures.problems)


def _batches(
    decisions: Mapping[Path, Decision], lines: Mapping[Path, int], waiting: Mapping[Path, Waiting]
) -> list[Batch]:
    held: dict[Blocker, list[Path]] = defaultdict(list)
    for path, decision in decisions.items():
        for blocker in decision.blockers:
            held[blocker].append(path)
    # The same entry on the lint hook and on the format hook makes one batch.
    twins: dict[object, list[Blocker]] = defaultdict(list)
    for blocker, paths in held.items():
        twins[blocker.cause, blocker.entry and blocker.entry.pattern, *paths].append(blocker)
    batches = []
    for blockers in twins.values():
        blocker, paths = blockers[0], held[blockers[0]]
        jobs = tuple(job for job in Job if any(set(blockers) & set(decisions[path].blockers_of(job)) for path in paths))
        counts = [waiting[path] for path in paths if path in waiting and Job.LINT in jobs]
        total = Waiting(sum(each.findings for each in counts), sum(each.fixable for each in counts))
        counted = total if counts or Job.LINT not in jobs else None
        batches.append(Batch(blocker, jobs, tuple(paths), sum(lines[path] for path in paths), counted))
    return sorted(batches, key=lambda batch: batch.cost)
