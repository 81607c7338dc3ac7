"""An old tool's options, from its config and its command line, and ruff's settings as they are gathered from them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path
from typing import Any

from lintfront.migration.old_tools.catalog import ISORT, YAPF, OldTool, pairs
from lintfront.tools import globs
from lintfront.tools.config_files import PYPROJECT, ConfigFiles, look_up, parse_ini, parse_toml

_CLUSTER = re.compile(r"-[CSadipqrv]{2,}")
_COMMENT = re.compile(r"(?m)(?:^|\s)#.*")
_REPEATABLE = re.compile(r"target-version|.*skip.*|known-.*|add-imports|src-paths|disable|enable")
# What an `.editorconfig` says to editors. Isort reads the rest.
_FOR_EDITORS = re.compile(r"charset|end-of-line|indent-.*|insert-final-newline|tab-width|trim-trailing-.*|ij-.*")

# They choose what a run prints or writes, not what is right.
_ABOUT_RUNNING = set(
    "a aggressive c check check-only color count d diff filter-files format i in-place jobs p parallel plugins q quiet "
    "disable enable output-format reports safe score skip-gitignore "
    "r recursive required-version show-source statistics v verbose".split()
)


@dataclass
class ToolOptions:
    """Names are in lower case, with dashes."""

    values: dict[str, object]
    paths: list[str] = field(default_factory=list)
    config: Path | None = None
    """The file that the tool reads, and in it these sections."""
    sections: Sequence[str] = ()
    _asked: set[str] = field(default_factory=set)

    @property
    def standards(self) -> dict[str, object]:
        """The options that say what is right."""
        return {name: value for name, value in self.values.items() if name not in _ABOUT_RUNNING}

    @property
    def unread(self) -> list[str]:
        return [name for name in self.standards if name not in self._asked]

    def text(self, name: str) -> str | None:
        self._asked.add(name)
        value = self.values.get(name)
        return None if value is None else "\n".join(map(str, value)) if isinstance(value, list) else str(value)

    def words(self, *names: str) -> list[str]:
        return [word for name in names for word in re.findall(r"[^\s,]+", _COMMENT.sub("", self.text(name) or ""))]

    def flag(self, name: str) -> bool:
        return (self.text(name) or "").lower() in ("true", "yes", "on", "1")

    def number(self, name: str) -> int | None:
        words = self.words(name)
        return int(words[0]) if words and words[0].isdecimal() else None


@dataclass
class Carried:
    settings: dict[str, Any] = field(default_factory=dict)
    """By dotted name, as `lint.isort.known-first-party`. Only the third part may have dots of its own."""
    lost: list[str] = field(default_factory=list)
    """What ruff has no counterpart for."""

    def extend(self, name: str, items: Iterable[str]) -> None:
        if merged := list(dict.fromkeys([*self.settings.get(name, ()), *items])):
            self.settings[name] = merged

    def ignore_in(self, glob: str, codes: Iterable[str]) -> None:
        self.extend(f"lint.per-file-ignores.{glob}", codes)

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


def with_config(
    tool: OldTool, given: ToolOptions, files: ConfigFiles, cwd: Path, folders: Sequence[Path]
) -> ToolOptions:
    """The command line's options over those of the config that it names, or else of the first in the folders."""
    values = dict(given.values)
    named = str(values.pop("style" if tool is YAPF else "config", ""))
    if named and (cwd / named).is_dir():
        folders = [cwd / named]
    places = [(folder / name, section) for folder in folders for name, section in tool.configs]
    if named and files.source(path := Path(os.path.normpath(cwd / named))):
        is_toml = named.endswith(".toml")
        places = [(path, section) for name, section in tool.configs if name.endswith(".toml") == is_toml]
    elif named and tool is YAPF:
        values |= _normalised(dict(re.findall(r"([\w-]+)\s*[:=]\s*([^,\s}]+)", named) or [("based-on-style", named)]))
    if tool is YAPF:
        listing = files.source(cwd / ".yapfignore")
        in_table = sections_of(files, cwd / PYPROJECT, "tool.yapfignore").values()
        values |= {"ignore-patterns": listing.text} if listing else next(iter(in_table), {})
    for path, section in places:
        if found := sections_of(files, path, section):
            written = {name: value for each in found.values() for name, value in each.items()}
            # Pylint adds these to its config's.
            for name in {"disable", "enable"} & values.keys():
                values[name] = f"{ToolOptions(written).text(name) or ''},{values[name]}"
            return ToolOptions(written | values, given.paths, path, list(found))
    return ToolOptions(values, given.paths)


def parse_arguments(tool: OldTool, words: Sequence[str]) -> ToolOptions:
    # A cluster, as in `yapf -ir`. Isort has options of two letters, such as `-rr`.
    split = ([f"-{flag}" for flag in x[1:]] if _CLUSTER.fullmatch(x) and tool is not ISORT else [x] for x in words)
    options, rest = ToolOptions({}), chain.from_iterable(split)
    for word in rest:
        if not word.startswith("-"):
            options.paths.append(word)
            continue
        name, value = _split(word)
        name = dict(pairs(tool.short)).get(name, name)
        value = value or (next(rest, "") if name in (*tool.valued.split(), *tool.excludes) else "true")
        earlier = options.values.get(name) if _REPEATABLE.fullmatch(name) or tool is YAPF else None
        options.values[name] = f"{earlier}\n{value}" if earlier else value
    return options


def _split(word: str) -> tuple[str, str]:
    """`--name=value`, `-l79` or `-l 79`, which a hook's `args` can hold as one word."""
    found = re.fullmatch(r"(?s)(?:-([a-zA-Z])(?=\d)|-+([^= ]*)[= ]?)(.*)", word)
    return (found[1] or found[2], found[3].strip()) if found else (word, "")


def sections_of(files: ConfigFiles, path: Path, glob: str) -> dict[str, dict[str, object]]:
    source = files.source(path)
    if source is None or re.sub(r".*\.|[\[*\]]", "", glob) not in source.text:
        return {}
    if path.suffix == ".toml":
        if not isinstance(table := look_up(parse_toml(source), tuple(glob.split("."))), dict):
            return {}
        # Pylint groups its options in tables.
        groups = (value if isinstance(value, dict) else {name: value} for name, value in table.items())
        return {glob: _normalised({name: value for group in groups for name, value in group.items()})}
    sections = parse_ini(source, allow_no_value=True)
    found = {name: _normalised(each) for name, each in sections.items() if fnmatchcase(name, glob)}
    if path.name != ".editorconfig":
        return found
    for_python = (each for name, each in found.items() if globs.matches(name, path.parent, path.parent / "a.py"))
    values = {name.removeprefix("max-"): value for each in for_python for name, value in each.items()}
    return {glob: kept} if (kept := {x: value for x, value in values.items() if not _FOR_EDITORS.fullmatch(x)}) else {}


def _normalised(values: Mapping[str, object]) -> dict[str, object]:
    return {name.lower().replace("_", "-"): value for name, value in values.items()}
