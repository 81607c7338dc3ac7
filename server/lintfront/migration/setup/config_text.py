"""The text of a first ruff config."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from lintfront.config_editing.toml import dotted, quoted, written
from lintfront.migration.excludes.permanent import KEEP
from lintfront.migration.old_tools.carried import Carried
from lintfront.tools.config_files import Key

_NEWLINE = "\n"


def config_lines(carried: Carried, backlog: Sequence[str], prefix: Key) -> list[str]:
    """`backlog` has the globs of the pending files, and `prefix` is where ruff's settings go in the file."""
    tables: dict[str, dict[str, Any]] = defaultdict(dict)
    for setting, value in carried.settings.items():
        table, _, name = setting.rpartition(".")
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


def _settings(table: Mapping[str, Any]) -> list[str]:
    return [
        line for name, value in table.items() for line in f"{dotted((name,))} = {written(value, _NEWLINE)}".split("\n")
    ]


def _exclude_list(name: str, kept: Sequence[str], backlog: Sequence[str]) -> list[str]:
    items = [*(f"    {quoted(glob)},  {KEEP}" for glob in kept), *(f"    {quoted(glob)}," for glob in backlog)]
    return [f"{name} = [", *items, "]"] if items else [f"{name} = []"]
