"""Editing the configs so that they no longer keep ruff from some files, and still keep it from all the others."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence, Set
from contextlib import suppress
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.precommit import ruff_filters
from lintfront.ci.runs import Filter, Run
from lintfront.ci.states import LISTS_OF_EXCLUDED, LISTS_OF_INCLUDED, Blocker, Obstacle
from lintfront.config_editing.glob_list import GlobList
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.patterns import Patterns, outline
from lintfront.config_editing.regex import Alternatives, alternatives
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.excludes.already_clean import passing_others
from lintfront.migration.excludes.permanent import KEEP, backlog_blockers, is_kept
from lintfront.migration.ignores.lifting import comment_extent
from lintfront.text import Edit, Source
from lintfront.tools.config_files import Entry


def lift(codebase: Codebase, edits: ConfigEdits, paths: Sequence[Path]) -> None:
    before = edits.decider
    _remove_blanket_headers(edits, paths)
    tried: set[object] = set()
    # One list at a time, since an edit can move the entries of the next, or lift that one too.
    while held := [item for item in _held(edits.decider, paths).items() if _list_of(item[0]) not in tried]:
        blocker = held[0][0]
        tried.add(_list_of(blocker))
        lifted = {path for other, group in held if _list_of(other) == _list_of(blocker) for path in group}
        with suppress(Uncertain):
            _lift_from_list(codebase, edits, blocker, lifted)
    for blocker, group in _held(edits.decider, paths).items():
        if blocker.is_exclusion:
            edits.manual.append(_instruction(codebase, edits.decider, blocker, group))
    undone = defaultdict(list)
    for path, decision in edits.decider.decide(paths).items():
        # That a project has no formatter is no news.
        config = edits.decider.configs.nearest(path.parent)
        is_lint_only = config and config.value("format", "exclude") == ["*"]
        for blocker in decision.lint_blockers if is_lint_only else decision.blockers:
            if is_kept(blocker.entry) or not blocker.is_exclusion:
                undone[blocker].append(path)
    for blocker, group in undone.items():
        mark = f", marked `{KEEP}`" if is_kept(blocker.entry) else ""
        edits.notes.append(f"Not done for {codebase.names(group)}: {blocker.describe(codebase.root)}{mark}.")
    if edits.decider is not before:
        _require_others_unchanged(codebase, before, edits.decider, paths)


def list_at(codebase: Codebase, decider: Decider, entry: Entry) -> Patterns:
    """The list that holds the entry."""
    source, runs = entry.source, decider.pipeline(codebase.files).runs
    if source.path.suffix != ".toml":
        if _filter_at(runs, entry).base != source.path.parent:
            raise Uncertain
        return Alternatives(source, entry.key, codebase.all_files, ruff_filters)
    # Under `--config FILE`, patterns are relative to the run's working directory.
    for run in runs if entry.key[-1] != "migrated" else ():
        if (config := decider.configs.named_by(run.arguments, run.cwd)) and source in config.chain:
            return GlobList(source, entry.key, run.cwd)
    return GlobList(source, entry.key, source.path.parent)


def _filter_at(runs: Iterable[Run], entry: Entry) -> Filter:
    """The whole expression, of which the entry may be only one alternative."""
    filters = (each for run in runs for each in run.filters)
    return next(each for each in filters if (each.entry.source.path, each.entry.key) == (entry.source.path, entry.key))


def _remove_blanket_headers(edits: ConfigEdits, paths: Sequence[Path]) -> None:
    """A file may have several."""
    while entries := [x.entry for x in _held(edits.decider, paths) if x.entry and x.obstacle is Obstacle.FILE_NOQA]:
        for entry in entries:
            source = entry.source
            edits.headers[source.path] = source.edited([Edit(comment_extent(source, entry.locate()), "")])
        edits.decider = edits.decider.under(edits.decider.files.replacing(dict(edits.headers)))


def _held(decider: Decider, paths: Sequence[Path]) -> dict[Blocker, list[Path]]:
    held = defaultdict(list)
    for path, decision in decider.decide(paths).items():
        of_some_runs = [blocker for blocker in decider.partial(path) if not is_kept(blocker.entry)]
        for blocker in dict.fromkeys(backlog_blockers(decision) + of_some_runs):
            held[blocker].append(path)
    return held


def _list_of(blocker: Blocker) -> object:
    return blocker.entry and (blocker.entry.source.path, blocker.entry.key)


def _lift_from_list(codebase: Codebase, edits: ConfigEdits, blocker: Blocker, paths: Collection[Path]) -> None:
    if blocker.entry is None or blocker.obstacle not in LISTS_OF_EXCLUDED + LISTS_OF_INCLUDED:
        raise Uncertain
    listed = list_at(codebase, edits.decider, blocker.entry)
    whole = set(outline(paths, set(codebase.files).difference(paths), codebase.root))
    nearby = {path for path in codebase.ruff_files if not whole.isdisjoint(path.parents)}
    if blocker.obstacle in LISTS_OF_EXCLUDED:
        by_pattern = listed.files_by_pattern(codebase.ruff_files).values()
        freed = [files for files in by_pattern if not files.isdisjoint(paths)]
        staying = [files for files in by_pattern if files.isdisjoint(paths)]
        at_stake = set().union(*freed).difference(*staying)
    else:
        at_stake = nearby if blocker.obstacle is Obstacle.HOOK_FILES else set()
    harmless = passing_others(codebase, at_stake & nearby if _is_for_all_hooks(blocker) else at_stake)
    files = _files_to_keep(codebase, blocker, paths) - harmless
    edits.record(_lifted(edits.decider, listed, blocker.obstacle, paths, files))
    edits.changes_rules |= blocker.obstacle is Obstacle.PER_FILE_IGNORES
    if _is_for_all_hooks(blocker):
        edits.notes.append(
            f"Pre-commit's top-level `{blocker.entry.setting}` changed, so its other hooks see more files too."
        )
    left = (nearby & at_stake).difference(codebase.python_files, harmless)
    if present := sorted(filter(Path.exists, left)):
        edits.notes.append(f"Still excluded, since ruff might not pass them: {codebase.names(present)}.")


def _lifted(
    decider: Decider, listed: Patterns, obstacle: Obstacle, paths: Collection[Path], files: Set[Path]
) -> Source:
    """The list treats the other `files` as before."""
    for reading in listed.readings():
        with suppress(Uncertain):
            if obstacle is Obstacle.PER_FILE_IGNORES:
                return _without_blanket_ignores(decider, reading, paths, files).source
            if obstacle is Obstacle.RUFF_INCLUDE:
                # The new entries match only Python files.
                return reading.including(paths, [path for path in files if path.suffix == ".py"]).source
            return (reading.without if obstacle in LISTS_OF_EXCLUDED else reading.including)(paths, files).source
    raise Uncertain


def _is_for_all_hooks(blocker: Blocker) -> bool:
    is_filter = blocker.obstacle in (Obstacle.HOOK_EXCLUDE, Obstacle.HOOK_FILES)
    return is_filter and blocker.entry is not None and len(blocker.entry.key) == 1


def _files_to_keep(codebase: Codebase, blocker: Blocker, lifted: Collection[Path]) -> frozenset[Path]:
    """Other hooks take files of other kinds. Of those, only the ones in a wholly migrated folder are let go."""
    if blocker.obstacle is Obstacle.NOT_LISTED:
        return codebase.python_sources
    if not _is_for_all_hooks(blocker):
        return codebase.ruff_files
    whole = set(outline(lifted, codebase.python_sources.difference(lifted), codebase.root))
    return codebase.ruff_files.union(path for path in codebase.all_files if whole.isdisjoint(path.parents))


def _without_blanket_ignores(decider: Decider, table: Patterns, paths: Collection[Path], files: Set[Path]) -> Patterns:
    """The table's other keys, which turn off a few rules on purpose, stay."""
    for blocker, group in _held(decider, list(paths)).items():
        entry = blocker.entry
        if entry and blocker.obstacle is Obstacle.PER_FILE_IGNORES and entry.pattern in table.patterns:
            table = table.narrowed(entry.pattern, group, files)
    return table


