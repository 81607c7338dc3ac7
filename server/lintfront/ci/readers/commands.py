"""What the readers pass to one another: commands, with a mark for each part that only running could tell."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from lintfront.ci.invocations import Enforcement, Requirement
from lintfront.ci.runs import Filter
from lintfront.ci.sites import Site
from lintfront.text import Source
from lintfront.tools.config_files import ConfigFiles, Place

# From Unicode's private use area, so that no script has them and every parser takes them for letters.
UNKNOWN = "\ue000"
"""Stands for a text that is computed when CI runs."""
FILES = "\ue001"
"""Starts a word that stands for a list of files. See `files_word`."""
EVERY = "\ue004"
"""Stands for the names of all of a task runner's tasks."""
LONGEST_VALUE = 20_000
"""A longer one counts as unknown. A few variables that each double the last would otherwise fill the memory."""


@dataclass(frozen=True)
class Command:
    files: ConfigFiles = field(repr=False)
    top: Path
    """Of the repository, where CI starts."""
    cwd: Path
    origin: Site
    words: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    filters: tuple[Filter, ...] = ()
    """Those of the hook that it is part of."""
    skips_blank_files: bool = False
    enforcement: Enforcement = Enforcement.ENFORCED
    is_opaque: bool = False
    """It names an action or a hook of another repository, and no program."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """Of an action."""
    alternative_at: Place | None = None
    """The script with a condition that can't be told, if the command is in its `else`."""

    @property
    def program(self) -> str:
        return program_named(self.words[0])

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[1:]

    def running(self, *words: str) -> Command:
        return self._with(words=words)

    def at(self, origin: Site) -> Command:
        return self._with(origin=origin)

    def tolerated(self, is_tolerated: object = True) -> Command:
        return self._with(enforcement=min(self.enforcement, Enforcement.TOLERATED)) if is_tolerated else self

    def inside(self, folder: str | Path | None) -> Command:
        return self._with(cwd=self.path(folder)) if folder else self

    def setting(self, variables: Mapping[Any, Any]) -> Command:
        return self._with(variables={**self.variables, **{str(name): str(text) for name, text in variables.items()}})

    def _with(self, **changes: object) -> Command:
        # Several times faster than `dataclasses.replace`, and done for each statement of each script.
        copy = object.__new__(Command)
        vars(copy).update(vars(self), **changes)
        return copy

    def path(self, name: str | Path) -> Path:
        return Path(os.path.normpath(self.cwd / name))

    def read(self, *names: str | Path) -> Source | None:
        """The first that exists. Nothing outside the repository is read, since CI's machine isn't this one."""
        paths = (path for path in map(self.path, names) if path.is_relative_to(self.top))
        return next(filter(None, map(self.files.source, paths)), None)

    def read_nearest(self, *names: str) -> Source | None:
        """In the working directory or above it."""
        return self.read(*(folder / name for folder in (self.cwd, *self.cwd.parents) for name in names))


@dataclass(frozen=True)
class Doubt:
    """A place where ruff may be run in a way that can't be read."""

    origin: Place
    text: str
    """Goes on from the place: "computes ruff's paths, so ... is assumed"."""
    is_risky: bool = True


@dataclass(frozen=True)
class Isolated:
    """Steps in an environment of their own: what they install is gone afterwards."""

    steps: Sequence[Step]


Step = Command | Doubt | Isolated | Requirement
"""A requirement says that this package is installed."""


@dataclass(frozen=True)
class Options:
    """A command line, split up."""

    values: Mapping[str, list[str]]
    rest: list[str]

    @classmethod
    def of(cls, words: Sequence[str], valued: Collection[str], *, anywhere: bool = False) -> Options:
        """The `valued` options take a value. Unless options may stand `anywhere`, the first other word ends them."""
        values, rest, remaining = defaultdict(list), [], iter(words)
        for word in remaining:
            name, equals, value = word.partition("=")
            if word == "--" or not (word.startswith("-") or anywhere):
                rest += [word, *remaining][word == "--" and not anywhere :]
            elif not word.startswith("-"):
                rest.append(word)
            elif name not in valued and word[:2] in valued:
                values[word[:2]].append(word[2:])
            elif name not in valued and re.fullmatch(r"-[A-Za-z]{2,}", word) and f"-{word[-1]}" in valued:
                # The last of a cluster, as in `-vve lint`.
                values[f"-{word[-1]}"].append(next(remaining, ""))
            else:
                values[name].append(value if equals or name not in valued else next(remaining, ""))
        return cls(dict(values), rest)

    @property
    def before_dashes(self) -> list[str]:
        return list(takewhile(lambda word: word != "--", self.rest))

    @property
    def after_dashes(self) -> list[str]:
        return self.rest[len(self.before_dashes) + 1 :]

    def all(self, *names: str) -> list[str]:
        return [value for name in names for value in self.values.get(name, ())]

    def last(self, *names: str) -> str | None:
        return next(reversed(self.all(*names)), None)

    def has(self, *names: str) -> bool:
        return any(name in self.values for name in names)


def program_named(word: str) -> str:
    """Without its folder, which may be unknown, as in `${PREFIX}ruff`, and without a version, as in `python3.12`."""
    name = word.replace(UNKNOWN, "/").rpartition("/")[2].removesuffix(".exe")
    return bare if (bare := name.rstrip("0123456789.")) in ("python", "pip") else name


def files_word(expression: str) -> str:
    """For the files whose names match the regular expression. In hex, so that it can be pasted into a script."""
    return UNKNOWN if UNKNOWN in expression else FILES + expression.encode(errors="replace").hex()


def expression_in(word: str) -> str | None:
    """None unless the word is a `files_word` and nothing more."""
    is_one = re.fullmatch(rf"{FILES}(?:[0-9a-f]{{2}})*", word)
    return bytes.fromhex(word[1:]).decode(errors="replace") if is_one else None


def bounded(value: str) -> str:
    return value if len(value) <= LONGEST_VALUE else UNKNOWN
