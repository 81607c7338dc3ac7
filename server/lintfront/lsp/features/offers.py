"""Which actions to offer at a place in a document. It runs in a worker: a fix may load libcst or run ruff."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding, Fix
from lintfront.lsp.documents import Document
from lintfront.lsp.features import commands
from lintfront.lsp.features.file_actions import FIX_ALL, ORGANIZE_IMPORTS, REWRITE_ALL, FileAction
from lintfront.lsp.features.migration import MIGRATIONS
from lintfront.lsp.session import Session
from lintfront.text import Edit, Span
from lintfront.workspace import Cancellation, Cancelled, State, editing, is_ours
from lintfront.workspace.editing import is_harmless, noqa, suppress

logger = logging.getLogger(__name__)

QUICK_FIX = "quickfix"
_REWRITE = REWRITE_ALL.kind
_PENDING_FILE = "LF301"


@dataclass(frozen=True)
class Offer:
    """An action that has edits, or a command, or neither: then its edits are those of the file action of its kind."""

    title: str
    kind: str
    finding: Finding | None = None
    is_preferred: bool = False
    edits: Sequence[Edit] = ()
    command: str | None = None


@dataclass(frozen=True)
class Asked:
    session: Session
    document: Document
    params: types.CodeActionParams
    findings: Sequence[Finding]
    """Empty if no quick fix is wanted."""
    cancel: Cancellation
    may_run_ruff: bool = True

    def offers(self) -> list[Offer]:
        at_cursor = self._at_cursor()
        offers = [offer for finding in at_cursor for offer in self._fixes(finding, QUICK_FIX)]
        if not self.document.is_python:
            return offers
        offers += self._suppressions(at_cursor)
        if not self.may_run_ruff:
            return offers
        offers += [*self._lazy_rewrites(at_cursor), *self._hint_actions(at_cursor)]
        # A migration rewrites many files. It has no place among the choices for one line's finding or call.
        if not at_cursor and not self._eager_here:
            offers += self._migrations_without_hint()
        return [*offers, *self._source_actions()]

    @cached_property
    def _selection(self) -> Span:
        return self.document.span(self.params.range)

    @property
    def _is_invoked(self) -> bool:
        """As opposed to asked on every move of the cursor, to light a bulb."""
        return self.params.context.trigger_kind != types.CodeActionTriggerKind.Automatic

    def _at_cursor(self) -> list[Finding]:
        """The findings that the client names; failing that, those on the selected lines, the nearest first."""
        named = [(shown.code, self.document.span(shown.range)) for shown in self.params.context.diagnostics]
        selection = self._selection
        nearby = [finding for finding in self.findings if self._is_on_selected_lines(finding)]
        found = (
            [finding for finding in self.findings if (finding.code, finding.span) in named]
            # What the client names may be from before its last edit.
            or [finding for finding in nearby if finding.code in dict(named)]
            or nearby
        )
        return sorted(found, key=lambda finding: (finding.span != selection, not finding.span.touches(selection)))

    def _is_on_selected_lines(self, finding: Finding) -> bool:
        return (finding.extent or finding.span).touches(self._selected_lines)

    @cached_property
    def _selected_lines(self) -> Span:
        source, selection = self.document.source, self._selection
        first, last = source.position(selection.start).row, source.position(max(selection.start, selection.end - 1)).row
        return Span(source.line_span(first).start, source.line_span(last).end)

    def _fixes(self, finding: Finding, kind: str) -> Iterator[Offer]:
        is_quick_fix = is_preferred = kind == QUICK_FIX
        for fix in finding.fixes:
            if fix.applicability is not Applicability.DISPLAY_ONLY and (edits := self._edits(finding, fix)):
                notes = [finding.code] * is_quick_fix + ["unsafe"] * (fix.applicability is Applicability.UNSAFE)
                title = f"{fix.title} ({', '.join(notes)})" if notes else fix.title
                yield Offer(title, kind, finding if is_quick_fix else None, is_preferred, edits)
                is_preferred = False

    def _edits(self, finding: Finding, fix: Fix) -> Sequence[Edit]:
        try:
            if not self.document.is_python:
                return fix.edits
            if not self.may_run_ruff:
                return fix.edits if is_harmless(self.document.source, fix.edits) else ()
            return editing.fix_edits(self.session.workspace, self.document.source, finding, fix, self.cancel)
        except Cancelled:
            raise
        except Exception:
            logger.exception("The fix %r for %s could not be built", fix.title, finding.code)
            return ()

    def _suppressions(self, at_cursor: Sequence[Finding]) -> Iterator[Offer]:
        for finding in at_cursor:
            fix = (suppress if is_ours(finding) else noqa)(self.document.source, finding)
            if fix and fix.edits:
                yield Offer(fix.title, QUICK_FIX, finding, edits=fix.edits)

    @cached_property
    def _eager(self) -> list[Finding]:
        if wants(self.params, _REWRITE):
            # A file past our limits still has ruff's fixes.
            with contextlib.suppress(LintfrontError):
                return [
                    found
                    for found in editing.lazy_rewrites(self.session.workspace, self.document.source)
                    if found.fixes
                ]
        return []

    @cached_property
    def _eager_here(self) -> list[Finding]:
        return [finding for finding in self._eager if self._is_on_selected_lines(finding)]

    def _lazy_rewrites(self, at_cursor: Sequence[Finding]) -> Iterator[Offer]:
        quick_fixes = {(finding.code, finding.span) for finding in at_cursor}
        for finding in self._eager_here:
            if (finding.code, finding.span) not in quick_fixes:
                yield from self._fixes(finding, _REWRITE)
        if self._eager_here or (self._eager and self._is_invoked):
            yield from self._whole_file(REWRITE_ALL)

    def _hint_actions(self, at_cursor: Sequence[Finding]) -> Iterator[Offer]:
        if hint := next((finding for finding in at_cursor if finding.code == _PENDING_FILE), None):
            yield from self._migrations(QUICK_FIX, hint)
            verb = "Hide" if self.session.scheduler.is_previewing(self.document) else "Preview"
            yield Offer(f"{verb} ruff's findings", QUICK_FIX, hint, command=commands.TOGGLE_PREVIEW)

    def _migrations_without_hint(self) -> Iterator[Offer]:
        """A project that has no ruff yet gets no hint, nor does a file that only the formatter skips."""
        can = self.session.client.can
        if wants(self.params, _REWRITE) and self._is_invoked and (can.apply_edit or can.action_resolve):
            status = self.session.workspace.status(self.document.path, self.cancel)
            if State.PENDING in (status.lint, status.format) and self.session.settings.preferences.ruff_enabled:
                yield from self._migrations(_REWRITE, None)

    def _migrations(self, kind: str, hint: Finding | None) -> list[Offer]:
        if self.session.files.is_untitled(self.document):
            return []
        return [Offer(migration.title, kind, hint, command=migration.command) for migration in MIGRATIONS]

    def _source_actions(self) -> Iterator[Offer]:
        if wants(self.params, FIX_ALL.kind) and (self.params.context.only or self._has_safe_fix()):
            yield from self._whole_file(FIX_ALL)
        if wants(self.params, ORGANIZE_IMPORTS.kind) and (self.params.context.only or self._is_migrated()):
            yield from self._whole_file(ORGANIZE_IMPORTS)

    def _has_safe_fix(self) -> bool:
        return any(finding.fixes[0].applicability is Applicability.SAFE for finding in self.findings if finding.fixes)

    def _is_migrated(self) -> bool:
        return self.session.workspace.status(self.document.path, self.cancel).lint is State.MIGRATED

    def _whole_file(self, action: FileAction) -> Iterator[Offer]:
        # An action that is asked for by its kind is about to be applied, as on save: resolving would only add a trip.
        if self.session.client.can.action_resolve and not self.params.context.only:
            yield Offer(action.title, action.kind)
            return
        try:
            edits = action.edits(self.session.workspace, self.document.source, self.cancel)
        except LintfrontError as error:
            if self.params.context.only:
                raise
            logger.info("Not offering %s: %s", action.kind, error)
        else:
            if edits:
                yield Offer(action.title, action.kind, edits=edits)


def wants(params: types.CodeActionParams, kind: str) -> bool:
    """Kinds form a tree: asking for `source` is asking for `source.fixAll.lintfront` too."""
    only = params.context.only
    return not only or any(asked in ("", kind) or kind.startswith(asked + ".") for asked in only)
