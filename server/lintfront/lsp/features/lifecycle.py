"""From `initialize` to `exit`."""

from __future__ import annotations

from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types

from lintfront.lsp.capabilities import Capabilities, lookup
from lintfront.lsp.features import code_actions, commands, configuration, disk, installing, saving
from lintfront.lsp.session import Session
from lintfront.lsp.settings import SECTION
from lintfront.lsp.stdio import watch_editor


def initialize(session: Session, params: Any) -> dict[str, Any]:
    session.client.can = Capabilities.parse(lookup(params, "capabilities"))
    session.client.show_complaint = partial(installing.show_complaint, session)
    session.files.folders = _folders(params)
    session.initialization_options = lookup(params, "initializationOptions")
    configuration.apply_settings(session, folders_changed=True)
    if isinstance(process_id := lookup(params, "processId"), int) and process_id > 0:
        session.workers.spawn(watch_editor(process_id, session.ended.set))
    return {"capabilities": _offered(session.client.can), "serverInfo": {"name": SECTION, "version": version(SECTION)}}


def initialized(session: Session, _: Any) -> None:
    session.workers.spawn(configuration.load_settings(session))
    session.workers.spawn(disk.follow(session))


async def shutdown(session: Session, _: Any) -> None:
    await session.protocol.cancel_requests()
    session.workers.stop()


def exit_(session: Session, _: Any) -> None:
    session.ended.set()


def _offered(can: Capabilities) -> dict[str, Any]:
    """Plain JSON: lsprotocol takes a tenth of the whole start-up to prepare its class for this."""
    return {
        "positionEncoding": can.encoding,
        "textDocumentSync": {
            "openClose": True,
            "change": types.TextDocumentSyncKind.Incremental,
            "willSave": True,
            "save": {},
        },
        # Clients built on lsprotocol can't read a selector without `notebook`.
        "notebookDocumentSync": {
            "notebookSelector": [{"notebook": "*", "cells": [{"language": "python"}]}],
            "save": True,
        },
        "codeActionProvider": (
            {"codeActionKinds": code_actions.KINDS + saving.NOTEBOOK_KINDS, "resolveProvider": True}
            if can.action_literals
            else True
        ),
        "executeCommandProvider": {"commands": list(commands.COMMANDS), "workDoneProgress": True},
        "documentFormattingProvider": True,
        "documentRangeFormattingProvider": True,
        "documentHighlightProvider": True,
        "hoverProvider": True,
        "inlayHintProvider": True,
        "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
    }


def _folders(params: Any) -> list[Path]:
    listed = [lookup(folder, "uri") for folder in lookup(params, "workspaceFolders") or []]
    root_path = lookup(params, "rootPath")
    oldest_form = [Path(root_path).absolute()] if root_path else []
    return configuration.folder_paths(listed or [lookup(params, "rootUri")]) or oldest_form
