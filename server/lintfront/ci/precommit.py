"""A config of pre-commit or prek: its hooks, and the filters that choose their files."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lintfront.ci.runs import NameFilter, TypeFilter
from lintfront.ci.states import Obstacle
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import Entry, Key
from lintfront.tools.documents import DataFile, read_document

HOOK_CONFIGS = ("prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml")
"""In prek's order of precedence."""

# What ruff's own hook repository declares.
_PUBLISHED_ENTRIES = {
    "ruff": "ruff check --force-exclude",
    "ruff-check": "ruff check --force-exclude",
    "ruff-format": "ruff format --force-exclude",
}
_PUBLISHED_TYPES = ["python", "pyi", "jupyter"]
_KINDS: dict[type, str] = {str: "a string", list: "a list"}


class InvalidHooks(LintfrontError):
    """Pre-commit would refuse this config too."""


class Hook:
    def __init__(self, config: HookConfig, repo: DataFile, table: DataFile) -> None:
        self.repo, self.table, self.folder = repo, table, config.folder
        identifier = str(_checked(table, "id", object, ""))
        self.entry, self.names = table.entry(("id",), identifier), {identifier, *table.strings("alias")}
        self.is_ruffs_own = _checked(repo, "repo", str, "") != "local" and identifier in _PUBLISHED_ENTRIES
        command = _checked(table, "entry", str, _PUBLISHED_ENTRIES[identifier] if self.is_ruffs_own else "")
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise _invalid(table.at("entry"), f"is not a command: {error}") from error
        self.is_opaque = not words
        """Its command is in another repository, so its words start with its id."""
        self.words = [*(words or [identifier]), *map(str, _checked(table, "args", list, []))]
        self.filters = [*config.filters(()), *config.filters(table.key)]
        defaults = {"types": [], "types_or": _PUBLISHED_TYPES * self.is_ruffs_own, "exclude_types": []}
        every, some, none = (frozenset(map(str, _checked(table, name, list, each))) for name, each in defaults.items())
        self.types = TypeFilter(self.entry, self.folder, every, some, none)
        self._stages = table.strings("stages") or config.document.strings("default_stages")

    def runs_at(self, stage: str) -> bool:
        # `commit` is the old name of `pre-commit`, and so on.
        return not self._stages or not {stage, stage.removeprefix("pre-"), f"pre-{stage}"}.isdisjoint(self._stages)


def ruff_filters(source: Source) -> list[Entry]:
    """The `files` and `exclude` of the hooks that name ruff themselves."""
    hooks = (hook for hook in HookConfig(source).hooks() if not hook.is_opaque and "ruff" in " ".join(hook.words))
    return [each.entry for hook in hooks for each in hook.filters]


class HookConfig:
    def __init__(self, source: Source, folder: Path | None = None) -> None:
        """`folder` is where the hooks run, if that isn't where the config is."""
        self.source, self.folder = source, folder or source.path.parent
        try:
            self.document = read_document(source)
        except LintfrontError as error:
            raise InvalidHooks(str(error)) from error

    def hooks(self) -> Iterator[Hook]:
        for repo in self.document.items("repos") if _checked(self.document, "repos", list, []) else ():
            for table in repo.items("hooks") if _checked(repo, "hooks", list, []) else ():
                if _checked(table, "language", str, "") not in ("fail", "pygrep"):
                    yield Hook(self, repo, table)

    def filters(self, owner: Key) -> Iterator[NameFilter]:
        """`files` and `exclude` of a hook, or of the whole config for an empty key."""
        table = self.document.at(*owner)
        for name, excludes in (("files", False), ("exclude", True)):
            if patterns := table.strings(name, "glob"):
                entry = table.entry((name, "glob"), ", ".join(patterns))
                expression = f"^(?:{'|'.join(map(globs.expression, patterns))})$"
            elif (expression := _checked(table, name, str, None)) is not None:
                entry = table.entry((name,), expression)
            else:
                continue
            # Only a regular expression in YAML is a list that `migrate` can edit.
            if patterns or self.source.path.suffix == ".toml":
                obstacle = Obstacle.RUN_EXCLUDE if excludes else Obstacle.RUN_FILES
            else:
                obstacle = Obstacle.HOOK_EXCLUDE if excludes else Obstacle.HOOK_FILES
            yield NameFilter(entry, obstacle, self.folder, expression, excludes)


def _checked(table: DataFile, name: str, kind: type, default: object) -> Any:
    if not isinstance(table.data, dict):
        raise _invalid(table, "must be a mapping")
    if name in table.data and not isinstance(table.data[name], kind):
        raise _invalid(table.at(name), f"must be {_KINDS[kind]}")
    return table.data.get(name, default)


def _invalid(value: DataFile, problem: str) -> InvalidHooks:
    key = value.key
    name = f"`{key[-1]}`" if key and isinstance(key[-1], str) else "the item" if key else "the document"
    return InvalidHooks(f"invalid {value.source.path}: {name} at line {value.entry((), '').line} {problem}")