def _instruction(codebase: Codebase, decider: Decider, blocker: Blocker, paths: Sequence[Path]) -> str:
    entry, place = blocker.entry, blocker.place(codebase.root)
    if entry and blocker.obstacle in (Obstacle.HOOK_EXCLUDE, Obstacle.HOOK_FILES):
        return f"In {place}, {_regex_instruction(codebase, decider, entry, paths)}"
    return f"Let ruff reach {codebase.names(paths)}: {blocker.describe(codebase.root)}."


def _regex_instruction(codebase: Codebase, decider: Decider, entry: Entry, paths: Collection[Path]) -> str:
    """A wrapping that is right whatever the expression holds."""
    whole = _filter_at(decider.pipeline(paths).runs, entry)
    entry, names = whole.entry, "|".join(alternatives(paths, codebase.ruff_files.difference(paths), whole.base))
    before, after = (f"^(?!{names}).*?(?:", ")") if entry.setting == "exclude" else (f"^(?:{names})|", "")
    flags = re.match(r"\(\?[a-zA-Z]+\)", entry.pattern)
    if flags or "\n" in entry.pattern:
        start = f"after {flags[0]}" if flags else "at the start"
        return f"change `{entry.setting}`: put {before} {start}" + (f", and {after} at the end" if after else "")
    return f"change `{entry.setting}` to '" + (before + entry.pattern + after).replace("'", "''") + "'"


def _require_others_unchanged(codebase: Codebase, current: Decider, edited: Decider, paths: Collection[Path]) -> None:
    """Ruff has the last word on what the new patterns match."""
    others = sorted(set(codebase.python_files).difference(paths))
    before, after = current.decide(others), edited.decide(others)
    for path in others:
        if (before[path].lint, before[path].format) != (after[path].lint, after[path].format):
            raise LintfrontError(
                f"nothing was migrated: the config edit would also change whether ruff checks {codebase.name(path)}. "
                "Migrate that file too, or edit the config by hand first."
            )
