"""Findings in the protocol's terms."""

from __future__ import annotations

from collections.abc import Callable

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Related, Severity
from lintfront.lsp.capabilities import Capabilities
from lintfront.lsp.documents import Document
from lintfront.lsp.files import EditorFiles
from lintfront.text import Span
from lintfront.workspace import is_deprecated, is_unused_code

SOURCE = "lintfront"

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}
_TAGS: dict[types.DiagnosticTag, Callable[[Finding], bool]] = {
    types.DiagnosticTag.Unnecessary: lambda finding: finding.is_old or is_unused_code(finding),  # Editors fade these.
    types.DiagnosticTag.Deprecated: is_deprecated,
}


def diagnostic(finding: Finding, document: Document, files: EditorFiles, can: Capabilities) -> types.Diagnostic:
    tags = [tag for tag, applies in _TAGS.items() if tag in can.tags and applies(finding)]
    related = [_related(place, files) for place in finding.related] if can.related_information else []
    return types.Diagnostic(
        range=document.range(finding.span),
        message=document.whereabouts(finding.span.start) + finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        code_description=types.CodeDescription(finding.url) if finding.url and can.rule_links else None,
        source=SOURCE,
        tags=tags or None,
        related_information=[place for place in related if place] or None,
    )


def _related(place: Related, files: EditorFiles) -> types.DiagnosticRelatedInformation | None:
    try:
        document = files.read(place.path)
    except LintfrontError:
        return None
    span = Span(document.source.offset(*place.start), document.source.offset(*place.end))
    return types.DiagnosticRelatedInformation(
        types.Location(document.part_at(span.start).uri, document.range(span)), place.message
    )
