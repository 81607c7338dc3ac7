"""Migrating a file, its batch or a rule as one edit, which the editor can undo."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.lsp.client import FileEdit
from lintfront.lsp.documents import Document, saved_text
from lintfront.lsp.saves import is_on_disk, wait_for_changes
from lintfront.lsp.session import Session
from lintfront.text import Edit, Source, minimal_edits
from lintfront.workspace import CONFIG_NAMES
from lintfront.workspace.editor_migration import drop_boms, require_saved

if TYPE_CHECKING:  # The planners take a tenth of the start to import, so each use imports them.
    from lintfront.workspace.migrating import FileChange, Plan

LIFT_RULES = "lintfront.applyLiftRules"


@dataclass(frozen=True)
class Migration:
    title: str
    is_batch: bool = False
    rules_at: int | None = None
    """The offset of a `# ruff: noqa: CODES` header or of a config's ignore, to lift its rules instead."""

    async def apply(self, session: Session, document: Document, token: types.ProgressToken | None) -> dict[str, Any]:
        plan, files = await self.prepare(session, document, token)
        from lintfront.workspace.migrating import FileChange

        # A file that was cleaned by hand needs no edit, but the config must not reach the disk without it.
        unedited = filter(None, map(session.files.opened_as, set(plan.files) - {x.new.path for x in plan.changes}))
        unsaved = [each for each in unedited if files and not is_on_disk(each.source)]
        steps = [
            *((FileEdit(each, []), FileChange(each.source, each.source)) for each in unsaved),
            *zip(files, plan.changes, strict=True),
        ]
        for file, change in steps:
            session.saves.migrating(file.document.path, [change.before.text, change.new.text])
        edits = [file for file, _ in steps]
        applied = bool(files) and await session.client.apply(self.title, *edits, is_refactoring=True)
        if applied and session.client.can.saves_migrations:
            applied = await _save_or_undo(session, steps)
        if applied or not files:
            await _finish(session, plan, [change.new for _, change in steps])
        return {
            "applied": applied,
            "changed": [file.document.uri for file in files],
            "configs": [file.document.uri for file, change in steps if change.is_config],
        }

    async def prepare(
        self, session: Session, document: Document, token: types.ProgressToken | None = None
    ) -> tuple[Plan, list[FileEdit]]:
        if session.files.is_untitled(document):
            raise LintfrontError("Save the file before migrating it.")

        open_configs = [each.source for each in session.files if each.path.name in CONFIG_NAMES]

        def plan_with_edits() -> tuple[Plan, list[list[Edit]]]:
            from lintfront.workspace.migrating import plan_for_file, plan_rule_lift

            if self.rules_at is None:
                plan = plan_for_file(session.workspace, document.path, batch=self.is_batch, progress=report)
            else:
                plan = plan_rule_lift(session.workspace, document.path, self.rules_at, report)
            require_saved(plan, open_configs)
            return plan, [minimal_edits(change.before.text, change.new.text) for change in plan.changes]

        async with session.client.progress("Migrating", token) as report:
            plan, edits = await session.workers.on_request(plan_with_edits)
        return plan, [_file_edit(session, *planned) for planned in zip(plan.changes, edits, strict=True)]


MIGRATIONS = {
    "lintfront.applyMigrateFile": Migration("Migrate this file"),
    "lintfront.applyMigrateBatch": Migration("Migrate this batch", is_batch=True),
}


def warn_of_manual_steps(session: Session, plan: Plan) -> None:
    for instruction in plan.manual:
        session.client.show(instruction, types.MessageType.Warning)


async def _save_or_undo(session: Session, steps: Sequence[tuple[FileEdit, FileChange]]) -> bool:
    """The configs go last, so that no file is under ruff before it is fixed. Returns whether all reached the disk."""
    for is_config in (False, True):
        due = [(file.document, change.new) for file, change in steps if change.is_config == is_config]
        await session.client.save([document for document, new in due if saved_text(new.path) != new.text])
        if strays := [new.path.name for _, new in due if not is_on_disk(new)]:
            outcome = "was undone" if await _undo(session, steps) else "is not finished"
            fault = f"{_some(strays)} could not be saved, or changed while being saved"
            session.client.show(f"The migration {outcome}: {fault}.", types.MessageType.Error)
            return False
    return True


async def _undo(session: Session, steps: Sequence[tuple[FileEdit, FileChange]]) -> bool:
    """A buffer that has changed since the migration's edit is the user's, and stays."""
    await wait_for_changes(session.files, [file.document for file, _ in steps if file.edits])
    edits, written = [], []
    for change in (change for file, change in steps if file.edits):
        document = session.files.opened_as(change.new.path) or session.files.closed(change.new)
        if document.source.text.splitlines() == change.new.text.splitlines():
            edits.append(FileEdit(document, minimal_edits(document.source.text, change.before.text)))
            written += [(document, change.before)] * is_on_disk(change.new)
    if edits and not await session.client.apply("Undo the migration", *edits):
        return False
    await session.client.save([document for document, _ in written])
    for path in (change.new.path for _, change in steps if change.old is None):
        if saved_text(path) == "":  # Even an empty config would put every file under ruff.
            path.unlink()
    return all(is_on_disk(old) or not old.path.exists() for _, old in written)


async def _finish(session: Session, plan: Plan, planned: Sequence[Source]) -> None:
    reminders = []
    if unsaved := [source.path.name for source in planned if not is_on_disk(source)]:
        reminders = [f"To finish, save {_some(unsaved)}: ruff and CI read the disk."]
    elif plan.changes:
        await _drop_boms(session, plan)
        written = [change.new for change in plan.changes]
        if names := [new.path.name for new in written if Source.read(new.path).newline != new.newline]:
            reminders = [f"The editor kept the line ends of {_some(names)}: run ruff's formatter to change them."]
    session.client.show(" ".join([plan.summary, *plan.notes, *reminders]))
    warn_of_manual_steps(session, plan)


async def _drop_boms(session: Session, plan: Plan) -> None:
    session.look_at_disk()
    dropped = await session.workers.on_request(lambda: drop_boms(session.workspace, plan.files))
    for change in plan.changes:
        if change.new.path in dropped:
            document = session.files.read(change.new.path)
            if session.client.can.reloads and document.version is not None:
                session.client.notify("lintfront/fileRewritten", {"uri": document.file_uri})
            if change.before.text != change.new.text:  # Otherwise there is nothing to undo.
                session.saves.had_bom[document.path] = change.before.text


def _some(names: list[str]) -> str:
    return " and ".join(names if len(names) <= 2 else [names[0], f"{len(names) - 1} other files"])


def _file_edit(session: Session, change: FileChange, edits: list[Edit]) -> FileEdit:
    files, old = session.files, change.before
    document = files.read(old.path) if change.old else files.opened_as(old.path) or files.closed(old)
    if document.source.text != old.text:
        raise LintfrontError(f"{old.path.name} changed while the migration was planned. Nothing was edited; try again.")
    return FileEdit(document, edits, creates_file=change.old is None)
