"""Every finding on screen. Nothing else publishes, so what one check says never wipes out another's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.grouping import grouped
from lintfront.lsp.calm import Typing, moved_findings
from lintfront.lsp.client import Client
from lintfront.lsp.documents import Document
from lintfront.lsp.files import EditorFiles
from lintfront.lsp.workers import Workers
from lintfront.text import Span
from lintfront.workspace import DEPRECATION_RULES, UNUSED_CODE_RULES, Workspace, merge

OURS, RUFF, HEADERS, LOGGERS = "ours", "ruff", "headers", "loggers"
_Publication = types.PublishDiagnosticsParams


_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}
_TAGS: dict[types.DiagnosticTag, Callable[[Finding], bool]] = {
    types.DiagnosticTag.Unnecessary: lambda each: each.is_old or each.code in UNUSED_CODE_RULES,  # Editors fade these.
    types.DiagnosticTag.Deprecated: lambda each: each.code in DEPRECATION_RULES,
}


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
        self._send(self._shown.pop(path, {}), {})

    def clear_closed(self, path: Path) -> None:
        if self._files.at(path) is None:
            self.clear(path)

    def diagnostic(self, finding: Finding, document: Document) -> types.Diagnostic:
        can = self._client.can
        return types.Diagnostic(
            range=document.range(finding.span),
            message=document.whereabouts(finding.span.start) + finding.message,
            severity=_SEVERITIES[finding.severity],
            code=finding.code,
            code_description=types.CodeDescription(finding.url) if finding.url and can.rule_links else None,
            source="lintfront",
            tags=[tag for tag, applies in _TAGS.items() if tag in can.tags and applies(finding)] or None,
            related_information=[*self._related(finding)] or None,
        )

    def _related(self, finding: Finding) -> Iterator[types.DiagnosticRelatedInformation]:
        for place in finding.related if self._client.can.related_information else ():
            with suppress(LintfrontError):
                document = self._files.read(place.path)
                span = Span(document.source.offset(*place.start), document.source.offset(*place.end))
                location = types.Location(document.part_at(span.start).uri, document.range(span))
                yield types.DiagnosticRelatedInformation(location, place.message)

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
        by_uri = grouped((document.part_at(each.span.start).uri, self.diagnostic(each, document)) for each in findings)
        new = {part.uri: _Publication(part.uri, by_uri.get(part.uri, []), part.version) for part in document.parts}
        self._send(self._shown.get(document.path, {}), new)
        self._shown[document.path] = new

    def _send(self, old: Mapping[str, _Publication], new: Mapping[str, _Publication]) -> None:
        """A URI goes with its cell too, or when the editor opens a file under another spelling than ours."""
        emptied = [_Publication(uri, []) for uri in old.keys() - new.keys()]
        for publication in [*emptied, *(each for uri, each in new.items() if each != old.get(uri))]:
            self._client.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, publication)


@dataclass
class Reporter:
    """Has the workers check some of the editor's files, and the store show what they find."""

    _client: Client
    _files: EditorFiles
    _workspace: Workspace
    _workers: Workers
    _store: DiagnosticStore
