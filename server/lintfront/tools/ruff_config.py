"""Ruff's config files, read to find its pinned version and to name the entries that keep it off a file."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import PYPROJECT, ConfigFiles, Entry, Key, look_up, parse_toml
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.ruff_finder import Pin

RUFF_CONFIG_NAMES = (".ruff.toml", "ruff.toml", PYPROJECT)
"""In order of precedence."""

DEFAULT_EXCLUDES = frozenset({
    ".bzr", ".direnv", ".eggs", ".git", ".git-rewrite", ".hg", ".ipynb_checkpoints", ".mypy_cache", ".nox",
    ".pants.d", ".pyenv", ".pytest_cache", ".pytype", ".ruff_cache", ".svn", ".tox", ".venv", ".vscode",
    "__pypackages__", "_build", "buck-out", "dist", "node_modules", "site-packages", "venv",
})  # fmt: skip
_BUILD_FOLDERS = ("_build", "buck-out", "dist")
"""The others belong to tools and environments, and never hold the project's own code."""


@dataclass(frozen=True)
class Glob:
    entry: Entry
    base: Path
    """The folder that the pattern is relative to."""

    def matches(self, path: Path) -> bool:
        return globs.matches(self.entry.pattern, self.base, path)


@dataclass(frozen=True)
class PerFileIgnore(Glob):
    codes: tuple[str, ...]

    def matches(self, path: Path) -> bool:
        return globs.matches_key(self.entry.pattern, self.base, path)


@dataclass(frozen=True)
class Setting:
    source: Source
    key: Key
    value: Any
    base: Path

    def entry(self, pattern: str) -> Entry:
        return Entry.in_toml(self.source, self.key, pattern)

    @property
    def strings(self) -> list[str]:
        return _strings(self.value)


@dataclass(frozen=True, eq=False)
class RuffConfig:
    chain: tuple[Source, ...]
    """The file itself, then those that it `extend`s."""
    base: Path | None = None
    """Under `--config FILE`, patterns are relative to the working directory, not to their file."""
    _excluding: dict[Path, list[Glob]] = field(default_factory=dict, init=False)

    @property
    def path(self) -> Path:
        return self.chain[0].path

    def value(self, *key: str) -> Any:
        """From the first file of the chain that sets it, or None."""
        return next((found.value for found in self._values(*key)), None)

    def lint_values(self, name: str) -> list[Setting]:
        """Ruff still accepts lint settings at the top level."""
        found = self._values("lint", name) + self._values(name)
        return sorted(found, key=lambda value: self.chain.index(value.source))

    @cached_property
    def required_version(self) -> Pin | None:
        for found in self._values("required-version"):
            return Pin.of(str(found.value), found.entry("").place, enforced=True)
        return None

    @property
    def forces_exclude(self) -> bool:
        return self.value("force-exclude") is True

    @property
    def logger_objects(self) -> list[str]:
        return [name for found in self.lint_values("logger-objects")[:1] for name in found.strings]

    @cached_property
    def excludes(self) -> list[Glob]:
        """These also match a file's folders."""
        return _globs(self._values("exclude")[:1] + self._values("extend-exclude"))

    def excluding(self, path: Path) -> list[Glob]:
        """The `excludes` that match this very file or folder."""
        if path not in self._excluding:
            candidates = (self.excludes[number] for number in self._exclude_index.candidates(path.as_posix()))
            self._excluding[path] = [glob for glob in candidates if glob.matches(path)]
        return self._excluding[path]

    @cached_property
    def _exclude_index(self) -> globs.PatternIndex:
        return globs.PatternIndex(globs.literal_in(glob.entry.pattern) for glob in self.excludes)

    @cached_property
    def job_excludes(self) -> dict[Job, list[Glob]]:
        """`lint.exclude` and `format.exclude`, which match only the file itself."""
        return {job: _globs(self._values(job.value, "exclude")[:1]) for job in Job}

    @cached_property
    def blanket_ignores(self) -> list[PerFileIgnore]:
        """The per-file ignores that leave no rule on."""
        return [ignore for ignore in self.per_file_ignores if self._silences_everything(ignore)]

    @cached_property
    def includes(self) -> list[Glob] | None:
        """None where ruff's default applies."""
        include = self._values("include")[:1]
        return _globs(include + self._values("extend-include")) if include else None

    @cached_property
    def added_includes(self) -> list[Glob]:
        """What the project has ruff take, beyond or in place of its default."""
        mapped = [
            Glob(found.entry(f"*.{suffix}"), found.base)
            for found in self._values("extension")[:1]
            for suffix, language in (found.value.items() if isinstance(found.value, dict) else ())
            if language in ("python", "pyi")
        ]
        return self.includes or _globs(self._values("extend-include")) + mapped

    @cached_property
    def per_file_ignores(self) -> list[PerFileIgnore]:
        return [
            PerFileIgnore(found.entry(pattern), found.base, tuple(_strings(codes)))
            for found in self.lint_values("per-file-ignores")[:1] + self.lint_values("extend-per-file-ignores")
            if isinstance(found.value, dict)
            for pattern, codes in found.value.items()
        ]

    def _silences_everything(self, ignore: PerFileIgnore) -> bool:
        if "ALL" in ignore.codes:
            return True
        select = self.lint_values("select")[:1]
        selected = [code for found in select + self.lint_values("extend-select") for code in found.strings]
        return bool(select and selected) and all(
            any(is_prefix(prefix, code) for prefix in ignore.codes) for code in selected
        )

    def _values(self, *key: str) -> list[Setting]:
        """The key's value in each file of the chain that sets it."""
        return [
            Setting(source, full_key, value, self.base or source.path.parent)
            for source in self.chain
            if (value := look_up(_document(source), full_key := (*table_key(source.path), *key))) is not None
        ]


