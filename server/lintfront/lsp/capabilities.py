"""What the client can do. Every feature asks here before it relies on anything optional."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from lintfront.lsp.positions import Encoding

_LITERAL_SIGNS = ("codeActionLiteralSupport", "isPreferredSupport", "resolveSupport")


def lookup(tree: Any, dotted: str) -> Any:
    """The value at a dotted path in JSON from the client, or None."""
    for key in dotted.split("."):
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


@dataclass(frozen=True)
class Capabilities:
    encoding: Encoding
    action_literals: bool
    action_resolve: bool
    apply_edit: bool
    versioned_edits: bool
    edit_metadata: bool
    create_files: bool
    configuration: bool
    markdown: bool
    related_information: bool
    rule_links: bool
    tags: tuple[int, ...]
    progress: bool
    inlay_hint_refresh: bool
    buttons: bool
    status: bool
    notes: bool
    reloads: bool
    saves_migrations: bool
    register_watchers: bool

    @classmethod
    def parse(cls, declared: Any) -> Capabilities:
        def has(dotted: str) -> bool:
            return lookup(declared, dotted) not in (None, False)

        def listed(dotted: str) -> list[Any]:
            values = lookup(declared, dotted)
            return values if isinstance(values, list) else []

        encodings = [Encoding(name) for name in listed("general.positionEncodings") if name in list(Encoding)]
        return cls(
            encoding=encodings[0] if encodings else Encoding.UTF16,
            action_literals=any(has(f"textDocument.codeAction.{name}") for name in _LITERAL_SIGNS),
            action_resolve=has("textDocument.codeAction.dataSupport")
            and "edit" in listed("textDocument.codeAction.resolveSupport.properties"),
            apply_edit=has("workspace.applyEdit"),
            versioned_edits=has("workspace.workspaceEdit.documentChanges"),
            edit_metadata=has("workspace.workspaceEdit.metadataSupport"),
            create_files="create" in listed("workspace.workspaceEdit.resourceOperations"),
            configuration=has("workspace.configuration"),
            markdown="markdown" in listed("textDocument.hover.contentFormat"),
            related_information=has("textDocument.publishDiagnostics.relatedInformation"),
            rule_links=has("textDocument.publishDiagnostics.codeDescriptionSupport"),
            tags=tuple(listed("textDocument.publishDiagnostics.tagSupport.valueSet")),
            progress=has("window.workDoneProgress"),
            inlay_hint_refresh=has("workspace.inlayHint.refreshSupport"),
            buttons=has("window.showMessage"),
            status=has("experimental.lintfrontStatus"),
            notes=has("experimental.lintfrontNotes"),
            reloads=has("experimental.lintfrontReloads"),
            saves_migrations=has("experimental.lintfrontSavesMigrations"),
            register_watchers=has("workspace.didChangeWatchedFiles.dynamicRegistration"),
        )
