"""Judging a change as a whole against an earlier revision: which files it concerns, and what ground it loses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from lintfront.config import Settings
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.migration import ignored_again, unformatted
from lintfront.migration.history import History
from lintfront.migration.reach import reached
from lintfront.migration.regressions import regressions
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import Entry, SettingsTable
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
        self._runs_ruff = bool(preferences.ruff_enabled or since or preferences.baseline)

    def files_to_check(self) -> list[Path]:
        """With a baseline, only those that can have a new finding."""
        if not (baseline := self._project.linter.baseline):
            return list(self._paths)
        concerned = reached(baseline.past(), self._codebase.files)
        return [path for path in self._paths if path in concerned]

    def lost_ground(self, places: Sequence[Path]) -> Iterator[tuple[Source, Finding]]:
        """LF302, LF303, LF305 and LF306. `places` are the files and folders that were named."""
        linter = self._project.linter
        gate_codes = linter.selection.codes if linter.baseline else linter.selection.asked_for
        if ignored_again.RULE.code in gate_codes and self._has_new_configs:
            yield from self._hidden_by_our_settings(places)
        if not self._runs_ruff:
            return
        changed = self._history.changes.origins
        files = list(
            self._history.evolutions([each for each in self._paths if each in changed or self._has_new_configs])
        )
        found = list(regressions(self._codebase, files, self._history.revision.name))
        if self._project.preferences.ruff_enabled and ignored_again.RULE.code in gate_codes:
            found += ignored_again.widened_ignores(self._codebase, self._history, files)
        if self._project.preferences.ruff_enabled and linter.baseline and unformatted.RULE.code in gate_codes:
            found += unformatted.newly_unformatted(self._history, files)
        yield from (each for each in found if each[1].code in linter.selection.codes_for(each[0].path))

    @cached_property
    def _has_new_configs(self) -> bool:
        return self._history.has_new_configs(self._paths)

    def _hidden_by_our_settings(self, places: Sequence[Path]) -> Iterator[tuple[Source, Finding]]:
        project, history = self._project, self._history
        table = history.today.files.own_settings(project.root)
        try:
            earlier = read_settings(history.earlier.files, project.root)
        except LintfrontError:
            return  # Broken settings checked nothing that could now be hidden.
        # A project's first settings take nothing away.
        if table is None or history.earlier.files.own_settings(project.root) is None:
            return
        then, now = (select_rules(each, root=project.root) for each in (earlier, project.settings))
        hides = defaultdict(list)
        for path in self._codebase.python_files:
            if not any(map(path.is_relative_to, places)) or _excluding(earlier, project.root, path):
                continue
            pattern = _excluding(project.settings, project.root, path)
            lost = then.codes_for(path) - then.hints - (frozenset() if pattern else now.codes_for(path))
            for source, finding in self._findings(path, lost):
                key = "exclude" if pattern else "per-file-ignores" if finding.code in now.codes else "ignore"
                hides[key].append((source, finding))
        for key, hidden in hides.items():
            entry = _entry(table, key if key in table.values else "select")
            yield ignored_again.hiding(entry, f"`{entry.pattern}`", hidden, history.revision.name)

    def _findings(self, path: Path, codes: frozenset[str]) -> list[tuple[Source, Finding]]:
        try:
            source = Source.read(path) if codes else Source(path, "")
        except LintfrontError:
            return []
        return [(source, found) for found in self._project.linter.own_within_limits(source, codes)]


def _excluding(settings: Settings, root: Path, path: Path) -> bool:
    return any(globs.covers(pattern, root, path) for pattern in settings.exclude)


def _entry(table: SettingsTable, key: str) -> Entry:
    return Entry.in_toml(table.source, (*table.key, key), key)
