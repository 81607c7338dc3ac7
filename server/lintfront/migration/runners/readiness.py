"""What is left to do before CI runs ruff."""

from __future__ import annotations

from lintfront.ci.sites import Syntax
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.old_tools.catalog import NAMES
from lintfront.migration.old_tools.replacement import enforced_jobs
from lintfront.migration.runners.counterparts import counterparts
from lintfront.tools.ruff_arguments import Job


def require_ci(codebase: Codebase, edits: ConfigEdits) -> None:
    """Leaves the lines to add as to-dos. Where the project has no CI that can be read, that is only noted."""
    decider, invocations = edits.decider, edits.decider.invocations(NAMES)
    if not any(each.enforcement for each in invocations):
        edits.warnings += ["No CI job is seen to run ruff."] * (not enforced_jobs(decider))
        return
    # A config shows which jobs are meant.
    configs = set(filter(None, (decider.configs.nearest(path.parent) for path in codebase.files)))
    formats = any(each.value("format") and each.value("format", "exclude") != ["*"] for each in configs)
    lints = any(each.value("lint", "select") for each in configs)
    enforced, version = enforced_jobs(decider), decider.main_command(Job.LINT, codebase.files[0]).ruff.version
    lacking = {*[Job.LINT] * (lints or not enforced), *[Job.FORMAT] * formats} - enforced
    found = counterparts(codebase, decider, version, formats=formats) if lacking else []
    missing = [each for each in found if each.use.is_enforced and each.use.tool.job in lacking]
    edits.manual += [each.instruction for each in missing]
    if not enforced and not missing:
        is_hook = any(each.program == "ruff" and each.site.syntax is Syntax.HOOK for each in invocations)
        way = "pre-commit.ci does, give the hooks a `ci:` key" if is_hook else "one does, use Lintfront's `ci` setting"
        step = f"pip install ruff=={version} && ruff check ." + " && ruff format --check ." * formats
        edits.manual.append(f"No CI job is seen to run ruff. If {way}. Otherwise add the step: {step}")
