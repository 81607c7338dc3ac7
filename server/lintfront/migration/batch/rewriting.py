"""Taking a batch of files through ruff's fixes and formatter, and finding out what is left for a person."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.formatting import added_suppressions
from lintfront.fixing.loop import parses
from lintfront.fixing.silencing import with_comments
from lintfront.migration.batch.mechanical import Mechanic
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.markers import silenced_in_strings
from lintfront.migration.parallel import ReportProgress, for_each
from lintfront.text import Source
from lintfront.tools.ruff import SYNTAX_ERROR


@dataclass(frozen=True)
class Rewritten:
    old: Source
    new: Source
    jobs: RuffPlan
    left: list[Finding]
    suppressed: int


def rewrite_files(
    codebase: Codebase,
    plans: Mapping[Source, RuffPlan],
    *,
    unsafe: bool,
    add_noqa: bool,
    progress: ReportProgress | None,
) -> dict[Path, Rewritten]:
    mechanic = Mechanic(codebase)
    for source in plans:
        _require_utf8(source)
    _require_readable(codebase, plans)
    given = {source.path: (source, plan) for source, plan in plans.items()}
    rewritten = mechanic.rewrite_all(plans, unsafe=unsafe, progress=progress)

    def finish(path: Path) -> Rewritten:
        (old, jobs), new = given[path], rewritten[path]
        left = found = mechanic.left(new, jobs)
        if silenced := list(silenced_in_strings(new, left)):
            new = with_comments(new, silenced)
            left = found = mechanic.left(new, jobs)
        _require_parsing(old, new, left)
        if found and add_noqa:
            new = mechanic.silence(new, jobs)
            left = mechanic.left(new, jobs)
            _require_parsing(old, new, left)
        return Rewritten(codebase.read(path), new, jobs, left, len(found) - len(left))

    return {file.new.path: file for file in for_each(list(given), finish, None)}


def rewriting_notes(codebase: Codebase, files: Collection[Rewritten]) -> Iterator[str]:
    places: dict[str, list[str]] = {}
    for file in files:
        for directive in added_suppressions(file.old, file.new):
            row = file.new.position(directive.span.start).row + 1
            places.setdefault(file.new[directive.span], []).append(f"{codebase.name(file.new.path)}:{row}")
    for comment, found in sorted(places.items()):
        why = ", so that a comment that a tool reads stays as it is" * comment.startswith("# fmt")
        yield f"Added `{comment}`{why}: {', '.join(found)}."


def _require_utf8(source: Source) -> None:
    if not source.encoding.startswith("utf-8") and not source.text.isascii():
        raise LintfrontError(f"nothing was migrated: {source.path} is {source.encoding}, and ruff reads only UTF-8")


def _require_readable(codebase: Codebase, plans: Mapping[Source, RuffPlan]) -> None:
    """Before the slow part, and for all such files at once. Ruff may know syntax that this Python doesn't."""
    errors = {
        source.path: f"{source.position(error.span.start).row + 1} does not parse: {error.message}"
        for source, plan in plans.items()
        if not parses(source)
        if (error := next((x for x in codebase.linter.ruff(source, plan) if x.code == SYNTAX_ERROR), None))
    }
    if errors:
        first, *others = sorted(errors)
        more = f". Nor do these: {', '.join(map(codebase.name, others))}" if others else ""
        cure = "Mend such a file, or exclude it by an entry marked `# lintfront: keep`."
        raise LintfrontError(f"nothing was migrated: {first}:{errors[first]}{more}. {cure}")


def _require_parsing(old: Source, new: Source, left: Sequence[Finding]) -> None:
    """Either parser alone may object to syntax that is only newer than it expects."""
    error = next((finding for finding in left if finding.code == SYNTAX_ERROR), None)
    if error and not parses(new):
        place = f"{new.path}:{new.position(error.span.start).row + 1}"
        cause = "would not parse after its fixes" if parses(old) else "does not parse"
        raise LintfrontError(f"nothing was migrated: {place} {cause}: {error.message}")
