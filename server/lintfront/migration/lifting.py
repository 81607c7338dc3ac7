"""Editing the configs so that they no longer keep ruff from some files, and still keep it from all the others."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.lists.patterns import Patterns, Uncertain, outline
from lintfront.ci.lists.regex import Alternatives, escape
from lintfront.ci.lists.toml import GlobList, array, quoted
from lintfront.ci.states import LISTS_OF_EXCLUDED, LISTS_OF_INCLUDED, Blocker, Cause
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import NOTEBOOK, Codebase
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT, Entry

_MOST_NAMED = 3


@dataclass
class Lifting:
    decider: Decider
    """Under the edited configs."""
    configs: dict[Path, Source] = field(default_factory=dict)
    manual: list[str] = field(default_factory=list)
    """The edits that are left to a person."""
    notes: list[str] = field(default_factory=list)

    def record(self, config: Source) -> None:
        self.configs[config.path] = config
        self.decider = self.decider.under(self.decider.files.replacing({config.path: config}))


def lift(codebase: Codebase, paths: Sequence[Path]) -> Lifting:
    lifting = Lifting(codebase.decider)
    if unadopted := [path for path, each in codebase.decider.decide(paths).items() if not each.adopted]:
        lifting.record(_first_config(codebase, unadopted))
    tried: set[object] = set()
    # One list at a time, since an edit can move the entries of the next, or lift that one too.
    while held := [item for item in _held(lifting.decider, paths).items() if _list_of(item[0]) not in tried]:
        blocker = held[0][0]
        tried.add(_list_of(blocker))
        lifted = {path for other, group in held if _list_of(other) == _list_of(blocker) for path in group}
        with suppress(Uncertain):
            lifting.record(_lifted(codebase, lifting.decider, blocker, lifted))
            lifting.notes += _side_effects(codebase, blocker, lifted)
    for blocker, group in _held(lifting.decider, paths).items():
        if blocker.is_exclusion:
            lifting.manual.append(_instruction(codebase, blocker, group))
        else:
            lifting.notes.append(f"Not done for {_names(codebase, group)}: {blocker.describe(codebase.root)}.")
    if lifting.configs:
        _require_others_unchanged(codebase, lifting.decider, paths)
    return lifting


def list_at(codebase: Codebase, decider: Decider, entry: Entry) -> Patterns:
    """The list that holds the entry."""
    source = entry.source
    if source.path.suffix != ".toml":
        return Alternatives(source, entry.key, codebase.all_files)
    # Under `--config FILE`, patterns are relative to the hook's working directory.
    for hook in decider.hooks:
        cwd, name = hook.entry.source.path.parent, hook.arguments.config_file
        if name and entry.key[-1] != "migrated" and (config := decider.configs.named(Path(name), cwd)):
            return GlobList(source, entry.key, cwd if source in config.chain else source.path.parent)
    return GlobList(source, entry.key, source.path.parent)


def _held(decider: Decider, paths: Sequence[Path]) -> dict[Blocker, list[Path]]:
    held = defaultdict(list)
    for path, decision in decider.decide(paths).items():
        for blocker in decision.blockers:
            held[blocker].append(path)
    return held


def _list_of(blocker: Blocker) -> object:
    return blocker.entry and (blocker.entry.source.path, blocker.entry.key)


def _lifted(codebase: Codebase, decider: Decider, blocker: Blocker, paths: Collection[Path]) -> Source:
    if blocker.entry is None or blocker.cause not in LISTS_OF_EXCLUDED + LISTS_OF_INCLUDED:
        raise Uncertain
    excludes = blocker.cause in LISTS_OF_EXCLUDED
    listed = list_at(codebase, decider, blocker.entry)
    for reading in listed.readings() if isinstance(listed, Alternatives) else [listed]:
        with suppress(Uncertain):
            if not excludes:
                return reading.including(paths, codebase.ruff_files).source
            if blocker.cause is Cause.PER_FILE_IGNORES:
                return _without_blanket_ignores(codebase, decider, reading, paths).source
            return reading.without(paths, _files_to_keep(codebase, blocker, paths)).source
    raise Uncertain


def _is_for_all_hooks(blocker: Blocker) -> bool:
    is_filter = blocker.cause in (Cause.HOOK_EXCLUDE, Cause.HOOK_FILES)
    return is_filter and blocker.entry is not None and len(blocker.entry.key) == 1


def _files_to_keep(codebase: Codebase, blocker: Blocker, lifted: Collection[Path]) -> frozenset[Path]:
    """Other hooks take files of other kinds. Of those, only the ones in a wholly migrated folder are let go."""
    if not _is_for_all_hooks(blocker):
        return codebase.ruff_files
    whole = set(outline(lifted, codebase.ruff_files.difference(lifted), codebase.root))
    return frozenset(path for path in codebase.all_files if whole.isdisjoint(path.parents))


def _without_blanket_ignores(
    codebase: Codebase, decider: Decider, table: Patterns, paths: Collection[Path]
) -> Patterns:
    """The table's other keys, which turn off a few rules on purpose, stay."""
    for blocker, group in _held(decider, list(paths)).items():
        entry = blocker.entry
        if entry and blocker.cause is Cause.PER_FILE_IGNORES and entry.pattern in table.patterns:
            table = table.narrowed(entry.pattern, group, codebase.ruff_files)
    return table


