"""What is left to do before CI runs ruff."""

from __future__ import annotations

from lintfront.ci.invocations import Enforcement
from lintfront.ci.sites import Syntax
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.excludes.permanent import is_backlog
from lintfront.migration.old_tools.replacement import is_ruff_enforced
from lintfront.migration.runners.counterparts import counterparts
from lintfront.tools.ruff_arguments import Job


def require_ci(codebase: Codebase, edits: ConfigEdits) -> None:
    """Leaves the lines to add as to-dos. Where the project has no CI that can be read, that is only noted."""
    decider = edits.decider
    if is_ruff_enforced(decider):
        return
    invocations = decider.invocations()
    if all(each.enforcement is Enforcement.NOT_RUN for each in invocations):
        edits.warnings.append("No CI job is seen to run ruff.")
        return
    version = decider.main_command(Job.LINT, codebase.files[0]).ruff.version
    formats = any(
        not each.format_blockers or is_backlog(each, Job.FORMAT) for each in decider.decide(codebase.files).values()
    )
    found = counterparts(codebase, decider, version, formats=formats)
    step = f"pip install ruff=={version} && ruff check ." + " && ruff format --check ." * formats
    is_hook = any(each.program == "ruff" and each.site.syntax is Syntax.HOOK for each in invocations)
    hosted = (
        "pre-commit.ci does, add a `ci:` key to the hooks' config"
        if is_hook
        else "one does, use Lintfront's `ci` setting"
    )
    edits.manual += [each.instruction for each in found if each.use.is_enforced] or [
        f"No CI job is seen to run ruff. If {hosted}. Otherwise add the step: {step}"
    ]
