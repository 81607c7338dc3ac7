"""Setting ruff up in a project that has none: the old tools' settings, ruff beside them, and every file pending."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import suppress
from functools import partial
from pathlib import Path

from lintfront.ci.states import KEEP
from lintfront.config_editing import toml
from lintfront.config_editing.glob_list import GlobList
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.ignores.declared import selects
from lintfront.migration.old_tools.catalog import BLACK, FLAKE8, PYCODESTYLE, PYLINT, PYUPGRADE, OldTool
from lintfront.migration.old_tools.flake8 import carry_flake8, installed_plugins, is_on
from lintfront.migration.old_tools.inventory import Use, Uses, main_uses
from lintfront.migration.old_tools.isort import carry_sorting
from lintfront.migration.old_tools.options import Carried
from lintfront.migration.old_tools.pylint import carry_pylint
from lintfront.migration.old_tools.style import carry_style
from lintfront.migration.runners.counterparts import add_ruff
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import PYPROJECT
from lintfront.tools.declared_python import oldest_python
from lintfront.tools.ruff import RuffCommand
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES, table_key

# `ALL` leaves them out, since each contradicts another rule.
_RIVAL_RULES = ("D203", "D213")
_PENDING = "    # Not migrated yet. `lintfront migrate PATH` takes a path off this list."
_OLDEST_TARGET = (3, 7)
# Pyupgrade rewrites only the simple cases, where these rules report all.
_BEYOND_PYUPGRADE = ("UP031", "UP035")
# For a project that had a formatter and no linter. They have no fixes, and report only what is sure to be a bug.
_ONLY_ERRORS = ("F63", "F7", "F82")
_Selectors = dict[OldTool, list[str]]
"""Those that stand for each linter."""


def set_up(codebase: Codebase, edits: ConfigEdits, *, formats: bool | None = None) -> None:
    """Unless `formats` says otherwise, only a project that has a formatter gets ruff's."""
    root = codebase.root
    decisions = codebase.decider.decide(sorted(path for path in codebase.python_sources if path.is_relative_to(root)))
    pending = {path for path, decision in decisions.items() if not decision.adopted}
    sample = next((path for path in codebase.files if path in pending), None)
    if runs := [run.origin for run in codebase.decider.pipeline(codebase.files).runs if run.origin and not pending]:
        raise LintfrontError(f"ruff is set up already: it runs in {runs[0].place.describe(root)}, with its defaults")
    if sample is None:
        raise LintfrontError(f"{root} has no Python file to set ruff up for")
    command = codebase.decider.main_command(Job.LINT, sample).adding("--isolated")
    known = [*command.selecting(["ALL"]).enabled_rules(sample), *_RIVAL_RULES]
    uses = main_uses(codebase)
    if BLACK not in uses and any("flake8-black" in installed_plugins(use) for use in uses.get(FLAKE8, ())):
        uses[BLACK] = [Use(BLACK, codebase, codebase.decider.files, root)]
    formats = any(tool.is_formatter for tool in uses) if formats is None else formats
    if uses:
        edits.notes.append(f"Ruff's settings come from {', '.join(tool.name for tool in uses)}.")
    if adopted := sorted(decisions.keys() - pending):
        edits.notes.append(f"Not pending, since they have a ruff config of their own: {codebase.names(adopted)}.")
    # Innermost first, since a file goes by the nearest config.
    for folder in sorted({root, *(_project_of(use) for each in uses.values() for use in each)}, reverse=True):
        paths = {path for path in pending if path.is_relative_to(folder)}
        pending -= paths
        if paths or folder == root:
            carried, own = Carried(), _uses_in(folder, uses, paths)
            config = edits.decider.files.source(folder / PYPROJECT) or Source(folder / "ruff.toml", "")
            listed = GlobList(config, ("extend-exclude",), folder)
            rules = _carry_settings(codebase, folder, own, paths, known, carried)
            kept = _carry_excludes(codebase, listed, own, rules, paths, carried) if uses else set()
            if not formats:
                carried.settings = {name: value for name, value in carried.settings.items() if name[:7] != "format."}
                carried.settings["format.exclude"] = ["*"]
            if any(path.suffix == ".md" and path.is_relative_to(folder) for path in codebase.ruff_files):
                carried.extend("extend-exclude", ["*.md"])
            _drop_refused(command, sample, carried)
            edits.record(_with_settings(config, carried, listed.spelt(paths - kept, codebase.python_sources - paths)))
            edits.notes += _notes(codebase, folder, carried, paths, kept)
    edits.changes_rules = True
    add_ruff(codebase, edits, command.ruff.version, formats=formats)