class RuffConfigs:
    """Finds configs as ruff does: the nearest one applies, and inherits only through `extend`."""

    def __init__(self, files: ConfigFiles, top: Path | None = None) -> None:
        """None is looked for above `top`: CI has only the repository."""
        self._files, self._top = files, top
        self.nearest, self._named = cache(self._find_nearest), cache(self._read)

    def default_exclude(self, root: Path, path: Path) -> str | None:
        """The folder around the file that ruff skips by default, unless a config's `exclude` replaces that list."""
        for folder in reversed(globs.steps(root, path)[1:]) if DEFAULT_EXCLUDES.intersection(path.parts) else ():
            if folder.name in DEFAULT_EXCLUDES:
                config = self.nearest(folder.parent) if folder.name in _BUILD_FOLDERS else None
                if not config or config.value("exclude") is None or config.excluding(folder):
                    return folder.name
        return None

    def named_by(self, arguments: RuffArguments, cwd: Path) -> RuffConfig | None:
        return self._named(Path(os.path.normpath(cwd / name)), cwd) if (name := arguments.config_file) else None

    def used_by(self, arguments: RuffArguments, cwd: Path, path: Path) -> RuffConfig | None:
        """The config that a command applies to a file."""
        return None if arguments.has("--isolated") else self.named_by(arguments, cwd) or self.nearest(path.parent)

    def confined(self, arguments: RuffArguments, cwd: Path, path: Path) -> RuffArguments:
        """Where the repository has no config for the file, ruff would take one from above it, or the user's own."""
        if arguments.has("--isolated") or arguments.config_file or self.nearest(path.parent):
            return arguments
        fallback = self.nearest(cwd)
        return arguments.adding("--config", str(fallback.path)) if fallback else arguments.adding("--isolated")

    def _find_nearest(self, folder: Path) -> RuffConfig | None:
        for name in RUFF_CONFIG_NAMES:
            if self._files.source(folder / name) and (name != PYPROJECT or self._files.configures(folder, "ruff")):
                return self._read(folder / name)
        return None if folder in (folder.parent, self._top) else self.nearest(folder.parent)

    def _read(self, path: Path, base: Path | None = None) -> RuffConfig | None:
        """A missing or circular `extend` ends the chain, and is left for ruff to report."""
        chain: dict[Path, Source] = {}
        while path not in chain and (source := self._files.source(path)):
            chain[path] = source
            extend = look_up(_document(source), (*table_key(path), "extend"))
            if isinstance(extend, str):
                # Not `Path.expanduser`, which raises for an unknown home.
                named = os.path.expanduser(os.path.expandvars(extend))  # noqa: PTH111
                path = Path(os.path.normpath(path.parent / named))
        return RuffConfig(tuple(chain.values()), base) if chain else None


def table_key(path: Path) -> Key:
    """Where ruff's settings are in this config file."""
    return ("tool", "ruff") if path.name == PYPROJECT else ()


def is_prefix(prefix: str, code: str) -> bool:
    """`E` selects `E501`, but not `ERA001`."""
    rest = code.removeprefix(prefix)
    return prefix == "ALL" or (code.startswith(prefix) and (not rest or rest.isdigit()))


def _globs(values: list[Setting]) -> list[Glob]:
    return [Glob(found.entry(pattern), found.base) for found in values for pattern in found.strings]


def _document(source: Source) -> object:
    """Broken TOML is left for ruff to report, since it may never read the file: a template in an excluded folder."""
    try:
        return parse_toml(source)
    except LintfrontError:
        return {}


def _strings(value: object) -> list[str]:
    """A value of the wrong type is left for ruff to report."""
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
