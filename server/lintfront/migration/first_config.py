"""Setting ruff up in a project that has none: the old tools' settings, ruff beside them, and every file pending."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import suppress
from pathlib import Path

from lintfront.ci.states import KEEP
from lintfront.config_editing import toml, yaml
from lintfront.config_editing.glob_list import GlobList
from lintfront.config_editing.layout import Uncertain
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.old_tools.catalog import BLACK, FLAKE8
from lintfront.migration.old_tools.flake8 import installed_plugins
from lintfront.migration.old_tools.hooks import RUFF_HOOKS, hook_config, hook_ids
from lintfront.migration.old_tools.inventory import Use, Uses, main_uses
from lintfront.migration.old_tools.options import Carried
from lintfront.migration.old_tools.translation import carry_excludes, carry_settings
from lintfront.migration.runners.counterparts import add_ruff
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT
from lintfront.tools.documents import read_document
from lintfront.tools.ruff import RuffCommand
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import table_key

# `ALL` leaves them out, since each contradicts another rule.
_RIVAL_RULES = ("D203", "D213")
_PENDING = "    # Not migrated yet. `lintfront migrate PATH` takes a path off this list."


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
            rules = carry_settings(codebase, folder, own, paths, known, carried)
            kept = carry_excludes(codebase, listed, own, rules, paths, carried) if uses else set()
            if not formats:
                carried.settings = {name: value for name, value in carried.settings.items() if name[:7] != "format."}
                carried.settings["format.exclude"] = ["*"]
            if any(path.suffix == ".md" and path.is_relative_to(folder) for path in codebase.ruff_files):
                carried.extend("extend-exclude", ["*.md"])
            _drop_refused(command, sample, carried)
            edits.record(_with_settings(config, carried, listed.spelt(paths - kept, codebase.python_sources - paths)))
            edits.notes += _notes(codebase, folder, carried, paths, kept)
    edits.changes_rules = True
    _add_hooks(codebase, edits, command.ruff.version, formats)
    add_ruff(codebase, edits, command.ruff.version, formats=formats)


def _project_of(use: Use) -> Path:
    """A subproject gets a ruff config of its own if an old tool has one there, and checks nothing else by it."""
    is_own = use.options.config and all(path.is_relative_to(use.home) for path in use.taken)
    return use.home if is_own and use.home.is_relative_to(use.codebase.root) else use.codebase.root


def _uses_in(folder: Path, uses: Uses, paths: Set[Path]) -> Uses:
    """Of each tool, those with a config there, or else any that take its files."""
    taking = {tool: [use for use in each if not use.taken.isdisjoint(paths)] for tool, each in uses.items()}
    return {tool: [x for x in each if _project_of(x) == folder] or each for tool, each in taking.items() if each}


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


def _add_hooks(codebase: Codebase, edits: ConfigEdits, version: str, formats: bool) -> None:
    """Without `--fix`, which would apply held-back fixes."""
    config, names = hook_config(codebase, edits.decider.files), hook_ids(version)[: 1 + formats]
    repository = {"repo": RUFF_HOOKS, "rev": f"v{version}", "hooks": [{"id": name} for name in names]}
    if config and config.path.parent == codebase.root:
        try:
            edits.record(yaml.with_item(read_document(config), ("repos",), repository))
        except Uncertain:
            edits.manual.append(f"Add {' and '.join(names)} to the hooks in {codebase.name(config.path)}.")