def _project_of(use: Use) -> Path:
    """A subproject gets a ruff config of its own if an old tool has one there, and checks nothing else by it."""
    is_own = use.options.config and all(path.is_relative_to(use.home) for path in use.taken)
    return use.home if is_own and use.home.is_relative_to(use.codebase.root) else use.codebase.root


def _uses_in(folder: Path, uses: Uses, paths: Set[Path]) -> Uses:
    """Of each tool, those with a config there, or else any that take its files."""
    taking = {tool: [use for use in each if not use.taken.isdisjoint(paths)] for tool, each in uses.items()}
    return {tool: [x for x in each if _project_of(x) == folder] or each for tool, each in taking.items() if each}


def _carry_settings(
    codebase: Codebase, folder: Path, uses: Uses, paths: Set[Path], known: Collection[str], carried: Carried
) -> _Selectors:
    """`known` has the codes of ruff's stable rules."""
    tools = {tool: each[0].options for tool, each in uses.items()}
    # A monorepo's packages may each declare one, and its top none.
    find = partial(oldest_python, codebase.decider.files, top=codebase.decider.top)
    declared = filter(None, map(find, [folder] if find(folder) else {path.parent for path in paths}))
    targets = tools[BLACK].words("target-version") if BLACK in tools else []
    if pyupgrade := tools.get(PYUPGRADE):
        targets += [name for name in pyupgrade.values if name.startswith("py3") and pyupgrade.flag(name)]
    targeted = [(3, int(minor or 0)) for minor in re.findall(r"py3(\d*)", " ".join(targets).lower())]
    if versions := [each.version for each in declared] or targeted:
        carried.settings["target-version"] = "py{}{}".format(*max(min(versions), _OLDEST_TARGET))
        if min(versions) < _OLDEST_TARGET:
            carried.lost.append("support for Python {}.{}: ruff's oldest is 3.7".format(*min(versions)))
    plugins = [name for use in uses.get(FLAKE8, ()) for name in installed_plugins(use)]
    # Pycodestyle's options are some of flake8's.
    carry_style(({FLAKE8: tools[PYCODESTYLE]} if PYCODESTYLE in tools else {}) | tools, plugins, carried)
    rules = {tool: [tool.rules] for tool in tools if tool.rules}
    if linter := next((tool for tool in (FLAKE8, PYCODESTYLE) if tool in tools), None):
        own = carry_flake8(linter, tools[linter], plugins, known, carried)
        rules = {linter: own} | {tool: each for tool, each in rules.items() if each[0][0] != "F" or "F" not in own}
        if is_on(tools[linter], "E225") and "E225" not in known and not any(tool.is_formatter for tool in tools):
            carried.lost.append("the rules on spaces and blank lines, E1 to E3, which ruff has only in preview")
    selected = [code for codes in rules.values() for code in codes]
    if PYLINT in tools:
        free = [code for code in known if not any(selects(each, code) for each in selected)]
        codes = carry_pylint(uses[PYLINT][0], folder, paths, free, carried)
        selected, rules[PYLINT] = selected + codes, ["PL" if code.startswith("PL") else code for code in codes]
    carried.extend("lint.select", selected or _ONLY_ERRORS * bool(tools))
    carry_sorting(tools, carried)
    if PYUPGRADE in tools:
        carried.extend("lint.ignore", _BEYOND_PYUPGRADE)
        if tools[PYUPGRADE].flag("keep-runtime-typing"):
            carried.settings["lint.pyupgrade.keep-runtime-typing"] = True
    for tool, (first, *others) in uses.items():
        first.options.words(*tool.excludes)
        if unread := ", ".join(f"`{name}`" for name in first.options.unread):
            carried.lost.append(f"{tool.name}'s {unread}")
        differing = (use for use in others if use.options.standards != first.options.standards)
        carried.lost += [f"the other options of {tool.name} in {use.place}" for use in differing]
    return rules


