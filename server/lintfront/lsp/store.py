"""Every finding on screen. Nothing else publishes, so what one check says never wipes out another's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from lsprotocol import types

from lintfront.findings import Finding
from lintfront.lsp.calm import Typing
from lintfront.lsp.client import Client
from lintfront.lsp.diagnostics import diagnostic
from lintfront.lsp.documents import Document
from lintfront.lsp.files import EditorFiles
from lintfront.lsp.moved_findings import moved_findings
from lintfront.workspace import merge

OURS, RUFF, HEADERS, LOGGERS = "ours", "ruff", "headers", "loggers"


@dataclass(frozen=True)
class _Publication:
    version: int | None
    diagnostics: list[types.Diagnostic]


class DiagnosticStore:
    def __init__(self, client: Client, files: EditorFiles) -> None:
        self._client, self._files = client, files
        self._by_origin: dict[Path, dict[str, tuple[Sequence[Finding], str]]] = {}
        """For each open document, what each check found, with the text that it is about."""
        self._shown: dict[Path, dict[str, _Publication]] = {}
        """By URI: a notebook has one for each cell."""
        self._on_screen: dict[Path, tuple[Sequence[Finding], str]] = {}
        self._typing: dict[Path, Typing] = {}

    def set(self, origin: str, document: Document, findings: Sequence[Finding]) -> None:
        self.update(document, {origin: findings})

    def update(self, document: Document, by_origin: Mapping[str, Sequence[Finding]]) -> None:
        """The findings of the other origins stay, moved to where their code now is."""
        current = self._files.at(document.path)
        if document.version is None:
            # A closed file has one origin. Its findings aren't kept, since their fixes hold its syntax tree.
            if current is None:
                self._publish(document, [finding for findings in by_origin.values() for finding in findings])
        elif current is not None:
            stored = self._by_origin.setdefault(document.path, {})
            stored.update({origin: (findings, document.source.text) for origin, findings in by_origin.items()})
            self._show(current)

    def hold_new(self, document: Document, typing: Typing) -> None:
        """Until the next keystroke or `release`, the call under the cursor gets no new finding."""
        if self._files.at(document.path):
            self._typing[document.path] = typing

    def release(self, document: Document) -> None:
        if self._typing.pop(document.path, None) and (current := self._files.at(document.path)):
            self._show(current)

    def findings(self, document: Document) -> list[Finding]:
        """Ours and ruff's. Those that were moved from an earlier text have no fixes."""
        return self._findings(document, [OURS, RUFF, HEADERS, LOGGERS])

    def shows(self, path: Path) -> bool:
        return path in self._shown

    def clear(self, path: Path) -> None:
        for by_path in (self._by_origin, self._on_screen, self._typing):
            by_path.pop(path, None)
        for uri in self._shown.pop(path, {}):
            self._client.clear(uri)

    def clear_closed(self, path: Path) -> None:
        if self._files.at(path) is None:
            self.clear(path)

    def _show(self, document: Document) -> None:
        path, text = document.path, document.source.text
        findings: Sequence[Finding] = self._findings(document, list(self._by_origin.get(path, ())))
        if typing := self._typing.get(path):
            if typing.text != text:
                return  # The answer to a newer keystroke is on its way.
            findings = typing.without_new(findings, *self._on_screen.get(path, ((), text)))
        self._on_screen[path] = findings, text
        self._publish(document, findings)

    def _findings(self, document: Document, origins: Sequence[str]) -> list[Finding]:
        stored, text = self._by_origin.get(document.path, {}), document.source.text
        present = [origin for origin in origins if origin in stored]
        stored.update({origin: (moved_findings(*stored[origin], text), text) for origin in present})
        return reduce(merge, (stored[origin][0] for origin in present), list[Finding]())

    def _publish(self, document: Document, findings: Sequence[Finding]) -> None:
        if document.version is None and not findings:
            self.clear(document.path)
            return
        new = {part.uri: _Publication(part.version, []) for part in document.parts}
        for finding in findings:
            if publication := new.get(document.part_at(finding.span.start).uri):
                publication.diagnostics.append(diagnostic(finding, document, self._files, self._client.can))
        old, self._shown[document.path] = self._shown.get(document.path, {}), new
        # A cell was deleted, or the editor spells the URI of a file that it has opened in another way than we did.
        for uri in old.keys() - new.keys():
            self._client.clear(uri)
        for uri, publication in new.items():
            if publication != old.get(uri):
                self._client.publish(uri, publication.version, publication.diagnostics)
