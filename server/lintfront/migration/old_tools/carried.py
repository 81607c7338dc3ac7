"""Ruff's settings as they are gathered from the old tools."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lintfront.migration.old_tools.catalog import OldTool
from lintfront.migration.old_tools.options import ToolOptions

# They choose what a run prints or writes, not what is right.
_ABOUT_RUNNING = set(
    "a aggressive c check check-only color count d diff filter-files format i in-place jobs p parallel plugins q quiet "
    "disable enable output-format reports safe score skip-gitignore "
    "r recursive required-version show-source statistics v verbose".split()
)


@dataclass
class Carried:
    settings: dict[str, Any] = field(default_factory=dict)
    """By dotted name, as `lint.isort.known-first-party`."""
    per_file_ignores: dict[str, list[str]] = field(default_factory=dict)
    selectors: dict[OldTool, list[str]] = field(default_factory=dict)
    """Those that stand for each linter."""
    lost: list[str] = field(default_factory=list)
    """What ruff has no counterpart for."""

    def extend(self, name: str, items: Iterable[str]) -> None:
        if merged := list(dict.fromkeys([*self.settings.get(name, ()), *items])):
            self.settings[name] = merged

    def ignore_in(self, glob: str, codes: Iterable[str]) -> None:
        if merged := list(dict.fromkeys([*self.per_file_ignores.get(glob, ()), *codes])):
            self.per_file_ignores[glob] = merged

    def copy(self, options: ToolOptions, names: Mapping[str, tuple[str, type]]) -> None:
        """The options that ruff has too, each with ruff's name and the type of its value."""
        for old, (new, kind) in names.items():
            if old not in options.values:
                continue
            if kind is list:
                self.extend(new, options.words(old))
            elif kind is int and options.number(old) is None:
                self.lost.append(f"`{old} = {options.text(old)}`")
            else:
                self.settings[new] = {bool: options.flag, int: options.number, str: options.text}[kind](old)

    def lose_unread(self, tool: str, options: ToolOptions) -> None:
        if names := [name for name in options.unread if name not in _ABOUT_RUNNING]:
            self.lost.append(f"{tool}'s {', '.join(f'`{name}`' for name in names)}")


def differ(one: ToolOptions, other: ToolOptions) -> bool:
    """In what they take to be right."""
    return any(one.values.get(x) != other.values.get(x) for x in {*one.values, *other.values} - _ABOUT_RUNNING)
