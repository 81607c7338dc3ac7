"""Which actions to offer at a place in a document. It runs in a worker: a fix may load libcst or run ruff."""

from __future__ import annotations

import contextlib
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding, Fix
from lintfront.lsp.client import FileEdit
from lintfront.lsp.documents import Document
from lintfront.lsp.features.migration import LIFT_RULES, MIGRATIONS
from lintfront.lsp.session import Session
from lintfront.text import Edit, Source, Span, minimal_edits
from lintfront.workspace import (
    Cancelled,
    File,
    LoggerSetting,
    State,
    automatic_fix,
    breaks_syntax,
    is_ours,
    silencing_fix,
    unchecked_calls,
)

logger = logging.getLogger(__name__)

QUICK_FIX = "quickfix"
TOGGLE_PREVIEW = "lintfront.togglePreview"
_REWRITE = "refactor.rewrite"
_PENDING_FILE = "LF301"
_UNRESOLVED_LOGGER = "LF307"


@dataclass(frozen=True)
class FileAction:
    """It edits a whole file, and is computed when chosen, where the client allows it."""

    title: str
    kind: str
    edits: Callable[[File], list[Edit]]


FIX_ALL = FileAction("Fix all that is safe to fix (Lintfront)", "source.fixAll.lintfront", File.fix_all)
ORGANIZE_IMPORTS = FileAction("Organize imports (Lintfront)", "source.organizeImports.lintfront", File.organize_imports)
REWRITE_SAFELY = FileAction(
    "Pass lazy arguments wherever that is safe", f"{_REWRITE}.lazy", partial(File.rewrite_all_lazy, unsafe=False)
)
REWRITE_ALL = FileAction("Pass lazy arguments in the whole file (unsafe rewrites too)", _REWRITE, File.rewrite_all_lazy)

FILE_ACTIONS = {action.kind: action for action in (FIX_ALL, ORGANIZE_IMPORTS, REWRITE_SAFELY, REWRITE_ALL)}


@dataclass(frozen=True)
class Offer:
    """An action that has edits, or a command, or neither: then its edits are those of the file action of its kind."""

    title: str
    kind: str
    finding: Finding | None = None
    is_preferred: bool = False
    edits: Sequence[Edit] = ()
    command: str | None = None
    place: Span | None = None
    """Of the finding or the call that it is for."""
    needs_layout: bool = False
    """The edits are still to be laid out, if it is chosen."""
    settings: FileEdit | None = None
    """What it changes in the project's settings, in place of edits."""


