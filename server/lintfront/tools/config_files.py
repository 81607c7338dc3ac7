"""Reading config files, as they are on disk, as they were in a revision, or as they are about to be."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomli  # Not tomllib: ruff accepts TOML 1.1, which that reads only from Python 3.15.

from lintfront.config import OWN_CONFIG
from lintfront.errors import LintfrontError
from lintfront.text import Source, Span

PYPROJECT = "pyproject.toml"

Key = tuple[str | int, ...]
FolderLister = Callable[[Path], Iterable[Path]]


@dataclass(frozen=True)
class SettingsTable:
    source: Source
    key: Key
    """Where the table is in its file."""
    values: Any


class ConfigFiles:
    """One version of all the configs. Each is read once."""

    def __init__(self, read: Callable[[Path], Source | None], list_folder: FolderLister = lambda _: ()) -> None:
        self._read, self._list_folder = read, list_folder
        self._sources: dict[Path, Source | None] = {}
        self._documents: dict[Path, dict[str, Any]] = {}

    def source(self, path: Path) -> Source | None:
        if path not in self._sources:
            self._sources[path] = self._read(path)
        return self._sources[path]

    def children(self, folder: Path) -> list[Path]:
        return sorted(self._list_folder(folder))

    def toml(self, source: Source) -> dict[str, Any]:
        if source.path not in self._documents:
            try:
                self._documents[source.path] = tomli.loads(source.text)
            except (tomli.TOMLDecodeError, RecursionError) as error:
                raise LintfrontError(f"cannot parse {source.path}: {error}") from error
        return self._documents[source.path]

    def tool_table(self, folder: Path, tool: str) -> Any:
        """`[tool.NAME]` of the folder's `pyproject.toml`, or None. A file that never names the tool isn't parsed."""
        source = self.source(folder / PYPROJECT)
        if source is None or not re.search(rf"(?m)^[^#\n]*\b{tool}\b", source.text):
            return None
        return look_up(self.toml(source), ("tool", tool))

    def configures(self, folder: Path, tool: str) -> bool:
        """Also if the `pyproject.toml` names the tool but doesn't parse, so that the error isn't passed over."""
        try:
            return self.tool_table(folder, tool) is not None
        except LintfrontError:
            return True

    def own_settings(self, folder: Path) -> SettingsTable | None:
        """Our settings in this very folder. As with ruff, a file of our own wins over `pyproject.toml`."""
        if source := self.source(folder / OWN_CONFIG):
            return SettingsTable(source, (), self.toml(source))
        source, table = self.source(folder / PYPROJECT), self.tool_table(folder, "lintfront")
        return SettingsTable(source, ("tool", "lintfront"), table) if source and table is not None else None

    def replacing(self, sources: Mapping[Path, Source]) -> ConfigFiles:
        return ConfigFiles(lambda path: sources.get(path) or self.source(path), self._list_folder)


class Disk:
    """Remembers how each path looked when it was first used, so that a change shows without a file watcher."""

    def __init__(self) -> None:
        self._seen: dict[Path, tuple[int, ...] | None] = {}
        self._listed: dict[Path, frozenset[Path]] = {}

    def exists(self, path: Path) -> bool:
        if path not in self._seen:
            self._seen[path] = signature(path)
        return self._seen[path] is not None

    def watch(self, *paths: Path) -> None:
        for path in paths:
            self.exists(path)

    def read(self, path: Path) -> Source | None:
        return Source.read(path) if self.exists(path) and path.is_file() else None

    def children(self, folder: Path) -> frozenset[Path]:
        if folder not in self._listed:
            self._listed[folder] = _children(folder)
        return self._listed[folder]

    def has_changed(self, path: Path) -> bool:
        """Also if the path is a folder that came or went with a known file in it, which watchers report as one."""
        within = (known for known in self._known() if str(known).startswith(str(path)))
        return any(map(self._differs, [path.parent, *within]))

    def is_stale(self) -> bool:
        return any(map(self._differs, self._known()))

    def _known(self) -> list[Path]:
        return [*self._seen.copy(), *self._listed.copy()]

    def _differs(self, path: Path) -> bool:
        if path in self._listed and self._listed[path] != _children(path):
            return True
        return path in self._seen and self._seen[path] != signature(path)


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
        return cls(source, key, pattern, lambda: _locate_in_toml(source, key, pattern))

    @property
    def line(self) -> int:
        """From 1."""
        return self.source.position(self.locate().start).row + 1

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
    for name in key:
        document = document.get(name) if isinstance(document, dict) else None
    return document


def signature(path: Path) -> tuple[int, ...] | None:
    """It differs after any change to the file. None if there is no such path."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # Of a folder, such as `.git`, only its being there matters.
    return () if path.is_dir() else (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


def _children(folder: Path) -> frozenset[Path]:
    try:
        return frozenset(folder.iterdir())
    except (OSError, ValueError):
        return frozenset()


@lru_cache(maxsize=1024)
def _locate_in_toml(source: Source, key: Key, pattern: str) -> Span:
    """No TOML library keeps positions. The right occurrence of the text is the one whose change shows at `key`."""
    marker = "lintfront-marker"
    for wanted, table in ((pattern, key), (str(key[-1]), key[:-1])):
        for span in _occurrences(source.text, wanted) if wanted else ():
            with suppress(tomli.TOMLDecodeError):
                changed = tomli.loads(f'{source.text[: span.start]}"{marker}"{source.text[span.end :]}')
                if marker in (look_up(changed, table) or ()):
                    return span
    return source.line_span(0)


def _occurrences(text: str, word: str) -> Iterator[Span]:
    for match in re.finditer(rf"""(["']?){re.escape(word)}\1""", text):
        yield Span(*match.span())
