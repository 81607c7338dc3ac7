"""Judging a change as a whole against an earlier revision: which files it concerns, and what ground it loses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from lintfront.config import Settings
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.migration import ignored_again, unformatted
from lintfront.migration.history import Evolution, History
from lintfront.migration.reach import reached
from lintfront.migration.regressions import RULES as REGRESSION_RULES
from lintfront.migration.regressions import regressions
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import Entry
from lintfront.workspace.linter_setup import read_settings
from lintfront.workspace.project import Project
from lintfront.workspace.rules import select_rules


class Gate:
    def __init__(self, project: Project, since: str | None, paths: Sequence[Path]) -> None:
        """Against `since`, or else the project's baseline. Only the files among `paths` are judged."""
        project.require_settings()
        self._project, self._paths, self._codebase = project, paths, project.codebase()
        baseline, preferences = project.linter.baseline, project.preferences
        revision = baseline.revision if baseline and not since else since
        assert revision
        self._history = History(self._codebase, revision)
        # `--no-ruff` leaves out what only the setting asks for.
        self._judges_states = bool(preferences.ruff_enabled or since or preferences.baseline)

    def files_to_check(self) -> list[Path]:
        """With a baseline, only those that can have a new finding."""
        if not (baseline := self._project.linter.baseline):
            return list(self._paths)
        concerned = reached(baseline.past(), self._codebase.files)
        return [path for path in self._paths if path in concerned]

    def is_changed(self, path: Path) -> bool:
        return path in self._history.changes.origins

    def lost_ground(self, places: Sequence[Path]) -> list[tuple[Source, Finding]]:
        """LF302, LF303, LF305 and LF306. `places` are the files and folders that were named."""
        history, linter = self._history, self._project.linter
        found: list[tuple[Source, Finding]] = []
        selection, is_ruff_on = linter.selection, self._project.preferences.ruff_enabled
        judges_ignores = ignored_again.RULE.code in (selection.codes if linter.baseline else selection.asked_for)
        if judges_ignores:
            found += self._hidden_by_our_settings(places)
        if self._judges_states and any(rule.code in selection.codes for rule in REGRESSION_RULES):
            found += regressions(self._codebase, self._files, history.revision.name)
        if is_ruff_on and judges_ignores:
            found += ignored_again.widened_ignores(self._codebase, history, self._files)
        if is_ruff_on and linter.baseline and unformatted.RULE.code in selection.codes:
            found += unformatted.newly_unformatted(history, self._files)
        return [(source, finding) for source, finding in found if finding.code in selection.codes_for(source.path)]

    @cached_property
    def _files(self) -> list[Evolution]:
        """Those for which CI may do something else than it did."""
        paths = self._paths if self._history.has_new_configs(self._paths) else filter(self.is_changed, self._paths)
        return list(self._history.evolutions(list(paths)))

    def _hidden_by_our_settings(self, places: Sequence[Path]) -> Iterator[tuple[Source, Finding]]:
        root, today, history = self._project.root, self._project.settings, self._history
        if (table := history.today.files.own_settings(root)) is None:
            return
        try:
            earlier = read_settings(history.earlier.files, root)
        except LintfrontError:
            return  # Broken settings checked nothing that could now be hidden.
        if earlier == today:
            return
        if history.earlier.files.own_settings(root) is None:
            # A project's first choice of rules and files takes nothing away.
            earlier = Settings(select=today.select, exclude=today.exclude)
        then, selected, now = (select_rules(each, root=root) for each in (earlier, Settings(today.select), today))
        hides = defaultdict(list)
        for path in self._codebase.python_files:
            if not any(map(path.is_relative_to, places)) or _is_excluded(earlier, root, path):
                continue
            left_by = {
                "exclude": frozenset() if _is_excluded(today, root, path) else then.codes,
                "select": selected.codes,
                "ignore": now.codes,
                "per-file-ignores": now.codes_for(path),
            }
            lost = then.codes_for(path) - then.hints - frozenset.intersection(*left_by.values())
            for source, finding in self._findings(path, lost):
                hides[next(key for key, left in left_by.items() if finding.code not in left)].append((source, finding))
        for key, hidden in hides.items():
            entry = Entry.in_toml(table.source, (*table.key, key), key)
            yield ignored_again.hiding(entry, f"`{key}`", hidden, history.revision.name)

    def _findings(self, path: Path, codes: frozenset[str]) -> list[tuple[Source, Finding]]:
        with suppress(LintfrontError):  # A file that can't be checked has no findings to hide.
            if codes:
                source = Source.read(path)
                return [(source, found) for found in self._project.linter.own(source, codes).findings]
        return []


def _is_excluded(settings: Settings, root: Path, path: Path) -> bool:
    return any(globs.covers(pattern, root, path) for pattern in settings.exclude)