def _first_config(codebase: Codebase, paths: Collection[Path]) -> Source:
    """A ruff config that leaves every other file pending."""
    root = codebase.root
    pyproject = codebase.decider.files.source(root / PYPROJECT)
    config = pyproject or Source(root / "ruff.toml", "")
    decisions = codebase.decider.decide(sorted(path for path in codebase.ruff_files if path.is_relative_to(root)))
    rest = {path for path, decision in decisions.items() if not decision.adopted}.difference(paths)
    speller = GlobList(config, ("extend-exclude",), root)
    places = outline(rest, decisions.keys() - rest, root)
    entries = [quoted(speller.spell(place, is_folder=place not in rest, like="")) for place in places]
    lines = ["[tool.ruff]"] if pyproject else []
    lines += ["# Not migrated yet. `lintfront migrate PATH` takes a path off this list."]
    lines += [f"extend-exclude = {array(entries, config.newline) if entries else '[]'}", ""]
    gap = config.newline * (1 if config.text.endswith(("\n", "\r")) else 2) if config.text else ""
    return config.with_text(config.text + gap + config.newline.join(lines))


def _side_effects(codebase: Codebase, blocker: Blocker, paths: Collection[Path]) -> Iterator[str]:
    if blocker.entry and _is_for_all_hooks(blocker):
        yield f"Pre-commit's top-level `{blocker.entry.setting}` changed, so its other hooks see more files too."
    folders = {path.parent for path in paths}
    if any(path.suffix == NOTEBOOK and path.parent in folders for path in codebase.all_files):
        yield "Notebooks are not migrated: they stay excluded."


def _instruction(codebase: Codebase, blocker: Blocker, paths: Sequence[Path]) -> str:
    entry, place = blocker.entry, blocker.place(codebase.root)
    if entry and blocker.cause in (Cause.HOOK_EXCLUDE, Cause.HOOK_FILES):
        return f"In {place}, {_regex_instruction(codebase, entry, paths)}"
    return f"Let ruff reach {_names(codebase, paths)}: {blocker.describe(codebase.root)}."


def _names(codebase: Codebase, paths: Sequence[Path]) -> str:
    more = f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else ""
    return ", ".join(map(codebase.name, paths[:_MOST_NAMED])) + more


def _regex_instruction(codebase: Codebase, entry: Entry, paths: Collection[Path]) -> str:
    """A wrapping that is right whatever the expression holds."""
    base = entry.source.path.parent
    # The entry may name only one alternative.
    entry = next(each.entry for hook in codebase.decider.hooks for each in hook.filters if each.entry.key == entry.key)
    places = outline(paths, codebase.ruff_files.difference(paths), base)
    names = "|".join(escape(place.relative_to(base).as_posix()) + ("$" if place in paths else "/") for place in places)
    before, after = (f"^(?!{names}).*?(?:", ")") if entry.setting == "exclude" else (f"^(?:{names})|", "")
    flags = re.match(r"\(\?[a-zA-Z]+\)", entry.pattern)
    if flags or "\n" in entry.pattern:
        start = f"after {flags[0]}" if flags else "at the start"
        return f"change `{entry.setting}`: put {before} {start}" + (f", and {after} at the end" if after else "")
    return f"change `{entry.setting}` to '" + (before + entry.pattern + after).replace("'", "''") + "'"


def _require_others_unchanged(codebase: Codebase, edited: Decider, paths: Collection[Path]) -> None:
    """Ruff has the last word on what the new patterns match."""
    others = sorted(set(codebase.python_files).difference(paths))
    before, after = codebase.decider.decide(others), edited.decide(others)
    for path in others:
        if (before[path].lint, before[path].format) != (after[path].lint, after[path].format):
            raise LintfrontError(
                f"nothing was migrated: the config edit would also change whether ruff checks {codebase.name(path)}. "
                "Migrate that file too, or edit the config by hand first."
            )
