"""A migration, worked out in full before anything is written."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan, version_warnings
from lintfront.ci.states import LISTS_OF_EXCLUDED, Cause
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.loop import automatic_fix, parses
from lintfront.fixing.saving import create, require_unchanged, save
from lintfront.linting.results import is_ours
from lintfront.migration.codebase import Codebase
from lintfront.migration.lifting import lift
from lintfront.migration.mechanical import Mechanic
from lintfront.migration.parallel import ReportProgress, for_each
from lintfront.text import Source
from lintfront.tools.ruff import SYNTAX_ERROR
from lintfront.tools.ruff_arguments import Job


@dataclass(frozen=True)
class Change:
    old: Source | None
    """None for a new config file."""
    new: Source
    is_config: bool = False


@dataclass(frozen=True)
class Plan:
    files: list[Path]
    changes: list[Change]
    """The configs come last."""
    left: list[tuple[Source, list[Finding]]]
    """For a person, in the new texts."""
    manual: list[str]
    """Config edits that a person has to make."""
    notes: list[str]
    warnings: list[str]
    """About ruff's version. The editor has shown these already, with the file's findings."""
    suppressed: int

    @property
    def summary(self) -> str:
        rewritten = sum(not change.is_config for change in self.changes)
        configs = " and ".join(change.new.path.name for change in self.changes if change.is_config)
        left = sum(len(findings) for _, findings in self.left)
        parts = {
            f"{rewritten:,} rewritten": self.changes,
            "nothing to change": not self.changes,
            f"{configs} updated": configs,
            f"{self.suppressed:,} suppressed": self.suppressed,
            f"{left:,} finding{'s' * (left != 1)} left": left,
            "a config still needs an edit by hand": self.manual,
        }
        told = ", ".join(part for part, applies in parts.items() if applies)
        return f"{len(self.files):,} file{'s' * (len(self.files) != 1)}: {told}."

    @property
    def unsafely_fixable(self) -> int:
        """Of what is left. Logging bugs don't count, since a migration never fixes them."""
        return sum(
            bool(automatic_fix(each, unsafe=True)) and not automatic_fix(each, unsafe=False)
            for _, findings in self.left
            for each in findings
            if each.code == EAGER_MESSAGE or not is_ours(each)
        )

    def apply(self) -> None:
        """All or nothing. Even if the process is killed, the configs are written last, so a rerun finishes the job."""
        for change in self.changes:
            if change.old:
                require_unchanged(change.old)
        started: list[Change] = []
        try:
            for change in self.changes:
                started.append(change)
                if change.old:
                    save(change.old, change.new)
                else:
                    create(change.new)
        except BaseException:
            for change in reversed(started):
                # A file that stays rewritten is still correct, and a rerun takes it from there.
                with suppress(LintfrontError, OSError):
                    _undo(change)
            raise


@dataclass(frozen=True)
class _Migrated:
    change: Change
    jobs: RuffPlan
    left: list[Finding]
    suppressed: int


def plan_migration(
    codebase: Codebase,
    paths: Sequence[Path],
    *,
    unsafe: bool = False,
    add_noqa: bool = False,
    progress: ReportProgress | None = None,
) -> Plan:
    lifting, mechanic = lift(codebase, paths), Mechanic(codebase)

    def migrate(path: Path) -> _Migrated:
        old, jobs = codebase.read(path), _jobs_once_lifted(codebase.decider, lifting.decider, path)
        _require_utf8(old)
        new = mechanic.rewrite(old, jobs, unsafe=unsafe)
        left = found = mechanic.left(new, jobs)
        _require_parsing(old, new, left)
        if found and add_noqa:
            new = mechanic.silence(new, jobs)
            left = mechanic.left(new, jobs)
            _require_parsing(old, new, left)
        return _Migrated(Change(old, new), jobs, left, suppressed=len(found) - len(left))

    files = for_each(paths, migrate, progress)
    migrated = [file.change.new.path for file in files if file.jobs.lint or file.jobs.format]
    if not migrated:
        raise LintfrontError(f"nothing was migrated. {' '.join(lifting.notes)}")
    configs = [Change(codebase.decider.files.source(path), new, True) for path, new in lifting.configs.items()]
    return Plan(
        migrated,
        [file.change for file in files if file.change.new != file.change.old] + configs,
        [(file.change.new, file.left) for file in files if file.left],
        lifting.manual,
        list(dict.fromkeys(lifting.notes)),
        version_warnings(*(file.jobs for file in files)),
        sum(file.suppressed for file in files),
    )


def batch_of(codebase: Codebase, path: Path) -> list[Path]:
    """The files that the same entry holds back, as `status` lists them. Of several entries, the narrowest."""
    decisions = codebase.decider.decide({*codebase.files, path})
    blockers = [blocker for blocker in decisions[path].blockers if blocker.is_exclusion]
    batches = [sorted(file for file, each in decisions.items() if blocker in each.blockers) for blocker in blockers]
    batch = min(batches, key=len, default=[path])
    # Where a list says which files are in, all the rest of the project is held back. The file's folder is the batch.
    if not any(blocker.cause in LISTS_OF_EXCLUDED for blocker in blockers):
        return [file for file in batch if file.parent == path.parent]
    return batch


def _jobs_once_lifted(current: Decider, lifted: Decider, path: Path) -> RuffPlan:
    """What CI will do to the file. A job that it would still not do is left out."""
    jobs, decision = lifted.as_migrated(path), lifted.decide_one(path)
    if any(blocker.cause is Cause.PER_FILE_IGNORES for blocker in current.decide_one(path).lint_blockers):
        # Ruff reads the config on disk, where they still stand.
        jobs = replace(jobs, lint=current.as_migrated(path, ask_eager_codes=False).lint)
    lint, formats = map(decision.is_possible, Job)
    return RuffPlan(jobs.lint * lint, jobs.format * formats, jobs.eager_codes if lint else frozenset())


def _require_utf8(source: Source) -> None:
    if not source.encoding.startswith("utf-8") and not source.text.isascii():
        raise LintfrontError(f"nothing was migrated: {source.path} is {source.encoding}, and ruff reads only UTF-8")


def _require_parsing(old: Source, new: Source, left: Sequence[Finding]) -> None:
    """Either parser alone may object to syntax that is only newer than it expects."""
    error = next((finding for finding in left if finding.code == SYNTAX_ERROR), None)
    if error and not parses(new):
        place = f"{new.path}:{new.position(error.span.start).row + 1}"
        cause = "would not parse after its fixes" if parses(old) else "does not parse"
        raise LintfrontError(f"nothing was migrated: {place} {cause}: {error.message}")


def _undo(change: Change) -> None:
    """Unless it wasn't written, or someone has edited it since."""
    path = change.new.path
    if path.is_file() and path.read_bytes() == change.new.encode():
        if change.old:
            save(change.new, change.old)
        else:
            path.unlink()
