"""Setting ruff up in a project that has none: the old tools' settings, ruff's hooks, and every file pending."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from lintfront.ci.lists.patterns import Uncertain, outline
from lintfront.ci.lists.toml import GlobList, array, assignments, inline, quoted
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.kept import KEEP
from lintfront.migration.old_tools.carried import Carried
from lintfront.migration.old_tools.catalog import FLAKE8, ISORT, PYUPGRADE, QUOTE_FIXER, OldTool
from lintfront.migration.old_tools.excludes import left_out_by
from lintfront.migration.old_tools.flake8 import carry_flake8, plugins_in
from lintfront.migration.old_tools.hooks import with_ruff_hooks
from lintfront.migration.old_tools.isort import carry_isort
from lintfront.migration.old_tools.style import carry_style, targeted_pythons
from lintfront.migration.old_tools.uses import Use, hook_config, main_uses
from lintfront.migration.ruff_settings import enabled_rules
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT
from lintfront.tools.declared_python import oldest_python
from lintfront.tools.ruff import RuffCommand
from lintfront.tools.ruff_arguments import Job

_OLDEST_TARGET = (3, 7)
_LONGEST_LINE = 100
# Pyupgrade rewrites only the simple cases, where these rules report all.
_BEYOND_PYUPGRADE = ("UP031", "UP035")
# `ALL` leaves them out, since each contradicts another rule.
_RIVAL_RULES = ("D203", "D213")

_Uses = Mapping[OldTool, Sequence[Use]]


def set_up(codebase: Codebase, edits: ConfigEdits) -> None:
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
    kept = _carry_excludes(codebase, uses, pending, carried)
    _carry_settings(codebase, uses, [*enabled_rules(command.selecting(["ALL"]), sample), *_RIVAL_RULES], carried)
    _drop_refused(command, sample, carried)

    pyproject = files.source(root / PYPROJECT)
    config = pyproject or Source(root / "ruff.toml", "")
    speller = GlobList(config, ("extend-exclude",), root)
    others = {path for path in codebase.ruff_files - codebase.python_sources if path.is_relative_to(root)}
    if any(path.suffix == ".md" for path in others):
        carried.extend("extend-exclude", ["*.md"])
    backlog = pending - kept
    places = outline(backlog, decisions.keys() - pending, root)
    entries = [speller.spell(place, is_folder=place not in backlog, like="") for place in places]
    edits.record(_appended(config, list(_lines(carried, entries, "tool.ruff" if pyproject else ""))))
    edits.changes_rules = True

    if uses:
        edits.notes.append(f"Ruff's settings come from {', '.join(tool.name for tool in uses)}.")
    edits.notes += [f"Not carried over: {each}." for each in carried.lost]
    if "target-version" not in carried.settings:
        edits.notes.append("The project declares no oldest Python, so ruff assumes one. Set `target-version`.")
    _add_hooks(codebase, edits, command.ruff.version)


def _carry_settings(codebase: Codebase, uses: _Uses, known: Collection[str], carried: Carried) -> None:
    tools = {tool: each[0].options for tool, each in uses.items()}
    top = codebase.repository.root if codebase.repository else codebase.root
    declared = oldest_python(codebase.decider.files, codebase.root, top)
    targeted = targeted_pythons(tools)
    if versions := [declared.version] if declared else targeted:
        carried.settings["target-version"] = "py{}{}".format(*max(min(versions), _OLDEST_TARGET))
        if min(versions) < _OLDEST_TARGET:
            carried.lost.append("support for Python {}.{}: ruff's oldest is 3.7".format(*min(versions)))
    plugins = _plugins(codebase, uses[FLAKE8][0]) if FLAKE8 in uses else []
    carry_style(tools, plugins, carried)
    if FLAKE8 in tools:
        carry_flake8(tools[FLAKE8], plugins, known, carried)
    select = "lint.select" if FLAKE8 in tools else "lint.extend-select"
    carried.extend(select, (tool.rules for tool in tools if tool.rules))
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


def _plugins(codebase: Codebase, flake8: Use) -> list[str]:
    """A published hook has an environment of its own. Otherwise any list of requirements may install them."""
    texts = [flake8.options.text("plugins") or ""]
    if flake8.hook is None or flake8.hook.is_local:
        names = (PYPROJECT, "setup.cfg", "setup.py", "tox.ini", "Pipfile")
        lists = {path for path in codebase.all_files if path.suffix in (".txt", ".in") and "req" in codebase.name(path)}
        paths = [
            *(codebase.root / name for name in names),
            *sorted(lists),
            *([flake8.place.path] if flake8.place else []),
        ]
        texts += [source.text for source in map(codebase.decider.files.source, paths) if source]
        return plugins_in("\n".join(line.partition("#")[0] for text in texts for line in text.splitlines()))
    return [(plugins_in(line) or [line])[0] for line in texts[0].splitlines()]


def _carry_excludes(codebase: Codebase, uses: _Uses, pending: Collection[Path], carried: Carried) -> set[Path]:
    """Returns the files that ruff is to leave alone altogether."""
    paths = [path for path in pending if path.suffix == ".py"]
    main = [tool for tool in uses if tool not in (ISORT, PYUPGRADE, QUOTE_FIXER)]
    by_job = {job: [use for tool in main if tool.job is job for use in uses[tool]] for job in Job}
    left_out = {job: left_out_by(codebase, each, paths) for job, each in by_job.items() if each}
    by_all = frozenset(paths).intersection(*(each.all_files for each in left_out.values())) if left_out else frozenset()
    for job, each in left_out.items():
        for glob, files in each.files.items():
            if files <= by_all:
                carried.extend("extend-exclude", [glob])
            else:
                carried.extend(f"{job}.exclude", each.file_globs(glob))
    unlinted = left_out[Job.LINT].all_files if Job.LINT in left_out else by_all
    for tool in uses:
        if tool.rules:
            each = left_out_by(codebase, uses[tool], paths)
            for glob in (glob for glob, files in each.files.items() if not files <= unlinted):
                for spelt in each.file_globs(glob):
                    carried.ignore_in(spelt, [tool.rules])
    kept = GlobList(Source(codebase.root / "ruff.toml", ""), ("extend-exclude",), codebase.root)
    listed = carried.settings.get("extend-exclude", ())
    return {path for glob in listed for path in kept.matching(glob, pending)}


def _drop_refused(command: RuffCommand, sample: Path, carried: Carried) -> None:
    """Ruff has the last word on which settings and values its version takes."""

    def refusal(names: Collection[str]) -> str | None:
        trial = command
        for name in names:
            trial = trial.adding("--config", f"{name} = {inline(carried.settings[name])}")
        try:
            trial.check(Source(sample, ""))
        except LintfrontError as error:
            return str(error)
        return None

    if refusal(carried.settings):
        for name in [name for name in carried.settings if refusal([name])]:
            carried.lost.append(f"`{name} = {inline(carried.settings.pop(name))}`, which this ruff refuses")


def _lines(carried: Carried, backlog: Sequence[str], prefix: str) -> Iterator[str]:
    tables: dict[str, dict[str, object]] = defaultdict(dict, {"": {}, "lint": {}})
    for dotted, value in carried.settings.items():
        table, _, name = dotted.rpartition(".")
        tables[table][name] = value
    tables[""]["extend-exclude"] = tables[""].pop("extend-exclude", [])
    tables["lint.per-file-ignores"] = dict(carried.per_file_ignores)
    for table in sorted((name for name in tables if tables[name]), key=lambda name: (name == "format", name)):
        yield from [""] * bool(table) + [f"[{'.'.join(filter(None, (prefix, table)))}]"] * bool(prefix or table)
        for name, value in tables[table].items():
            [line] = assignments({name: value})
            if isinstance(value, list) and name.endswith("exclude") and table != "lint.per-file-ignores":
                items = [f"    {quoted(glob)},  {KEEP}" for glob in value]
                if not table:
                    yield "# Not migrated yet. `lintfront migrate PATH` takes a path off this list."
                    items += [f"    {quoted(glob)}," for glob in backlog]
                yield from [f"{name} = [", *items, "]"] if items else [line]
            elif isinstance(value, list) and len(line) > _LONGEST_LINE:
                yield from (line.partition("= [")[0] + "= " + array([*map(inline, value)], "\n")).split("\n")
            else:
                yield line


def _appended(config: Source, lines: Sequence[str]) -> Source:
    gap = config.newline * (1 if config.text.endswith(("\n", "\r")) else 2) if config.text else ""
    return config.with_text(config.text + gap + config.newline.join([*lines, ""]))


def _add_hooks(codebase: Codebase, edits: ConfigEdits, version: str) -> None:
    config = hook_config(codebase, edits.decider.files)
    if config is None or config.path.parent != codebase.root:
        edits.notes.append("Have CI run `ruff check .` and `ruff format --check .`. Both pass over pending files.")
        return
    try:
        edits.record(with_ruff_hooks(config, version))
    except Uncertain:
        edits.manual.append(f"Add the hooks `ruff-check` and `ruff-format` to {codebase.name(config.path)}.")
