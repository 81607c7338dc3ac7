"""Reading config files, as they are on disk, as they were in a revision, or as they are about to be."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import tomli  # Not tomllib: ruff accepts TOML 1.1, which that reads only from Python 3.15.

from lintfront.config import OWN_CONFIG
from lintfront.errors import LintfrontError, failing_as
from lintfront.index.disk import Footprint, Stamp
from lintfront.text import Source, Span
from lintfront.tools.toml_spans import Key as Key
from lintfront.tools.toml_spans import nearest

PYPROJECT = "pyproject.toml"
_MOST_SEARCHED = 4 << 20


@dataclass(frozen=True)
class SettingsTable:
    source: Source
    key: Key
    """Where the table is in its file."""
    values: Any


class ConfigFiles:
    """One version of all the configs. Each is read once."""

    def __init__(
        self,
        read: Callable[[Path], Source | None],
        children: Callable[..., Iterable[Path]] = lambda folder, pattern: (),
        mentions: Callable[[Path, str], bool] = lambda path, text: False,
        read_uncached: Callable[[Path], Source | None] | None = None,
    ) -> None:
        self.source, self._children = cache(read), children
        self.mentions = mentions
        """Does a file hold this text? Cheap enough to ask of every source file, which `source` is not."""
        self.read_uncached = read_uncached or self.source
        """As `source`, for a file that is no config: it isn't kept, and its changes don't outdate the configs."""

    @classmethod
    def on_disk(cls, footprint: Footprint) -> ConfigFiles:
        disk = footprint.disk
        return cls(
            footprint.read,
            footprint.children,
            lambda path, text: _mentions(path, disk.stamp(path), text),
            lambda path: disk.read(path) if path.is_file() else None,
        )

    def children(self, folder: Path, pattern: str = "*") -> list[Path]:
        """The files in the folder whose names match."""
        return sorted(self._children(folder, pattern))

    def tool_table(self, folder: Path, tool: str) -> Any:
        """`[tool.NAME]` of the folder's `pyproject.toml`, or None. A file that never names the tool isn't parsed."""
        source = self.source(folder / PYPROJECT)
        if source is None or not re.search(rf"(?m)^[^#\n]*\b{tool}\b", source.text):
            return None
        return look_up(parse_toml(source), ("tool", tool))

    def configures(self, folder: Path, tool: str) -> bool:
        """Also if the `pyproject.toml` names the tool but doesn't parse, so that the error isn't passed over."""
        try:
            return self.tool_table(folder, tool) is not None
        except LintfrontError:
            return True

    def own_settings(self, folder: Path) -> SettingsTable | None:
        """Our settings in this very folder. As with ruff, a file of our own wins over `pyproject.toml`."""
        if source := self.source(folder / OWN_CONFIG):
            return SettingsTable(source, (), parse_toml(source))
        source, table = self.source(folder / PYPROJECT), self.tool_table(folder, "lintfront")
        return SettingsTable(source, ("tool", "lintfront"), table) if source and table is not None else None

    def replacing(self, sources: Mapping[Path, Source]) -> ConfigFiles:
        return ConfigFiles(
            lambda path: sources.get(path) or self.source(path),
            self._children,
            lambda path, text: text in sources[path].text if path in sources else self.mentions(path, text),
            lambda path: sources.get(path) or self.read_uncached(path),
        )


@dataclass(frozen=True)
class Place:
    """A line of a config or a script, counted from 1."""

    path: Path
    line: int

    def describe(self, root: Path) -> str:
        """As `pyproject.toml:12`."""
        return f"{Path(os.path.relpath(self.path, root)).as_posix()}:{self.line}"


@dataclass(frozen=True)
class Entry:
    """One pattern in a config file."""

    source: Source = field(repr=False)
    key: Key
    """From the top of the document, as `("tool", "ruff", "exclude")` or `("repos", 0, "hooks", 1, "files")`."""
    pattern: str
    locate: Callable[[], Span] = field(compare=False, repr=False)

    @classmethod
    def in_toml(cls, source: Source, key: Key, pattern: str) -> Entry:
        """An item of the list at `key`, or a key of the table there."""

        def locate() -> Span:
            """Failing the item, its list."""
            value = look_up(parse_toml(source), key)
            step = value.index(pattern) if isinstance(value, list) and pattern in value else pattern
            return nearest(source, (*key, step)).name

        return cls(source, key, pattern, locate)

    @property
    def line(self) -> int:
        """From 1."""
        return self.source.row(self.locate().start) + 1

    @property
    def place(self) -> Place:
        return Place(self.source.path, self.line)

    @property
    def setting(self) -> str:
        """The key as the tool's manual writes it."""
        if self.source.path.suffix != ".toml":
            return str(self.key[-1])
        return ".".join(map(str, self.key[2:] if self.source.path.name == PYPROJECT else self.key))


def look_up(document: object, key: Key) -> Any:
    for step in key:
        if isinstance(document, list) and isinstance(step, int) and step < len(document):
            document = document[step]
        else:
            document = document.get(step) if isinstance(document, dict) else None
    return document


@lru_cache(maxsize=256)
def parse_toml(source: Source) -> dict[str, Any]:
    """The result is shared, and must not be changed."""
    with failing_as(f"cannot parse {source.path}", tomli.TOMLDecodeError, RecursionError):
        return tomli.loads(source.text)


def parse_ini(source: Source, **dialect: Any) -> dict[str, dict[str, str]]:
    """The `dialect` has options of `configparser`."""
    import configparser  # Start-up time counts.

    parser = configparser.RawConfigParser(strict=False, **dialect)
    # An `.editorconfig` starts without a header.
    text = "[top]\n" * (source.path.name == ".editorconfig") + source.text
    try:
        parser.read_file(io.StringIO(text, newline=None), str(source.path))
    except configparser.Error as error:
        raise LintfrontError(f"cannot parse {source.path}: {' '.join(error.message.split())}") from error
    return {name: dict(parser[name]) for name in parser.sections()}


@lru_cache(maxsize=65536)
def _mentions(path: Path, version: Stamp | None, text: str) -> bool:
    try:
        if not version or not path.is_file():
            return False
        with path.open("rb") as file:
            return text.encode() in file.read(_MOST_SEARCHED)
    except OSError:
        return False
