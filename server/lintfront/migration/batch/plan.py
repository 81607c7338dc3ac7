"""A migration, worked out in full before anything is written."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan, version_warnings
from lintfront.ci.states import LISTS_OF_EXCLUDED
from lintfront.errors import LintfrontError
from lintfront.fixing.choosing import automatic_fix
from lintfront.fixing.saving import save_all
from lintfront.linting.results import is_ours
from lintfront.migration.batch.excludes import lift
from lintfront.migration.batch.rewriting import Options, Rewritten, rewrite_files, rewriting_notes, unreadable
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.first_config import set_up
from lintfront.migration.old_tools.handover import excuse_suppressions, hand_over
from lintfront.migration.runners.counterparts import require_ci
from lintfront.text import Source


@dataclass(frozen=True)
class FileChange:
    old: Source | None
    """None for a new config file."""
    new: Source
    is_config: bool = False

    @property
    def before(self) -> Source:
        return self.old or self.new.with_text("")

    @property
    def is_deletion(self) -> bool:
        return self.is_config and not self.new.text


class Plan:
    def __init__(
        self, codebase: Codebase, edits: ConfigEdits, files: Sequence[Path] = (), rewritten: Collection[Rewritten] = ()
    ) -> None:
        self.files, self.done_before = files, 0
        """With how many of them were migrated already."""
        changes = [FileChange(file.old, file.new) for file in rewritten]
        changes += [FileChange(codebase.decider.files.source(path), new, True) for path, new in edits.configs.items()]
        self.changes = [change for change in changes if change.new != change.old]
        """The configs come last."""
        self.left = [(file.new, file.left) for file in rewritten if file.left]
        """For a person, in the new texts."""
        self.manual = list(dict.fromkeys(edits.manual))
        """Config edits that a person has to make."""
        self.notes = list(dict.fromkeys([*edits.notes, *rewriting_notes(codebase, rewritten)]))
        self.warnings = [*edits.warnings, *version_warnings(*(file.jobs for file in rewritten))]
        """About CI and ruff's version. The editor has shown these already."""
        self.suppressed = sum(file.suppressed for file in rewritten)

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
        moved = len(self.files) - self.done_before
        return f"{moved:,} file{'s' * (moved != 1)}: {told}."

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
        save_all([(change.old, change.new) for change in self.changes])
        for change in self.changes:
            if change.is_deletion:
                change.new.path.unlink()


def plan_set_up(codebase: Codebase, *, formats: bool | None) -> Plan:
    """Ruff's first config and hooks. No other file changes."""
    if config := codebase.decider.configs.nearest(codebase.root):
        raise LintfrontError(f"ruff is set up already, in {config.path}. `lintfront status` shows what is left.")
    edits = ConfigEdits(codebase.decider)
    set_up(codebase, edits, formats=formats)
    require_ci(codebase, edits)
    pending = [path for path, each in edits.decider.decide(codebase.files).items() if each.backlog]
    return Plan(codebase, edits, pending)


def plan_migration(codebase: Codebase, paths: Sequence[Path], options: Options) -> Plan:
    edits, before = ConfigEdits(codebase.decider), codebase.decider.decide(paths)
    if not all(decision.adopted for decision in before.values()):
        set_up(codebase, edits)
    lift(codebase, edits, paths)
    plans = {path: plan for path in paths if (plan := edits.decider.once_lifted(path)).lint or plan.format}
    if not plans:
        raise LintfrontError(f"nothing was migrated. {' '.join(edits.notes)}")
    require_ci(codebase, edits)
    with under_edited_configs(codebase, edits, plans) as redirected:
        if faults := unreadable(codebase, redirected):
            return _plan_without(faults, codebase, list(plans), options)
        hand_over(codebase, edits, redirected)
        sources = {edits.headers.get(path) or codebase.read(path): plan for path, plan in redirected.items()}
        files = rewrite_files(codebase, sources, options)
    excuse_suppressions(codebase, edits, [each.new for each in files.values() if each.new != each.old])
    migration = Plan(codebase, edits, list(plans), files.values())
    migration.done_before = sum(not before[path].backlog for path in plans)
    return migration


def _plan_without(faults: Mapping[Path, str], codebase: Codebase, paths: Sequence[Path], options: Options) -> Plan:
    if not (others := [path for path in paths if path not in faults]):
        raise LintfrontError(f"nothing was migrated: {'; '.join(faults.values())}")
    plan = plan_migration(codebase, others, options)
    cure = "It stays as it is. Mend it, or mark its exclude entry `# lintfront: keep`."
    plan.notes += [f"{fault.rstrip('.')}. {cure}" for fault in faults.values()]
    return plan


@contextmanager
def under_edited_configs(
    codebase: Codebase, edits: ConfigEdits, plans: Mapping[Path, RuffPlan]
) -> Iterator[Mapping[Path, RuffPlan]]:
    if not edits.changes_rules:
        yield plans
        return
    with edits.decider.mirror(list(plans), codebase.all_files) as copy:
        yield {path: plan.run_in(copy) for path, plan in plans.items()}


def batch_of(codebase: Codebase, path: Path) -> list[Path]:
    """The files that the same entry holds back, as `status` lists them. Of several entries, the narrowest."""
    decisions = codebase.decider.decide({*codebase.files, path})
    blockers = [blocker for blocker in decisions[path].backlog if blocker.is_exclusion]
    batches = [sorted(file for file, each in decisions.items() if blocker in each.blockers) for blocker in blockers]
    batch = min(batches, key=len, default=[path])
    # Where a list says which files are in, all the rest of the project is held back. The file's folder is the batch.
    if not any(blocker.obstacle in LISTS_OF_EXCLUDED for blocker in blockers):
        return [file for file in batch if file.parent == path.parent]
    return batch