@dataclass(frozen=True)
class Asked:
    session: Session
    document: Document
    params: types.CodeActionParams
    findings: Sequence[Finding]
    """Empty if no quick fix is wanted."""
    file: File
    may_run_ruff: bool = True

    def offers(self) -> list[Offer]:
        at_cursor = self._at_cursor()
        offers = list(self._fixes(at_cursor, QUICK_FIX))
        if not self.document.is_python:
            return [*self._told_apart(offers), *self._rule_lifts()]
        offers += self._suppressions(at_cursor)
        if not self.may_run_ruff:
            return self._told_apart(offers)
        offers += self._logger_settings(at_cursor)
        offers += [*self._lazy_rewrites(at_cursor), *self._hint_actions(at_cursor), *self._rule_lifts()]
        # A migration rewrites many files. It has no place among the choices for one line's finding or call.
        if not at_cursor and not self._eager_here:
            offers += self._migrations_without_hint()
        return [*self._told_apart(offers), *self._source_actions()]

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
        start, end = self._selection
        return self.document.source.whole_lines(Span(start, max(start, end - 1)))

    def _fixes(self, findings: Sequence[Finding], kind: str) -> Iterator[Offer]:
        """A fix that a save holds back can still be chosen. Its title says why it shouldn't be."""
        usable = {finding: [fix for fix in finding.fixes if self._is_usable(finding, fix)] for finding in findings}
        fixable = [each for each, fixes in usable.items() if fixes and fixes[0] is each.fixes[0]]
        held = self.file.held_back(fixable, may_run_ruff=self.may_run_ruff) if self.document.is_python else {}
        is_quick_fix = kind == QUICK_FIX
        for finding, fixes in usable.items():
            for fix in fixes:
                reason = held.get(finding) if fix is finding.fixes[0] else None
                notes = [finding.code] * is_quick_fix + ["unsafe"] * (fix.applicability is Applicability.UNSAFE)
                notes += [f"held back: {reason}"] if reason else []
                title = f"{fix.title} ({', '.join(notes)})" if notes else fix.title
                is_preferred = is_quick_fix and fix is fixes[0] and not reason
                resolved = finding if is_quick_fix else None
                offer = Offer(title, kind, resolved, is_preferred, fix.edits, place=finding.span)
                yield self._laid_out(offer) if is_ours(finding) and self.document.is_python else offer

    def _is_usable(self, finding: Finding, fix: Fix) -> bool:
        try:
            if fix.applicability is Applicability.DISPLAY_ONLY or not fix.edits:
                return False
            is_our_python = is_ours(finding) and self.document.is_python
            return not (is_our_python and breaks_syntax(self.document.source, fix.edits))
        except Cancelled:
            raise
        except Exception:
            logger.exception("The fix %r for %s could not be built", fix.title, finding.code)
            return False

    def _laid_out(self, offer: Offer) -> Offer:
        if not self.may_run_ruff:
            return offer
        if self.session.client.can.action_resolve and self.file.is_laid_out_by_ruff():
            return replace(offer, needs_layout=True)
        return replace(offer, edits=self.file.laid_out(offer.edits))

    def _suppressions(self, at_cursor: Sequence[Finding]) -> Iterator[Offer]:
        for finding in at_cursor:
            if (fix := silencing_fix(self.document.source, finding)) and fix.edits:
                yield Offer(fix.title, QUICK_FIX, finding, edits=fix.edits, place=finding.span)

    def _told_apart(self, offers: Sequence[Offer]) -> list[Offer]:
        """Of those with one title, any that do the same become one, and the others say where they act."""
        distinct = list({(offer.title, tuple(offer.edits)): offer for offer in offers}.values())
        uses = Counter(offer.title for offer in distinct)

        def with_place(offer: Offer) -> Offer:
            if uses[offer.title] == 1 or offer.place is None:
                return offer
            row, column = self.document.source.cell_position(offer.place.start)
            return replace(offer, title=f"{offer.title} at {row + 1}:{column + 1}")

        return list(map(with_place, distinct))

    @cached_property
    def _eager(self) -> list[Finding]:
        return [found for found in self.file.lazy_rewrites() if found.fixes] if wants(self.params, _REWRITE) else []

    @cached_property
    def _eager_here(self) -> list[Finding]:
        return [finding for finding in self._eager if self._is_on_selected_lines(finding)]

    def _lazy_rewrites(self, at_cursor: Sequence[Finding]) -> Iterator[Offer]:
        quick_fixes = {(finding.code, finding.span) for finding in at_cursor}
        others = [each for each in self._eager_here if (each.code, each.span) not in quick_fixes]
        yield from self._fixes(others, _REWRITE)
        if self._eager_here or (self._eager and self._is_invoked):
            if any(automatic_fix(each, unsafe=False) for each in self._eager):
                yield from self._whole_file(REWRITE_SAFELY)
            yield from self._whole_file(REWRITE_ALL)

    def _rule_lifts(self) -> Iterator[Offer]:
        if wants(self.params, _REWRITE) and self.session.client.can.apply_edit:
            from lintfront.workspace.migrating import liftable_at  # Start-up time counts.

            if rules := liftable_at(self.document.source, self._selection.start):
                title = f"Stop ignoring {rules}, and fix what is safe to fix"
                yield Offer(title, _REWRITE, command=LIFT_RULES, place=self._selection)

    def _hint_actions(self, at_cursor: Sequence[Finding]) -> Iterator[Offer]:
        if hint := next((finding for finding in at_cursor if finding.code == _PENDING_FILE), None):
            yield from self._migrations(QUICK_FIX, hint)
            verb = "Hide" if self.session.scheduler.is_previewing(self.document) else "Preview"
            yield Offer(f"{verb} ruff's findings", QUICK_FIX, hint, command=TOGGLE_PREVIEW)

    def _logger_settings(self, at_cursor: Sequence[Finding]) -> Iterator[Offer]:
        hint = next((finding for finding in at_cursor if finding.code == _UNRESOLVED_LOGGER), None)
        # Telling the loggers apart takes a look at every call, which is too much for each move of the cursor.
        is_asked = hint or (self._is_invoked and self.file.logging_calls_around(self._selected_lines))
        if is_asked and wants(self.params, QUICK_FIX) and self.session.client.can.action_literals:
            for setting, calls in unchecked_calls.calls_by_setting(self.file).items():
                is_here = any(span.touches(self._selected_lines) for span, _ in calls)
                if is_here and (edit := self._with_setting(setting)):
                    title = f"Add {setting} to the `loggers` setting in {edit.document.path.name}"
                    yield Offer(title, QUICK_FIX, hint, settings=edit)

    def _with_setting(self, setting: LoggerSetting) -> FileEdit | None:
        files, can, path = self.session.files, self.session.client.can, unchecked_calls.settings_path(self.file)
        is_new = not (path.exists() or files.opened_as(path))
        with contextlib.suppress(LintfrontError):  # Broken settings are reported with the findings.
            if not is_new or can.create_files:
                old = files.closed(Source(path, "")) if is_new else files.read(path)
                new = unchecked_calls.with_setting(old.source, setting)
                return FileEdit(old, minimal_edits(old.source.text, new.text), is_new)
        return None

    def _migrations_without_hint(self) -> Iterator[Offer]:
        """A project that has no ruff yet gets no hint, nor does a file that only the formatter skips."""
        can = self.session.client.can
        if wants(self.params, _REWRITE) and self._is_invoked and (can.apply_edit or can.action_resolve):
            status = self.session.workspace.status(self.document.path)
            preferences = self.session.settings.at(self.document.path).preferences
            if State.PENDING in (status.lint, status.format) and preferences.ruff_enabled:
                yield from self._migrations(_REWRITE, None)

    def _migrations(self, kind: str, hint: Finding | None) -> list[Offer]:
        if self.session.files.is_untitled(self.document):
            return []
        return [Offer(migration.title, kind, hint, command=command) for command, migration in MIGRATIONS.items()]

    def _source_actions(self) -> Iterator[Offer]:
        only, status = self.params.context.only, self.session.workspace.status
        if wants(self.params, FIX_ALL.kind) and (
            only or any(automatic_fix(each, unsafe=False) for each in self.findings)
        ):
            yield from self._whole_file(FIX_ALL)
        if wants(self.params, ORGANIZE_IMPORTS.kind) and (only or status(self.document.path).lint is State.MIGRATED):
            yield from self._whole_file(ORGANIZE_IMPORTS)

    def _whole_file(self, action: FileAction) -> Iterator[Offer]:
        # An action that is asked for by its kind is about to be applied, as on save: resolving would only add a trip.
        if self.session.client.can.action_resolve and not self.params.context.only:
            yield Offer(action.title, action.kind)
            return
        try:
            if edits := action.edits(self.file):
                yield Offer(action.title, action.kind, edits=edits)
        except LintfrontError as error:
            if self.params.context.only:
                raise
            logger.info("Not offering %s: %s", action.kind, error)


def wants(params: types.CodeActionParams, kind: str) -> bool:
    """Kinds form a tree: asking for `source` is asking for `source.fixAll.lintfront` too."""
    only = params.context.only
    return not only or any(asked in ("", kind) or kind.startswith(asked + ".") for asked in only)
