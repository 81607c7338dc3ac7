"""Setting ruff up in a project that has none: the old tools' settings, ruff's hooks, and every file pending."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lintfront.config_editing.glob_list import GlobList
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.patterns import outline
from lintfront.config_editing.toml import inline
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.old_tools.carried import Carried
from lintfront.migration.old_tools.catalog import (
    AUTOPEP8,
    BLACK,
    FLAKE8,
    IMPORT_REORDERER,
    ISORT,
    PYUPGRADE,
    YAPF,
    OldTool,
)
from lintfront.migration.old_tools.excludes import carry_excludes
from lintfront.migration.old_tools.flake8 import carry_flake8, installed_plugins
from lintfront.migration.old_tools.hooks import with_ruff_hooks
from lintfront.migration.old_tools.isort import carry_isort
from lintfront.migration.old_tools.style import carry_style, targeted_pythons
from lintfront.migration.old_tools.uses import Use, hook_config, main_uses
from lintfront.migration.ruff_settings import enabled_rules
from lintfront.migration.setup.config_text import config_lines
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT
from lintfront.tools.declared_python import oldest_python
from lintfront.tools.ruff import RuffCommand
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import table_key

_OLDEST_TARGET = (3, 7)
# Pyupgrade rewrites only the simple cases, where these rules report all.
_BEYOND_PYUPGRADE = ("UP031", "UP035")
# `ALL` leaves them out, since each contradicts another rule.
_RIVAL_RULES = ("D203", "D213")

_Uses = Mapping[OldTool, Sequence[Use]]


def set_up(codebase: Codebase, edits: ConfigEdits, *, formats: bool | None = None) -> None:
    """Unless `formats` says otherwise, only a project that has a formatter gets ruff's."""
    root, files = codebase.root, codebase.decider.files
    decisions = codebase.decider.decide(sorted(path for path in codebase.python_sources if path.is_relative_to(root)))
    pending = {path for path, decision in decisions.items() if not decision.adopted}
    sample = next((path for path in codebase.files if path in pending), None)
    if runs := [run.origin for run in codebase.decider.pipeline(codebase.files).runs if run.origin and not pending]:
        raise LintfrontError(f"ruff is set up already: it runs in {runs[0].place.describe(root)}, with its defaults")
    if sample is None:
        raise LintfrontError(f"{root} has no Python file to set ruff up for")
    command = codebase.decider.main_command(Job.LINT, sample).adding("--isolated")
    uses = main_uses(codebase)
    carried = Carried()
    kept = carry_excludes(codebase, uses, pending, carried)
    _carry_settings(codebase, uses, [*enabled_rules(command.selecting(["ALL"]), sample), *_RIVAL_RULES], carried)
    if formats is None:
        formats = any(tool in uses for tool in (BLACK, YAPF, AUTOPEP8))
    if not formats:
        carried.settings = {name: value for name, value in carried.settings.items() if not name.startswith("format.")}
        carried.settings["format.exclude"] = ["*"]
    _drop_refused(command, sample, carried)

    config = files.source(root / PYPROJECT) or Source(root / "ruff.toml", "")
    speller = GlobList(config, ("extend-exclude",), root)
    others = {path for path in codebase.ruff_files - codebase.python_sources if path.is_relative_to(root)}
    if any(path.suffix == ".md" for path in others):
        carried.extend("extend-exclude", ["*.md"])
    backlog = pending - kept
    places = outline(backlog, decisions.keys() - pending, root)
    entries = [speller.spell(place, is_folder=place not in backlog, like="") for place in places]
    edits.record(_appended(config, config_lines(carried, entries, table_key(config.path))))
    edits.changes_rules = True

    if uses:
        edits.notes.append(f"Ruff's settings come from {', '.join(tool.name for tool in uses)}.")
    edits.notes += [f"Not carried over: {each}." for each in carried.lost]
    if "target-version" not in carried.settings:
        edits.notes.append("The project declares no oldest Python, so ruff assumes one. Set `target-version`.")
    if adopted := sorted(decisions.keys() - pending):
        edits.notes.append(f"Not pending, since they have a ruff config of their own: {codebase.names(adopted)}.")
    _add_hooks(codebase, edits, command.ruff.version, formats)


def _carry_settings(codebase: Codebase, uses: _Uses, known: Collection[str], carried: Carried) -> None:
    tools = {tool: each[0].options for tool, each in uses.items()}
    top = codebase.repository.root if codebase.repository else codebase.root
    declared = oldest_python(codebase.decider.files, codebase.root, top)
    targeted = targeted_pythons(tools)
    if versions := [declared.version] if declared else targeted:
        carried.settings["target-version"] = "py{}{}".format(*max(min(versions), _OLDEST_TARGET))
        if min(versions) < _OLDEST_TARGET:
            carried.lost.append("support for Python {}.{}: ruff's oldest is 3.7".format(*min(versions)))
    plugins = installed_plugins(codebase, uses[FLAKE8][0]) if FLAKE8 in uses else []
    carry_style(tools, plugins, carried)
    if FLAKE8 in tools:
        carry_flake8(tools[FLAKE8], plugins, known, carried)
        configs = (codebase.decider.files.source(codebase.root / name) for name, _ in FLAKE8.configs)
        if any(config and "[flake8:local-plugins]" in config.text for config in configs):
            carried.lost.append("flake8's local plugins")
    select = "lint.select" if FLAKE8 in tools else "lint.extend-select"
    carried.extend(select, (tool.rules for tool in tools if tool.rules))
    if IMPORT_REORDERER in tools:
        carried.settings |= {"lint.isort.force-single-line": True, "lint.isort.order-by-type": False}
    if PYUPGRADE in tools:
        carried.extend("lint.ignore", _BEYOND_PYUPGRADE)
        if tools[PYUPGRADE].flag("keep-runtime-typing"):
            carried.settings["lint.pyupgrade.keep-runtime-typing"] = True
    for tool, options in tools.items():
        if tool is ISORT:
            carry_isort(options, carried)
        else:
            carried.lose_unread(tool.name, options)
        for use in uses[tool][1:]:
            if use.place and use.options.values != options.values:
                carried.lost.append(f"the other options of {tool.name} in {use.place.describe(codebase.root)}")


def _drop_refused(command: RuffCommand, sample: Path, carried: Carried) -> None:
    """Ruff has the last word on which settings and values its version takes."""

    def is_refused(names: Collection[str]) -> bool:
        trial = command
        for name in names:
            trial = trial.adding("--config", f"{name} = {inline(carried.settings[name])}")
        with suppress(LintfrontError):
            trial.check(Source(sample, ""))
            return False
        return True

    if is_refused(carried.settings):
        for name in [name for name in carried.settings if is_refused([name])]:
            carried.lost.append(f"`{name} = {inline(carried.settings.pop(name))}`, which this ruff refuses")


def _appended(config: Source, lines: Sequence[str]) -> Source:
    gap = config.newline * (1 if config.text.endswith(("\n", "\r")) else 2) if config.text else ""
    return config.with_text(config.text + gap + config.newline.join([*lines, ""]))


def _add_hooks(codebase: Codebase, edits: ConfigEdits, version: str, formats: bool) -> None:
    config = hook_config(codebase, edits.decider.files)
    if config is None or config.path.parent != codebase.root:
        edits.notes.append("Have CI run `ruff check .` and `ruff format --check .`. Both pass over pending files.")
        return
    try:
        edits.record(with_ruff_hooks(config, version, formats))
    except Uncertain:
        edits.manual.append(f"Add the hooks `ruff-check` and `ruff-format` to {codebase.name(config.path)}.")
