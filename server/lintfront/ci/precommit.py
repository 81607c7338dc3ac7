"""A config of pre-commit or prek: its hooks, and the filters that choose their files."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from lintfront.ci.invocations import Requirement
from lintfront.ci.runs import NameFilter, TypeFilter
from lintfront.ci.sites import Site, Syntax
from lintfront.ci.states import Obstacle
from lintfront.errors import LintfrontError
from lintfront.text import Source, Span
from lintfront.tools import globs
from lintfront.tools.config_files import Entry, Key
from lintfront.tools.documents import DataFile, read_document

PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
HOOK_CONFIGS = ("prek.toml", PRE_COMMIT_CONFIG, ".pre-commit-config.yml")
"""In prek's order of precedence."""

# What ruff's own hook repository declares.
_PUBLISHED_ENTRIES = {
    "ruff": "ruff check --force-exclude",
    "ruff-check": "ruff check --force-exclude",
    "ruff-format": "ruff format --force-exclude",
}
_PUBLISHED_TYPES = ["python", "pyi", "jupyter"]
_KINDS: dict[type, str] = {str: "a string", list: "a list", bool: "true or false"}


class InvalidHooks(LintfrontError):
    """Pre-commit would refuse this config too."""


@dataclass(frozen=True)
class Hook:
    entry: Entry
    """The hook's `id`."""
    names: frozenset[str]
    """Its id and its alias."""
    folder: Path
    words: tuple[str, ...]
    is_opaque: bool
    """Its command is in another repository, so its words start with its id."""
    rev: Requirement | None
    """The ruff that ruff's own hooks install."""
    document: DataFile
    filters: tuple[NameFilter, ...]
    """`files` and `exclude`, from the top of the config and from the hook."""
    types: TypeFilter
    stages: frozenset[str]
    passes_filenames: bool
    always_runs: bool

    @property
    def key(self) -> Key:
        return self.entry.key[:-1]

    def runs_at(self, stage: str) -> bool:
        # `commit` is the old name of `pre-commit`, and so on.
        return not self.stages or bool(self.stages & {stage, stage.removeprefix("pre-"), f"pre-{stage}"})


def ruff_filters(source: Source) -> list[Entry]:
    """The `files` and `exclude` of the hooks that name ruff themselves."""
    hooks = (hook for hook in HookConfig(source).hooks() if not hook.is_opaque and "ruff" in " ".join(hook.words))
    return [each.entry for hook in hooks for each in hook.filters]


class HookConfig:
    def __init__(self, source: Source, folder: Path | None = None) -> None:
        """`folder` is where the hooks run, if that isn't where the config is."""
        self.source, self._folder = source, folder or source.path.parent
        try:
            self._document = read_document(source)
        except LintfrontError as error:
            raise InvalidHooks(str(error)) from error

    @property
    def is_orphan(self) -> bool:
        """Prek then keeps the hooks of the configs around it off its files."""
        return self._document.get("orphan") is True

    def hooks(self) -> Iterator[Hook]:
        for index in range(len(self._get(("repos",), list, []))):
            repo = ("repos", index)
            for number in range(len(self._get((*repo, "hooks"), list, []))):
                if hook := self._hook(repo, (*repo, "hooks", number)):
                    yield hook

    def hosted_hooks(self) -> Iterator[Hook]:
        """Those that the service pre-commit.ci runs, if the config has settings for it."""
        skipped = set(self._document.strings("ci", "skip"))
        hooks = self.hooks() if "ci" in self._document.table() else ()
        return (hook for hook in hooks if hook.runs_at("pre-commit") and not hook.names & skipped)

    def _hook(self, repo: Key, hook: Key) -> Hook | None:
        identifier = str(self._get((*hook, "id"), object, ""))
        published = self._get((*repo, "repo"), str, "") != "local" and identifier in _PUBLISHED_ENTRIES
        command = self._get((*hook, "entry"), str, _PUBLISHED_ENTRIES[identifier] if published else "")
        if not (identifier or command.strip()) or self._get((*hook, "language"), str, "") in ("fail", "pygrep"):
            return None
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise self._invalid((*hook, "entry"), f"is not a command: {error}") from error
        entry = self._document.entry((*hook, "id"), identifier)
        every, none = (frozenset(self._strings((*hook, name), [])) for name in ("types", "exclude_types"))
        some = frozenset(self._strings((*hook, "types_or"), _PUBLISHED_TYPES * published))
        return Hook(
            entry=entry,
            names=frozenset([identifier, *self._document.strings(*hook, "alias")]),
            folder=self._folder,
            words=(*(words or [identifier]), *self._strings((*hook, "args"), [])),
            is_opaque=not words,
            rev=self._rev(repo) if published else None,
            document=self._document,
            filters=(*self.filters(()), *self.filters(hook)),
            types=TypeFilter(entry, self._folder, every, some, none),
            stages=frozenset(self._document.strings(*hook, "stages") or self._document.strings("default_stages")),
            passes_filenames=bool(self._get((*hook, "pass_filenames"), object, True)),
            always_runs=self._get((*hook, "always_run"), bool, False),
        )

    def _rev(self, repo: Key) -> Requirement | None:
        """A tag, or the comment that `pre-commit autoupdate --freeze` puts after a commit's hash."""
        entry = self._document.entry((*repo, "rev"), str(self._get((*repo, "rev"), object, "")))
        end = entry.locate().end
        comment = self.source[Span(end, self.source.line_span(self.source.position(end).row).end)]
        version = re.fullmatch(r"v?(\d+\.\d+\.\d+)", entry.pattern) or re.search(r"#.*?(\d+\.\d+\.\d+)", comment)
        locate = partial(Site.of_value, self._document, *repo, "rev", syntax=Syntax.REQUIREMENT)
        return Requirement("ruff", f"=={version[1]}", locate) if version else None

    def filters(self, owner: Key) -> Iterator[NameFilter]:
        """`files` and `exclude` of a hook, or of the whole config for an empty key."""
        for name, excludes in (("files", False), ("exclude", True)):
            key: Key = (*owner, name)
            if patterns := self._document.strings(*key, "glob"):
                key, written = (*key, "glob"), ", ".join(patterns)
                expression = f"^(?:{'|'.join(map(globs.expression, patterns))})$"
            elif (written := self._get(key, str, None)) is not None:
                expression = written
            else:
                continue
            # Only a regular expression in YAML is a list that `migrate` can edit.
            if patterns or self.source.path.suffix == ".toml":
                obstacle = Obstacle.RUN_EXCLUDE if excludes else Obstacle.RUN_FILES
            else:
                obstacle = Obstacle.HOOK_EXCLUDE if excludes else Obstacle.HOOK_FILES
            yield NameFilter(self._document.entry(key, written), obstacle, self._folder, expression, excludes)

    def _strings(self, key: Key, default: list[str]) -> list[str]:
        return [str(item) for item in self._get(key, list, default)]

    def _get(self, key: Key, kind: type, default: object) -> Any:
        value: Any = self._document.data
        for depth, step in enumerate(key):
            if isinstance(step, str) and not isinstance(value, dict):
                raise self._invalid(key[:depth], "must be a mapping")
            if isinstance(step, str) and step not in value:
                return default
            value = value[step]
        if not isinstance(value, kind):
            raise self._invalid(key, f"must be {_KINDS[kind]}")
        return value

    def _invalid(self, key: Key, problem: str) -> InvalidHooks:
        name = f"`{key[-1]}`" if key and isinstance(key[-1], str) else "the item" if key else "the document"
        line = self._document.entry(key, "").line
        return InvalidHooks(f"invalid {self.source.path}: {name} at line {line} {problem}")
