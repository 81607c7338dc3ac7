"""The text of a first ruff config."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lintfront.ci.lists.toml import array, assignments, inline, quoted
from lintfront.migration.excludes.permanent import KEEP
from lintfront.migration.old_tools.carried import Carried
from lintfront.tools.config_files import Key

_LONGEST_LINE = 100


def config_lines(carried: Carried, backlog: Sequence[str], prefix: Key) -> list[str]:
    """`backlog` has the globs of the pending files, and `prefix` is where ruff's settings go in the file."""
    tables: dict[str, dict[str, Any]] = defaultdict(dict)
    for dotted, value in carried.settings.items():
        table, _, name = dotted.rpartition(".")
        tables[table][name] = value
    top = tables.pop("", {})
    kept = top.pop("extend-exclude", [])
    lines = [*(_header(prefix) if prefix else ()), *_settings(top)]
    lines += ["# Not migrated yet. `lintfront migrate PATH` takes a path off this list."]
    lines += _exclude_list("extend-exclude", kept, backlog)
    if carried.per_file_ignores:
        tables["lint.per-file-ignores"] = carried.per_file_ignores
    for table in sorted(tables, key=lambda name: (name == "format", name)):
        kept = tables[table].pop("exclude", []) if table in ("lint", "format") else []
        lines += ["", *_header((*prefix, table)), *_settings(tables[table])]
        lines += _exclude_list("exclude", kept, []) if kept else []
    return lines


def _header(key: Key) -> list[str]:
    return [f"[{'.'.join(map(str, key))}]"]


def _settings(table: Mapping[str, Any]) -> Iterator[str]:
    for line, value in zip(assignments(table), table.values(), strict=True):
        if isinstance(value, list) and len(line) > _LONGEST_LINE:
            line = line.removesuffix(inline(value)) + array([*map(inline, value)], "\n")
        yield from line.split("\n")


def _exclude_list(name: str, kept: Sequence[str], backlog: Sequence[str]) -> list[str]:
    items = [*(f"    {quoted(glob)},  {KEEP}" for glob in kept), *(f"    {quoted(glob)}," for glob in backlog)]
    return [f"{name} = [", *items, "]"] if items else [f"{name} = []"]
