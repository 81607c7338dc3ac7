"""Three-way merges of texts, and of configs whose exclude lists are taken as sets."""

from __future__ import annotations

import tempfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from lintfront.ci.precommit import ruff_filters
from lintfront.config_editing.glob_list import GlobList
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.patterns import Patterns
from lintfront.config_editing.regex import Alternatives
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import IGNORE_TABLES, lint_keys
from lintfront.text import Edit, Source
from lintfront.tools.git import Repository
from lintfront.tools.ruff_config import table_key

_RUFF_LISTS = (("exclude",), ("extend-exclude",), ("lint", "exclude"), ("format", "exclude"), ("include",))
_MOST_CONFLICTS = 127
"""`git merge-file` exits with their number, up to this."""

_T = TypeVar("_T")


class Sides(NamedTuple, Generic[_T]):
    ours: _T
    base: _T
    theirs: _T


class Merged(NamedTuple):
    data: bytes
    conflicts: int


def merge_bytes(repository: Repository, sides: Sides[bytes], labels: Sides[str], *options: str) -> Merged:
    with tempfile.TemporaryDirectory(prefix="lintfront-") as folder:
        paths = [Path(folder, name) for name in Sides._fields]
        for path, data in zip(paths, sides, strict=True):
            path.write_bytes(data)
        words = [*options, *(word for label in labels for word in ("-L", label)), *map(str, paths)]
        done = repository.run("merge-file", "--stdout", *words, ok=range(_MOST_CONFLICTS + 1))
    return Merged(done.stdout, done.returncode)


def with_merged_lists(codebase: Codebase, sides: Sides[Source]) -> Sides[Source]:
    """The three versions of a config, each with the same, merged lists. So git has only the rest to merge."""
    for listed in _lists(codebase, sides.base):
        with suppress(Uncertain, LintfrontError):
            lists = Sides(*map(listed.reread, sides))
            spans = [each.span for each in lists]
            if len({each.source[span] for each, span in zip(lists, spans, strict=True)}) == len(lists):
                merged = _merge_list(codebase, lists)
                text = merged.source[merged.span]
                sides = Sides(*(side.edited([Edit(span, text)]) for side, span in zip(sides, spans, strict=True)))
    path = sides.base.path
    for key in (key for name in IGNORE_TABLES for key in lint_keys(sides.base, name) if path.suffix == ".toml"):
        with suppress(Uncertain):
            sides = _without_removed_keys(Sides(*(GlobList(side, key, path.parent) for side in sides)))
    return sides


def _without_removed_keys(tables: Sides[GlobList]) -> Sides[Source]:
    """Those that one side removed and the other left as they were. To git, removing neighbours is a conflict."""
    removed = {
        key
        for key, codes in tables.base.table.items()
        if (tables.ours.table.get(key), tables.theirs.table.get(key)) in ((codes, None), (None, codes))
    }
    return Sides(*(_keeping(each, each.table.keys() - removed).source for each in tables))


def _lists(codebase: Codebase, config: Source) -> Iterator[Patterns]:
    base = config.path.parent
    if config.path.suffix == ".toml":
        keys = [*((*table_key(config.path), *key) for key in _RUFF_LISTS), ("tool", "lintfront", "migrated")]
        yield from (GlobList(config, key, base) for key in keys)
        return
    with suppress(LintfrontError):
        for key in dict.fromkeys(entry.key for entry in ruff_filters(config)):
            yield Alternatives(config, key, base, codebase.all_files, ruff_filters)


def _merge_list(codebase: Codebase, lists: Sides[Patterns]) -> Patterns:
    if len({each.frame for each in lists}) > 1:
        raise Uncertain
    ours, base, theirs = (set(each.patterns) for each in lists)
    kept = (ours | theirs) - (base - ours) - (base - theirs)
    merged = _with_both_comments(codebase.require_repository(), lists, kept)
    if merged is None:
        added = [pattern for pattern in dict.fromkeys(lists.theirs.patterns) if pattern in kept - ours]
        merged = _keeping(lists.ours.adding(added), kept)
    # Where both sides split one broad entry, each still lists what the other has migrated.
    was, in_ours, in_theirs = (each.covered(codebase.ruff_files) for each in (lists.base, lists.ours, lists.theirs))
    return merged.without(was - (in_ours & in_theirs), codebase.ruff_files)


def _with_both_comments(repository: Repository, lists: Sides[Patterns], kept: set[str]) -> Patterns | None:
    """Merged line by line, where that gives exactly the right set."""
    added_by_both = set(lists.ours.patterns).difference(lists.base.patterns)
    with suppress(Uncertain):
        pruned = _keeping(lists.ours, kept), _keeping(lists.base, kept), _keeping(lists.theirs, kept - added_by_both)
        texts = Sides(*(each.source[each.span].encode() for each in pruned))
        text = merge_bytes(repository, texts, Sides("", "", ""), "--union").data.decode()
        merged = lists.ours.reread(lists.ours.source.edited([Edit(lists.ours.span, text)]))
        if sorted(merged.patterns) == sorted(kept):
            return merged
    return None


def _keeping(listed: Patterns, kept: Collection[str]) -> Patterns:
    for pattern in listed.patterns:
        if pattern not in kept:
            listed = listed.replacing(pattern, [])
    return listed
