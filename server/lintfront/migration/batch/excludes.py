"""Editing the configs so that they no longer keep ruff from some files, and still keep it from all the others."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence, Set
from contextlib import suppress
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.plan import RuffPlan
from lintfront.ci.precommit import ruff_filters
from lintfront.ci.runs import Filter, Run
from lintfront.ci.states import KEEP, LISTS_OF_EXCLUDED, LISTS_OF_INCLUDED, Blocker, Obstacle, is_kept
from lintfront.config_editing import yaml
from lintfront.config_editing.glob_list import GlobList
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.patterns import Patterns, outline
from lintfront.config_editing.regex import Alternatives, alternatives
from lintfront.errors import LintfrontError
from lintfront.grouping import grouped
from lintfront.migration.batch.rewriting import for_each
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.ignores.declared import comment_extent
from lintfront.text import Edit, Source
from lintfront.tools.config_files import Entry

_HOOK_FILTERS = (Obstacle.HOOK_EXCLUDE, Obstacle.HOOK_FILES)


def lift(codebase: Codebase, edits: ConfigEdits, paths: Sequence[Path]) -> None:
    before, tried = edits.decider, set[object]()
    # A file may have several such headers.
    while entries := [x.entry for x in _held(edits.decider, paths) if x.entry and x.obstacle is Obstacle.FILE_NOQA]:
        edits.headers |= {entry.source.path: without_header(entry) for entry in entries}
        edits.decider = edits.decider.under(edits.decider.files.replacing(dict(edits.headers)))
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
    for blocker, group in grouped((each, path) for path in paths for each in _lasting(edits.decider, path)).items():
        mark = f", marked `{KEEP}`" if is_kept(blocker.entry) else ""
        edits.notes.append(f"Not done for {codebase.names(group)}: {blocker.describe(codebase.root)}{mark}.")
    if edits.decider is not before:
        _require_others_unchanged(codebase, before, edits.decider, paths)


def without_header(noqa: Entry) -> Source:
    return noqa.source.edited([Edit(comment_extent(noqa.source, noqa.locate()), "")])


def list_at(codebase: Codebase, decider: Decider, entry: Entry) -> Patterns:
    """The list that holds the entry."""
    source, runs = entry.source, decider.pipeline(codebase.files).runs
    if source.path.suffix != ".toml":
        if _filter_at(runs, entry).base != source.path.parent:
            raise Uncertain
        return Alternatives(source, entry.key, source.path.parent, codebase.all_files, ruff_filters)
    # Under `--config FILE`, patterns are relative to the run's working directory.
    for run in runs if entry.key[-1] != "migrated" else ():
        if (config := decider.configs.named_by(run.arguments, run.cwd)) and source in config.chain:
            return GlobList(source, entry.key, run.cwd)
    return GlobList(source, entry.key, source.path.parent)


def _filter_at(runs: Iterable[Run], entry: Entry) -> Filter:
    """The whole expression, of which the entry may be only one alternative."""
    filters = (each for run in runs for each in run.filters)
    return next(each for each in filters if (each.entry.source.path, each.entry.key) == (entry.source.path, entry.key))


def _lasting(decider: Decider, path: Path) -> list[Blocker]:
    """What is to go on keeping ruff from the file. That a project has no formatter is no news."""
    decision, config = decider.decide_one(path), decider.configs.nearest(path.parent)
    blockers = decision.lint_blockers if config and config.value("format", "exclude") == ["*"] else decision.blockers
    return [each for each in blockers if is_kept(each.entry) or not each.is_exclusion]


def _held(decider: Decider, paths: Iterable[Path]) -> dict[Blocker, list[Path]]:
    found = {
        path: dict.fromkeys([*each.backlog, *decider.partial(path)]) for path, each in decider.decide(paths).items()
    }
    return grouped((each, path) for path, blockers in found.items() for each in blockers if not is_kept(each.entry))


def _list_of(blocker: Blocker) -> object:
    return blocker.entry and (blocker.entry.source.path, blocker.entry.key)


def _lift_from_list(codebase: Codebase, edits: ConfigEdits, blocker: Blocker, paths: Collection[Path]) -> None:
    entry, obstacle = blocker.entry, blocker.obstacle
    if entry is None or obstacle not in LISTS_OF_EXCLUDED + LISTS_OF_INCLUDED:
        raise Uncertain
    listed, is_for_all_hooks = list_at(codebase, edits.decider, entry), obstacle in _HOOK_FILTERS and not entry.key[1:]
    whole = set(outline(paths, set(codebase.files).difference(paths), codebase.root))
    nearby = {path for path in codebase.ruff_files if not whole.isdisjoint(path.parents)}
    at_stake = nearby if obstacle is Obstacle.HOOK_FILES else set()
    if obstacle in LISTS_OF_EXCLUDED:
        by_pattern = listed.files_by_pattern(codebase.ruff_files).values()
        freed = [files for files in by_pattern if not files.isdisjoint(paths)]
        at_stake = set().union(*freed).difference(*(files for files in by_pattern if files.isdisjoint(paths)))
    harmless = _passing_others(codebase, at_stake & nearby if is_for_all_hooks else at_stake)
    files = codebase.python_sources if obstacle is Obstacle.NOT_LISTED else codebase.ruff_files
    if is_for_all_hooks:
        # Other hooks take files of other kinds. Of those, only the ones in a wholly migrated folder are let go.
        whole = set(outline(paths, codebase.python_sources.difference(paths), codebase.root))
        files |= {path for path in codebase.all_files if whole.isdisjoint(path.parents)}
    edits.record(_lifted(edits.decider, listed, obstacle, paths, files - harmless))
    edits.changes_rules |= obstacle is Obstacle.PER_FILE_IGNORES
    if is_for_all_hooks:
        edits.notes.append(f"Pre-commit's top-level `{entry.setting}` changed, so its other hooks see more files too.")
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
                # The table's other keys, which turn off a few rules on purpose, stay.
                for blocker, group in _held(decider, paths).items():
                    if blocker.entry and blocker.obstacle is obstacle and blocker.entry.pattern in reading.patterns:
                        reading = reading.narrowed(blocker.entry.pattern, group, files)
                return reading.source
            if obstacle is Obstacle.RUFF_INCLUDE:
                # The new entries match only Python files.
                return reading.including(paths, [path for path in files if path.suffix == ".py"]).source
            return (reading.without if obstacle in LISTS_OF_EXCLUDED else reading.including)(paths, files).source
    raise Uncertain


def _instruction(codebase: Codebase, decider: Decider, blocker: Blocker, paths: Sequence[Path]) -> str:
    """For a hook's expression, a wrapping that is right whatever that holds."""
    if not blocker.entry or blocker.obstacle not in _HOOK_FILTERS:
        return f"Let ruff reach {codebase.names(paths)}: {blocker.describe(codebase.root)}."
    whole = _filter_at(decider.pipeline(paths).runs, blocker.entry)
    entry, names = whole.entry, "|".join(alternatives(paths, codebase.ruff_files.difference(paths), whole.base))
    before, after = (f"^(?!{names}).*?(?:", ")") if entry.setting == "exclude" else (f"^(?:{names})|", "")
    change = f"In {blocker.place(codebase.root)}, change `{entry.setting}`"
    if (flags := re.match(r"\(\?[a-zA-Z]+\)", entry.pattern)) or "\n" in entry.pattern:
        start = f"after {flags[0]}" if flags else "at the start"
        return f"{change}: put {before} {start}" + (f", and {after} at the end" if after else "")
    return f"{change} to {yaml.quoted(before + entry.pattern + after)}"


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


def passes(path: Path, plan: RuffPlan) -> bool:
    """Has ruff nothing against the file? False too if it can't be judged, as outside a sparse checkout."""
    try:
        source = Source.read(path)
        unchanged = (source.encoding == "utf-8" and command.format(source) == source for command in plan.format)
        return not plan.check(source) and all(unchanged)
    except LintfrontError:
        return False


def _passing_others(codebase: Codebase, paths: Collection[Path]) -> set[Path]:
    """Those among the paths that aren't Python, such as Markdown, and that ruff would have nothing against."""
    decider = codebase.decider
    others = sorted(decider.decide((codebase.ruff_files - codebase.python_sources).intersection(paths)))
    verdicts = for_each(others, lambda path: passes(path, decider.as_migrated(path, ask_eager_codes=False)))
    return {path for path, is_passing in verdicts.items() if is_passing}
