"""Migrating a file or its batch as one edit, which the editor can undo."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.lsp.client import FileEdit
from lintfront.lsp.documents import Document
from lintfront.lsp.session import Session
from lintfront.text import Edit, Source, minimal_edits
from lintfront.workspace import Cancellation, migrating

if TYPE_CHECKING:
    from lintfront.workspace.migrating import Change, Plan


@dataclass(frozen=True)
class Migration:
    title: str
    command: str
    is_batch: bool

    async def apply(self, session: Session, document: Document, token: types.ProgressToken | None) -> dict[str, Any]:
        plan, files = await self.prepare(session, document, token)
        applied = bool(files) and await session.client.apply(self.title, *files, is_refactoring=True)
        configs = [file.document for file, change in zip(files, plan.changes, strict=True) if change.is_config]
        if applied or not files:
            unsaved = [] if session.client.can.saves_migrations else configs
            reminders = [f"Ruff sees the change once {config.path.name} is saved." for config in unsaved]
            session.client.show(" ".join([plan.summary, *plan.notes, *reminders]))
            warn_of_manual_steps(session, plan)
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

        def plan_with_edits(cancel: Cancellation) -> tuple[Plan, list[list[Edit]]]:
            plan = migrating.plan_for_file(
                session.workspace,
                document.path,
                cancel,
                batch=self.is_batch,
                progress=lambda done, total, _: report(done, total),
            )
            return plan, [minimal_edits(_old(change).text, change.new.text) for change in plan.changes]

        async with session.progress.showing("Migrating", token) as report:
            plan, edits = await session.workers.on_request(plan_with_edits)
        return plan, [_file_edit(session, *planned) for planned in zip(plan.changes, edits, strict=True)]


MIGRATIONS = (
    Migration("Migrate this file", "lintfront.applyMigrateFile", is_batch=False),
    Migration("Migrate this batch", "lintfront.applyMigrateBatch", is_batch=True),
)
BY_COMMAND = {migration.command: migration for migration in MIGRATIONS}


def warn_of_manual_steps(session: Session, plan: Plan) -> None:
    for instruction in plan.manual:
        session.client.show(instruction, types.MessageType.Warning)


def _old(change: Change) -> Source:
    return change.old or change.new.with_text("")


def _file_edit(session: Session, change: Change, edits: list[Edit]) -> FileEdit:
    files, old = session.files, _old(change)
    document = files.read(old.path) if change.old else files.opened_as(old.path) or files.closed(old)
    if document.source.text != old.text:
        raise LintfrontError(f"{old.path.name} changed while the migration was planned. Nothing was edited; try again.")
    return FileEdit(document, edits, creates_file=change.old is None)
