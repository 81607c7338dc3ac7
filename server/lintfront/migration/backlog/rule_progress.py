"""The backlog by rule: what ignores hide in the migrated files, and what waits in the pending ones."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from lintfront.findings import Finding
from lintfront.migration.backlog.progress import Progress, Waiting
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import IgnoreKind, ignores_of
from lintfront.migration.ignores.hidden_findings import Hidden, hidden_findings, readable
from lintfront.migration.ignores.logger_objects import unseen_loggers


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


def by_rule(codebase: Codebase, progress: Progress) -> list[RuleBacklog]:
    """The cheapest to lift comes first."""
    hidden: dict[str, list[tuple[Path, Hidden]]] = defaultdict(list)
    kinds: dict[str, Counter[IgnoreKind]] = defaultdict(Counter)
    loggers = unseen_loggers(codebase, _linted(progress))
    for source, found in hidden_findings(codebase, _linted(progress), loggers).items():
        for each in found:
            hidden[each.finding.code].append((source.path, each))
            otherwise = [IgnoreKind.UNSEEN_LOGGER] * (source.path in loggers)
            kinds[each.finding.code].update([ignore.kind for ignore in each.ignores] or otherwise)
    waiting: list[Finding] = [finding for findings in progress.waiting.values() for finding in findings]
    pending = Counter(finding.code for finding in waiting)
    names = {each.code: each.name for each in [*waiting, *(found[0][1].finding for found in hidden.values())]}
    rules = [
        RuleBacklog(
            code,
            name,
            Waiting.of([each.finding for _, each in hidden[code]]),
            tuple(dict.fromkeys(path for path, _ in hidden[code])),
            tuple(kind for kind, _ in kinds[code].most_common()),
            pending[code],
        )
        for code, name in names.items()
    ]
    return sorted(rules, key=lambda x: (not x.files, x.hidden.by_hand, x.hidden.findings, x.pending, x.code))


def count_ignores(codebase: Codebase, progress: Progress) -> Counter[IgnoreKind]:
    """Those that apply to a migrated file: the items of `ignore`, the per-file keys, and the files with a header."""
    ignores = {x for source in readable(codebase, _linted(progress)) for x in ignores_of(codebase.decider, source)}
    return Counter(kind for kind, _ in {(x.kind, x.files or (x.source.path if x.header else x)) for x in ignores})


def _linted(progress: Progress) -> list[Path]:
    return [path for path, decision in progress.decisions.items() if decision.plan.lint]