def _carry_excludes(
    codebase: Codebase, config: GlobList, uses: Uses, rules: _Selectors, paths: Set[Path], carried: Carried
) -> Set[Path]:
    """Ruff must go on leaving out what the old tools do. Returns the `paths` that it is to leave alone altogether."""
    folder = config.base
    run = [use for each in uses.values() for use in each if use.invocation]
    # A tool of which only the config was found is taken to check no more than the others.
    reach = paths & set().union(*(use.taken for use in run)) if run else paths
    skipped = {tool: paths - (reach & set().union(*(use.checked for use in each))) for tool, each in uses.items()}
    own = [glob for each in uses.values() for use in each if use.home == folder for glob in use.excluded_globs]
    covered = {
        glob: {path for path in paths if globs.covers(glob, folder, path)}
        for glob in [*own, "*.ipynb", "*.pyi"]
        if glob not in DEFAULT_EXCLUDES
    }

    def by_all(tools: Collection[OldTool]) -> Set[Path]:
        return set(paths).intersection(*(skipped[tool] for tool in tools)) if tools else nowhere

    def spelt(files: Set[Path], done: Set[Path], *, takes_folders: bool = False) -> Iterator[str]:
        """The tools' own globs are kept, to hold for tomorrow's files too."""
        rest = set(files - done)
        for glob, found in covered.items():
            if found <= files and (found & rest or (takes_folders and glob in own)):
                rest -= found
                itself = {path for path in found if globs.matches(glob, folder, path)}
                yield from [glob] * bool(takes_folders or itself)
                yield from [f"{glob}/**" if "/" in glob else f"**/{glob}/**"] * (not takes_folders and found != itself)
        yield from config.spelt(rest, codebase.python_sources - files)

    nowhere = set(paths).intersection(*(skipped[tool] for tool in uses if tool in rules or tool.job is Job.FORMAT))
    carried.extend("extend-exclude", spelt(nowhere, set(), takes_folders=True))
    unlinted = by_all(rules)
    carried.extend("lint.exclude", spelt(unlinted, nowhere))
    carried.extend("format.exclude", spelt(by_all([tool for tool in uses if tool.is_formatter]), nowhere))
    for tool, selectors in rules.items():
        for glob in spelt(skipped[tool], unlinted):
            carried.ignore_in(glob, selectors)
    return nowhere


def _notes(codebase: Codebase, folder: Path, carried: Carried, paths: Set[Path], kept: Set[Path]) -> Iterator[str]:
    where = "" if folder == codebase.root else f" in {codebase.name(folder)}"
    yield from (f"Not carried over{where}: {each}." for each in carried.lost)
    if kept:
        yield f"Left out for good, as the old tools left them out: {codebase.names(sorted(kept))}."
    if "target-version" not in carried.settings and paths - kept:
        yield f"The project{where} declares no oldest Python, so ruff assumes one. Set `target-version`."


def _drop_refused(command: RuffCommand, sample: Path, carried: Carried) -> None:
    """Ruff has the last word on which settings and values its version takes."""

    def is_refused(names: Collection[str]) -> bool:
        trial = command
        for name in names:
            trial = trial.adding("--config", f"{name} = {toml.inline(carried.settings[name])}")
        with suppress(LintfrontError):
            trial.check(Source(sample, ""))
            return False
        return True

    if is_refused(names := [name for name in carried.settings if "per-file-ignores" not in name]):
        for name in (name for name in names if is_refused([name])):
            carried.lost.append(f"`{name} = {toml.inline(carried.settings.pop(name))}`, which this ruff refuses")


def _with_settings(config: Source, carried: Carried, backlog: Sequence[str]) -> Source:
    """`backlog` has the globs of the pending files."""
    carried.settings.setdefault("extend-exclude", [])
    settings = {tuple(name.split(".", 2)): value for name, value in carried.settings.items()}
    for key in sorted(settings, key=lambda key: (key[0] == "format", key[:-1], key[-1].endswith("exclude"))):
        value = settings[key]
        if key[-1].endswith("exclude") and not key[2:]:
            lines = [f"    {toml.quoted(glob)},  {KEEP}" for glob in value]
            lines += [_PENDING, *(f"    {toml.quoted(glob)}," for glob in backlog)] * (len(key) == 1 and bool(backlog))
            value = toml.Verbatim("\n".join(["[", *lines, "]"]))
        config = toml.with_value(config, (*table_key(config.path), *key), value)
    return config
