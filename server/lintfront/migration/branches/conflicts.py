"""Settling the merge conflicts that a migration caused, by migrating all three versions before they are merged."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.fixing.saving import save
from lintfront.migration.batch.rewriting import Rewriter
from lintfront.migration.branches.judging import Result, Settled, merge_fault
from lintfront.migration.branches.merging import Merged, Sides, merge_bytes, with_merged_lists
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools.documents import read_document
from lintfront.tools.git import Repository

_STAGES = Sides("2", "1", "3")
_REGULAR_FILE = "100"
_LABEL = re.compile(rb"(?m)^(<{7,}|\|{7,}|>{7,}) ([^\r\n]*)")
_CONFLICT = re.compile(rb"(?ms)^<{7}[^\n]*\n(.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n")


@dataclass(frozen=True)
class Conflict:
    repository: Repository
    path: Path
    blobs: dict[str, str]
    """By stage. Only regular files."""

    @cached_property
    def refusal(self) -> str | None:
        """Why it can't be merged again."""
        if not (_STAGES.ours in self.blobs and _STAGES.theirs in self.blobs and self.path.is_file()):
            return "one side deleted or moved it"
        name = self.repository.filter_of(self.path)
        return name and f"it needs git's filter `{name}`, and Lintfront runs none"

    def has_markers(self) -> bool:
        return self.path.is_file() and bool(_LABEL.search(self.path.read_bytes()))

    def sides(self) -> Sides[Source]:
        """The base of a file that both sides added is empty."""
        return Sides(*(Source.decode(self.path, data) for data in self._contents))

    def both_sides(self) -> Source:
        """One after the other: unlike the file with its markers, this parses, and it takes all that either takes."""
        sides = self.sides()
        return sides.ours.with_text(sides.ours.text + sides.ours.newline + sides.theirs.text)

    def labels(self) -> Sides[str]:
        found = {marker[:1]: label.decode(errors="replace") for marker, label in _LABEL.findall(self.path.read_bytes())}
        return Sides(found.get(b"<", "ours"), found.get(b"|", "base"), found.get(b">", "theirs"))

    def is_untouched(self) -> bool:
        """Is the file as git left it? Only some merge strategies record that, so it may have to be made again."""
        current, name = _LABEL.sub(rb"\1", self.path.read_bytes()), self.repository.relative(self.path)
        recorded = self.repository.run("cat-file", "--filters", f"AUTO_MERGE:{name}", ok=(0, 128))
        if not recorded.returncode and _LABEL.sub(rb"\1", recorded.stdout) == current:
            return True
        return _reading(current) == _reading(merge_bytes(self.repository, self._contents, self.labels()).data)

    def merge(self, sides: Sides[Source]) -> Merged:
        return merge_bytes(self.repository, Sides(*(side.encode() for side in sides)), self.labels())

    @cached_property
    def _contents(self) -> Sides[bytes]:
        words = ("cat-file", "--filters", f"--path={self.repository.relative(self.path)}")
        return Sides(*(self.repository.run(*words, self.blobs[x]).stdout if x in self.blobs else b"" for x in _STAGES))


def conflicts(repository: Repository) -> list[Conflict]:
    blobs: dict[str, dict[str, str]] = defaultdict(dict)
    for line in repository.names("ls-files", "--unmerged", "-z"):
        details, _, name = line.partition("\t")
        mode, blob, stage = details.split()
        blobs[name].update({stage: blob} if mode.startswith(_REGULAR_FILE) else {})
    return [Conflict(repository, repository.root / name, stages) for name, stages in blobs.items()]


def settle_config(codebase: Codebase, conflict: Conflict) -> Settled:
    if refusal := conflict.refusal:
        return Settled(conflict.path, Result.LEFT_ALONE, refusal)
    before, sides = Source.read(conflict.path), conflict.sides()
    merged = conflict.merge(with_merged_lists(codebase, sides))
    # As when both sides add the same key, in different places.
    is_judged = not (merged.conflicts or _syntax_error(sides.ours) or _syntax_error(sides.theirs))
    fault = _syntax_error(Source.decode(conflict.path, merged.data)) if is_judged else None
    return _write(conflict, before, merged, fault)


def _syntax_error(config: Source) -> str | None:
    try:
        read_document(config)
    except LintfrontError as error:
        return " ".join(str(error.__cause__).split())
    return None


def settle_source(rewriter: Rewriter, conflict: Conflict, plan: RuffPlan, conflicted: Collection[Path]) -> Settled:
    if conflict.refusal or not (plan.lint or plan.format):
        return Settled(conflict.path, Result.LEFT_ALONE, conflict.refusal or "it is not migrated")
    before, sides = Source.read(conflict.path), conflict.sides()
    base = rewriter.rewrite(sides.base, plan)
    # An import that one side stopped using stays until they are merged, since the other may have begun to use it.
    shared = rewriter.fixer.guard.structure(base).outline.bindings
    ours, theirs = (rewriter.rewrite(side, plan, keeping=shared) for side in (sides.ours, sides.theirs))
    merged = conflict.merge(tidy := Sides(ours, base, theirs))
    if merged.conflicts:
        return _write(conflict, before, merged)
    # Two tidy edits can add up to an untidy file, or to a broken one.
    result = Source.decode(conflict.path, merged.data)
    if not (fault := merge_fault(rewriter, tidy, result, plan, conflicted)):
        result = rewriter.rewrite(result, plan)
    return _write(conflict, before, Merged(result.encode(), 0), fault)


def _write(conflict: Conflict, before: Source, merged: Merged, fault: str | None = None) -> Settled:
    """A file that is already what would be written comes from an earlier run."""
    path, repository = conflict.path, conflict.repository
    if before.encode() != merged.data:
        if not conflict.is_untouched():
            return Settled(path, Result.LEFT_ALONE, "it was edited since the merge")
        save(before, Source.decode(path, merged.data))
    if merged.conflicts:
        detail = "1 real conflict remains" if merged.conflicts == 1 else f"{merged.conflicts} real conflicts remain"
        return Settled(path, Result.CONFLICTS_REMAIN, detail)
    if fault:
        detail = f"merged but not staged, since it is worse than both sides: {fault}"
        return Settled(path, Result.CONFLICTS_REMAIN, detail)
    repository.run("add", "--", f":(literal){repository.relative(path)}")
    return Settled(path, Result.RESOLVED)


def _reading(data: bytes) -> tuple[bytes, bytes]:
    """The file with every conflict settled for ours, and for theirs. That doesn't depend on the markers' style."""
    return _CONFLICT.sub(rb"\1", data), _CONFLICT.sub(rb"\2", data)
