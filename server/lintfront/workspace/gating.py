"""A project's gate, with our own rules as its settings have them and had them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.config import Settings
from lintfront.errors import LintfrontError
from lintfront.linting.linter import Linter
from lintfront.migration.gate.gate import Gate
from lintfront.migration.gate.loosened_settings import OwnRules
from lintfront.tools import globs
from lintfront.workspace.project import Project, ignored_by_ruff, read_settings
from lintfront.workspace.rules import select_rules


def gate_of(project: Project, since: str | None, paths: Sequence[Path], places: Sequence[Path]) -> Gate:
    project.require_settings()
    runs_ruff, own_rules = project.preferences.ruff_enabled, partial(_own_rules, project)
    # `--no-ruff` leaves out what only the setting asks for.
    judges_states = bool(runs_ruff or since or project.preferences.baseline)
    return Gate(
        project.codebase(), since, paths, places, own_rules=own_rules, runs_ruff=runs_ruff, judges_states=judges_states
    )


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
        analysis = project.linter.analysis
        if (settings.loggers, settings.preferred_imports) != (now.loggers, now.preferred_imports):
            analysis = analysis.as_of({}, settings)
        linter = Linter(analysis, select_rules(settings, root=root), ignored_by_ruff=partial(ignored_by_ruff, decider))
        return lambda path: None if any(globs.covers(each, root, path) for each in settings.exclude) else linter

    return rules(then, earlier), rules(now, project.decider)
