"""The backlog by rule: what ignores hide in the migrated files, and what waits in the pending ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lintfront.ci.plan import EAGER_MESSAGE, EAGER_RUFF_CODES
from lintfront.grouping import grouped
from lintfront.migration.backlog.progress import Progress, Waiting
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import IgnoreKind, ignores_of
from lintfront.migration.ignores.hidden_findings import Hidden, hidden_findings, readable, unseen_loggers
from lintfront.text import Source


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


def _as_mended(codebase: Codebase, source: Source, hidden: Sequence[Hidden]) -> Iterator[Hidden]:
    """`migrate` makes a message lazy with LF101's fix, in place of ruff's."""
    is_eager = any(each.finding.code in EAGER_RUFF_CODES for each in hidden)
    lazy = codebase.linter.own_within_limits(source, {EAGER_MESSAGE}) if is_eager else []
    for each in hidden:
        ours = (x for x in lazy if x.ruff_code == each.finding.code and x.span.touches(each.finding.span))
        yield next((replace(each, finding=replace(each.finding, fixes=x.fixes)) for x in ours), each)


def count_ignores(codebase: Codebase, progress: Progress) -> Counter[IgnoreKind]:
    """Those that apply to a migrated file: the items of `ignore`, the per-file keys, and the files with a header."""
    sources = readable(codebase, codebase.decider.linted(progress.decisions))
    ignores = {x for source in sources for x in ignores_of(codebase.decider, source)}
    return Counter(kind for kind, _ in {(x.kind, x.files or (x.source.path if x.header else x)) for x in ignores})
