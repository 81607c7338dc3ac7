"""A project's gate, with our own rules as its settings have them and had them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.config import Settings
from lintfront.errors import LintfrontError
from lintfront.linting.analysis import stated_loggers
from lintfront.linting.linter import Linter
from lintfront.migration.gate.baseline import Baseline
from lintfront.migration.gate.gate import Gate
from lintfront.migration.gate.history import History
from lintfront.migration.gate.loosened_settings import OwnRules
from lintfront.tools import globs
from lintfront.workspace.project import Project, ignored_by_ruff, read_settings
from lintfront.workspace.rules import select_rules


def gate_of(project: Project, since: str | None, paths: Sequence[Path], places: Sequence[Path]) -> Gate:
    project.require_settings()
    codebase, baseline, runs_ruff = project.codebase(), project.linter.baseline, project.preferences.ruff_enabled
    past = baseline.past() if isinstance(baseline, Baseline) else None
    history = History(codebase, since or "HEAD", past if not since else None)
    # `--no-ruff` leaves out what only the setting asks for.
    judges_states = bool(runs_ruff or since or project.preferences.baseline)
    return Gate(history, past, paths, places, partial(_own_rules, project), runs_ruff, judges_states)


def _own_rules(project: Project, earlier: Decider) -> tuple[OwnRules, OwnRules]:
    root, now = project.root, project.settings
    try:
        then = read_settings(earlier.files, root)
    except LintfrontError:
        then = now  # Broken settings checked nothing that could now be hidden.
    if earlier.files.own_settings(root) is None:
        # A project's first settings may choose its rules, files and loggers. That takes nothing away.
        then = replace(now, ignore=(), per_file_ignores={})

    def rules(settings: Settings, decider: Decider) -> OwnRules:
        analysis, loggers = project.linter.analysis, stated_loggers(settings, decider)
        if (loggers, settings.preferred_imports) != (analysis.loggers, analysis.preferred_imports):
            analysis = replace(analysis.as_of({}), loggers=loggers, preferred_imports=settings.preferred_imports)
        selection = select_rules(settings, root=root)

        def at(path: Path) -> Linter | None:
            if any(globs.covers(each, root, path) for each in settings.exclude):
                return None
            here = replace(selection, codes=selection.codes_for(path), per_file_ignores={})
            return Linter(analysis, here, ignored_by_ruff=lambda _: ignored_by_ruff(decider, path))

        return at

    return rules(then, earlier), rules(now, project.decider)
