"""The editor's settings and workspace folders."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.lsp.files import file_path
from lintfront.lsp.messages import lookup
from lintfront.lsp.session import Session
from lintfront.lsp.settings import SECTION, EditorSettings

_ANSWER_SECONDS = 1.0


def did_change_configuration(session: Session, params: Any) -> None:
    pushed = lookup(params, "settings")
    if lookup(pushed, SECTION) is None and session.client.can.configuration:
        session.workers.spawn(_pull_settings(session))
    elif isinstance(pushed, dict):
        session.editor_settings = _section_of(pushed)
        apply_settings(session)
        if session.folder_settings:  # What is pushed names no folder.
            session.workers.spawn(_pull_settings(session))


def did_change_workspace_folders(session: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = folder_paths(folder.uri for folder in params.event.removed)
    added = folder_paths(folder.uri for folder in params.event.added)
    session.files.folders = [folder for folder in session.files.folders if folder not in removed + added] + added
    apply_settings(session, folders_changed=True)
    if added and session.client.can.configuration:
        session.workers.spawn(_pull_settings(session))


def folder_paths(uris: Iterable[Any]) -> list[Path]:
    return [path for uri in uris if isinstance(uri, str) and (path := file_path(uri))]


async def load_settings(session: Session) -> None:
    """A client that is slow to answer gets findings all the same, and others when it has answered."""
    if session.client.can.configuration:
        await asyncio.wait([session.workers.spawn(_pull_settings(session))], timeout=_ANSWER_SECONDS)
    await session.workers.caught_up()
    session.scheduler.configured.set()


def apply_settings(session: Session, *, folders_changed: bool = False) -> None:
    old, new = session.settings, _current_settings(session)
    session.settings = new
    session.client.complain("settings", [problem for each in new.everywhere for problem in each.problems])
    logging.getLogger("lintfront").setLevel(new.log_level)
    if folders_changed or [x.preferences for x in old.everywhere] != [x.preferences for x in new.everywhere]:
        by_folder = {folder: own.preferences for folder, own in new.by_folder.items()}
        session.tell_workspace(lambda: session.workspace.configure(new.preferences, list(by_folder), by_folder))
    if new.check_workspace_on_start and (folders_changed or not old.check_workspace_on_start):
        session.workers.spawn(_check_workspace_once_configured(session))
    hints_differ = [x.inlay_hints for x in old.everywhere] != [x.inlay_hints for x in new.everywhere]
    if hints_differ and session.client.can.inlay_hint_refresh and any(session.files):
        session.workers.spawn(session.client.request(types.WORKSPACE_INLAY_HINT_REFRESH))


def _section_of(settings: Any) -> Any:
    """Clients send our section either alone or inside all their settings."""
    return lookup(settings, SECTION) or settings


def _current_settings(session: Session) -> EditorSettings:
    options, home, common = session.initialization_options, session.files.home, session.editor_settings
    initial = [_section_of(lookup(options, "settings")), lookup(options, SECTION)]
    parse = partial(EditorSettings, trusted=lookup(options, "trusted") is True)
    settings = parse([common, *initial], [home])
    for folder in session.files.folders:
        settings.by_folder[folder] = parse([session.folder_settings.get(folder, common), *initial], [folder, home])
    return settings


async def _check_workspace_once_configured(session: Session) -> None:
    await session.scheduler.configured.wait()
    # The editor's own settings may have overruled the initialization options meanwhile.
    if session.settings.check_workspace_on_start and session.files.folders:
        try:
            await session.closed_files.check_all()
        except LintfrontError as error:
            session.client.complain("workspace check", [str(error)])


async def _pull_settings(session: Session) -> None:
    folders, before = list(session.files.folders), session.editor_settings
    scopes = [None, *(folder.as_uri() for folder in folders)]
    params = types.ConfigurationParams([types.ConfigurationItem(scope, SECTION) for scope in scopes])
    match await session.client.request(types.WORKSPACE_CONFIGURATION, params):
        case [common, *sections]:
            # No answer doesn't undo settings that were pushed meanwhile.
            if isinstance(common, dict) or session.editor_settings is before:
                session.editor_settings = common
            answers = zip(folders, sections, strict=False)
            session.folder_settings = {folder: own for folder, own in answers if own not in (None, common)}
    apply_settings(session)
