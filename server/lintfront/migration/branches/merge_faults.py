"""What is wrong with a merged file and with neither of its sides. Git sees no conflict in that."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.guards.names import taken_names
from lintfront.migration.batch.rewriting import Rewriter
from lintfront.migration.branches.merging import Sides
from lintfront.text import Source
from lintfront.tools.documents import read_document

# Names that are undefined, defined twice or used too early, and keys that are given twice.
_CLASHES = ("F601", "F811", "F821", "F822", "F823")


def source_fault(rewriter: Rewriter, sides: Sides[Source], merged: Source, plan: RuffPlan) -> str | None:
    to_ours = {harm.reason for harm in rewriter.fixer.guard.harms(sides.ours, merged)}
    if harm := next(
        (harm for harm in rewriter.fixer.guard.harms(sides.theirs, merged) if harm.reason in to_ours), None
    ):
        return harm.reason

    def faults(source: Source) -> dict[object, Finding]:
        ruffs = (each for command in plan.lint[:1] for each in command.selecting(_CLASHES).check(source))
        ours = (each for each in rewriter.ours(source) if each.code.startswith("LF0"))
        return {(each.code, source[each.span]): each for each in ruffs} | {
            (each.code, each.message): each for each in ours
        }

    known = faults(sides.ours).keys() | faults(sides.theirs).keys()
    for key, found in faults(merged).items():
        if key not in known:
            return f"{found.code} on line {merged.position(found.span.start).row + 1}, {found.message}"
    return None


def lost_name(rewriter: Rewriter, sides: Sides[Source], merged: Source, conflicted: Iterable[Path]) -> str | None:
    """One side removed it, and a file from the other takes it. What a conflicted file will take isn't known yet."""
    guard = rewriter.fixer.guard.having(Source(path, "") for path in conflicted)
    harms = (harm for side in (sides.ours, sides.theirs) for harm in guard.harms(side, merged, [taken_names]))
    return next((harm.reason for harm in harms), None)


def config_fault(sides: Sides[Source], merged: Source) -> str | None:
    """As when both sides add the same key, in different places."""
    return None if _syntax_error(sides.ours) or _syntax_error(sides.theirs) else _syntax_error(merged)


def _syntax_error(config: Source) -> str | None:
    try:
        read_document(config)
    except LintfrontError as error:
        return " ".join(str(error.__cause__).split())
    return None
