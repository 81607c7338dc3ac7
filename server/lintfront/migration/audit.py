"""Telling a person's edits from the tools', in a commit that migrated some files."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from lintfront.checking.plan import RuffPlan
from lintfront.migration.codebase import Codebase, ReportProgress
from lintfront.migration.history import History
from lintfront.migration.mechanical import Mechanic
from lintfront.text import LINE_END, Source, split_lines


@dataclass(frozen=True)
class Audited:
    replayed: Source
    """What the tools alone make of the old version."""
    actual: Source

    @property
    def is_mechanical(self) -> bool:
        return self.replayed.text == self.actual.text


def replay_since(codebase: Codebase, revision: str, progress: ReportProgress) -> Iterator[Audited]:
    """Each file that was migrated since the revision."""
    history, mechanic = History(codebase, revision), Mechanic(codebase)
    migrated = [each for each in history.evolutions(codebase.files) if each.gained]
    for done, each in enumerate(migrated):
        progress(done, len(migrated), each.path)
        actual, old = codebase.read(each.path), history.source(each)
        # Otherwise a change of line ends would bury the edit that matters.
        old = actual.with_text(old.text if old.newline == actual.newline else LINE_END.sub(actual.newline, old.text))
        yield Audited(_nearest(_replays(mechanic, old, each.now.plan, actual), actual), actual)


def _replays(mechanic: Mechanic, old: Source, plan: RuffPlan, actual: Source) -> Iterator[Source]:
    """With each choice of `--unsafe-fixes` and `--add-noqa`, since nothing records which were given."""
    for unsafe in (False, True):
        replayed = mechanic.rewrite(old, plan, unsafe=unsafe)
        yield replayed
        if _suppressions(actual) > _suppressions(replayed):
            yield mechanic.silence(replayed, plan)


def _nearest(replays: Iterator[Source], actual: Source) -> Source:
    distances = {}
    for replayed in replays:
        if replayed.text == actual.text:
            return replayed
        before, after = split_lines(replayed.text), split_lines(actual.text)
        shared = sum(block.size for block in SequenceMatcher(None, before, after).get_matching_blocks())
        distances[replayed] = len(before) + len(after) - 2 * shared
    return min(distances, key=distances.__getitem__)


def _suppressions(source: Source) -> int:
    return source.text.count("# noqa") + source.text.count("# lintfront: ignore")
