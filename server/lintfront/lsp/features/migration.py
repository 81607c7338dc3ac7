"""Migrating a file, its batch or a rule as one edit, which the editor can undo."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.lsp.client import FileEdit
from lintfront.lsp.documents import Document
from lintfront.lsp.saves import is_on_disk
from lintfront.lsp.session import Session
from lintfront.text import Edit, Source, minimal_edits
from lintfront.workspace import CONFIG_NAMES, Workspace, boms, migrating
from lintfront.workspace.migrating import FileChange, Plan
from lintfront.workspace.unsaved_configs import require_saved

LIFT_RULES = "lintfront.applyLiftRules"


class Planner(Protocol):
    def __call__(self, workspace: Workspace, path: Path, *, progress: Callable[[int, int, Path], None]) -> Plan: ...


@dataclass(frozen=True)
class Migration:
    title: str
    command: str
    plan: Planner

    async def apply(self, session: Session, document: Document, token: types.ProgressToken | None) -> dict[str, Any]:
        plan, files = await self.prepare(session, document, token)
        for file, change in zip(files, plan.changes, strict=True):
            session.saves.migrating(file.document.path, [_old(change).text, change.new.text])
        applied = bool(files) and await session.client.apply(self.title, *files, is_refactoring=True)
        configs = [file.document for file, change in zip(files, plan.changes, strict=True) if change.is_config]
        if applied or not files:
            await _finish(session, plan)
        return {
            "applied": applied,
            "changed": [file.document.uri for file in files],
            "configs": [config.uri for config in configs],
        }

    async def prepare(
        self, session: Session, document: Document, token: types.ProgressToken | None = None
    ) -> tuple[Plan, list[FileEdit]]:
        if session.files.is_untitled(document):
            raise LintfrontError("Save the file before migrating it.")

        open_configs = [each.source for each in session.files if each.path.name in CONFIG_NAMES]

        def plan_with_edits() -> tuple[Plan, list[list[Edit]]]:
            plan = self.plan(session.workspace, document.path, progress=lambda done, total, _: report(done, total))
            require_saved(plan, open_configs)
            return plan, [minimal_edits(_old(change).text, change.new.text) for change in plan.changes]

        async with session.progress.showing("Migrating", token) as report:
            plan, edits = await session.workers.on_request(plan_with_edits)
        return plan, [_file_edit(session, *planned) for planned in zip(plan.changes, edits, strict=True)]


MIGRATIONS = (
    Migration("Migrate this file", "lintfront.applyMigrateFile", migrating.plan_for_file),
    Migration("Migrate this batch", "lintfront.applyMigrateBatch", partial(migrating.plan_for_file, batch=True)),
)
BY_COMMAND = {migration.command: migration for migration in MIGRATIONS}


def rule_lift(offset: int) -> Migration:
    """For the `# ruff: noqa: CODES` header, or the config's ignore, at the offset."""
    return Migration("Stop ignoring rules", LIFT_RULES, partial(migrating.plan_rule_lift, offset=offset))


def warn_of_manual_steps(session: Session, plan: Plan) -> None:
    for instruction in plan.manual:
        session.client.show(instruction, types.MessageType.Warning)


async def _finish(session: Session, plan: Plan) -> None:
    """Success is claimed only for what the disk shows, if the client has promised to save."""
    configs = [change.new.path.name for change in plan.changes if change.is_config]
    reminders = []
    if not session.client.can.saves_migrations:
        reminders = [f"Ruff sees the change once {name} is saved." for name in configs]
    elif configs:
        if strays := [change.new.path.name for change in plan.changes if not is_on_disk(change.new)]:
            fault = f"{_some(strays)} could not be saved, or changed while being saved"
            session.client.show(f"The migration is not finished: {fault}. Save it, or undo.", types.MessageType.Error)
            return
        await _drop_boms(session, plan)
        if names := [change.new.path.name for change in plan.changes if _has_other_line_ends(change.new)]:
            reminders = [f"The editor kept the line ends of {_some(names)}: run ruff's formatter to change them."]
    session.client.show(" ".join([plan.summary, *plan.notes, *reminders]))
    warn_of_manual_steps(session, plan)


async def _drop_boms(session: Session, plan: Plan) -> None:
    session.look_at_disk()
    dropped = await session.workers.on_request(lambda: boms.drop_boms(session.workspace, plan.files))
    for change in plan.changes:
        if change.new.path in dropped:
            document = session.files.read(change.new.path)
            session.client.offer_reload(document)
            if _old(change).text != change.new.text:  # Otherwise there is nothing to undo.
                session.saves.had_bom[document.path] = _old(change).text


def _has_other_line_ends(planned: Source) -> bool:
    return Source.read(planned.path).newline != planned.newline


def _some(names: list[str]) -> str:
    return " and ".join(names if len(names) <= 2 else [names[0], f"{len(names) - 1} other files"])


def _old(change: FileChange) -> Source:
    return change.old or change.new.with_text("")


def _file_edit(session: Session, change: FileChange, edits: list[Edit]) -> FileEdit:
    files, old = session.files, _old(change)
    document = files.read(old.path) if change.old else files.opened_as(old.path) or files.closed(old)
    if document.source.text != old.text:
        raise LintfrontError(f"{old.path.name} changed while the migration was planned. Nothing was edited; try again.")
    return FileEdit(document, edits, creates_file=change.old is None)
