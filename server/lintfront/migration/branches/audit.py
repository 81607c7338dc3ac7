"""Telling a person's edits from the tools', in a commit that migrated some files."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.fixing.choosing import Policy
from lintfront.migration.batch.rewriting import ReportProgress, Rewriter, for_each
from lintfront.migration.codebase import Codebase
from lintfront.migration.gate.history import History
from lintfront.semantics.source.directives import directives
from lintfront.text import LINE_END, Source, minimal_edits


@dataclass(frozen=True)
class Audited:
    replayed: Source
    """What the tools alone make of the old version."""
    actual: Source
    plan: RuffPlan

    @property
    def is_mechanical(self) -> bool:
        return self.replayed.text == self.actual.text


def replay_since(codebase: Codebase, revision: str, progress: ReportProgress, *, unsafe: bool) -> list[Audited]:
    """Each file that was migrated since the revision."""
    history, rewriter = History(codebase, revision), Rewriter(codebase, Policy(unsafe))
    plain = Rewriter(codebase, Policy(unsafe), keeps_directives=False)
    migrated = {each.path: each for each in history.of(codebase.files) if each.gained}
    actuals = {path: codebase.read(path) for path in migrated}
    olds = {path: _as_saved_now(history.source(each), actuals[path]) for path, each in migrated.items()}
    plans = {old: migrated[path].now.plan for path, old in olds.items()}
    rewritten = rewriter.rewrite_all(plans, progress)

    def nearest(path: Path) -> Audited:
        actual, replays, plan = actuals[path], [rewritten[path]], migrated[path].now.plan
        if replays[0].text != actual.text and directives(actual):
            # Ruff alone may have migrated it.
            replays.append(plain.rewrite(olds[path], plan))
        if _suppressions(actual) > _suppressions(replays[0]):
            # Nothing records whether `--add-noqa` was given.
            replays.append(rewriter.silence(replays[0], plan))
        text = min((each.text for each in replays), key=lambda text: len(minimal_edits(text, actual.text)))
        return Audited(actual.with_text(text), actual, plan)

    return list(for_each(migrated, nearest).values())


def _as_saved_now(old: Source, actual: Source) -> Source:
    """Otherwise a change of line ends would bury the edit that matters."""
    return actual.with_text(old.text if old.newline == actual.newline else LINE_END.sub(actual.newline, old.text))


def _suppressions(source: Source) -> int:
    return sum(each.tool in ("ruff", "lintfront") for each in directives(source))
