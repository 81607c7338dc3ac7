"""An old tool's options, from its config and its command line."""

from __future__ import annotations

import configparser
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.migration.old_tools.catalog import YAPF, OldTool
from lintfront.tools.config_files import PYPROJECT, ConfigFiles, look_up

_REPEATABLE = ("target-version", "skip", "extend-skip", "skip-glob", "extend-skip-glob", "known-first-party")


@dataclass
class ToolOptions:
    """Names are in lower case, with dashes."""

    values: dict[str, object]
    paths: list[str] = field(default_factory=list)
    _asked: set[str] = field(default_factory=set)

    @property
    def unread(self) -> list[str]:
        return [name for name in self.values if name not in self._asked]

    def text(self, name: str) -> str | None:
        self._asked.add(name)
        value = self.values.get(name)
        return None if value is None else "\n".join(map(str, value)) if isinstance(value, list) else str(value)

    def words(self, *names: str) -> list[str]:
        return [word for name in names for word in re.findall(r"[^\s,]+", _uncommented(self.text(name) or ""))]

    def flag(self, name: str) -> bool:
        return (self.text(name) or "").lower() in ("true", "yes", "on", "1")

    def number(self, name: str) -> int | None:
        words = self.words(name)
        return int(words[0]) if words and words[0].isdecimal() else None


def read_options(tool: OldTool, words: Sequence[str], files: ConfigFiles, root: Path) -> ToolOptions:
    """The command line's, over those of the config that the tool would read."""
    given = _parse(tool, words)
    named = given.text("style" if tool is YAPF else "config")
    places = tool.configs
    if named and files.source(root / named):
        is_toml = named.endswith(".toml")
        places = tuple((named, section) for name, section in tool.configs if (name == PYPROJECT) == is_toml)
    elif named and tool is YAPF:
        pairs = re.findall(r"([\w-]+)\s*[:=]\s*([^,\s}]+)", named) or [("based-on-style", named)]
        given.values |= _normalised(dict(pairs))
    sections = (_section(files, root / name, section) for name, section in places)
    return ToolOptions(next(filter(None, sections), {}) | given.values, given.paths, {"config", "style"})


def _parse(tool: OldTool, words: Sequence[str]) -> ToolOptions:
    options, rest = ToolOptions({}), iter(words)
    for word in rest:
        if not word.startswith("-"):
            options.paths.append(word)
            continue
        name, value = _split(word)
        name = dict(tool.short).get(name, name)
        value = value or (next(rest, "") if name in tool.valued else "true")
        earlier = options.values.get(name) if name in _REPEATABLE or tool is YAPF else None
        options.values[name] = f"{earlier},{value}" if earlier else value
    return options


def _split(word: str) -> tuple[str, str]:
    """`--name=value`, `-l79` or `-l 79`, which a hook's `args` can hold as one word."""
    found = re.fullmatch(r"(?s)(?:-([a-zA-Z])(?=\d)|-+([^= ]*)[= ]?)(.*)", word)
    return (found[1] or found[2], found[3].strip()) if found else (word, "")


def _section(files: ConfigFiles, path: Path, section: str) -> dict[str, object]:
    source = files.source(path)
    if source is None or section.rpartition(".")[2] not in source.text:
        return {}
    if path.suffix == ".toml":
        table = look_up(files.toml(source), tuple(section.split(".")))
        return _normalised(table) if isinstance(table, dict) else {}
    parser = configparser.RawConfigParser(strict=False, allow_no_value=True)
    try:
        parser.read_file(io.StringIO(source.text, newline=None), str(path))
    except configparser.Error as error:
        raise LintfrontError(f"cannot parse {path}: {' '.join(error.message.split())}") from error
    return _normalised(parser[section]) if parser.has_section(section) else {}


def _normalised(values: Mapping[str, object]) -> dict[str, object]:
    return {name.lower().replace("_", "-"): value for name, value in values.items()}


def _uncommented(text: str) -> str:
    return re.sub(r"(?m)(?:^|\s)#.*", "", text)


def lines_of(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, _uncommented(text).splitlines()))
