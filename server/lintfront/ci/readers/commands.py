"""What the readers pass to one another: commands, with a mark for each part that only running could tell."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path, PurePath
from typing import Any

from lintfront.ci.runs import Doubt, Filter, Run
from lintfront.ci.sites import Site
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.documents import DataFile

# From Unicode's private use area, so that no script has them and every parser takes them for letters.
UNKNOWN = "\ue000"
"""Stands for a text that is computed when CI runs."""
FILES = "\ue001"
"""Starts a word that stands for a list of files. See `files_word`."""
EVERY = "\ue004"
"""Stands for the names of all of a task runner's tasks."""
_MASKS = {ord(character): 0xF000 + ord(character) for character in " !\"#$%&'()*,;<=>?[]^`{|}~"}
_UNMASKED = {mask: code for code, mask in _MASKS.items()}
_MOST_DOUBTS = 8
_MOST_NESTED_FIELDS = 8
LONGEST_VALUE = 20_000
"""A longer one counts as unknown. A few variables that each double the last would otherwise fill the memory."""


class Enforcement(IntEnum):
    """What comes of a command's failure. A command has the weakest of those that lead to it."""

    NOT_RUN = 0
    """CI doesn't run it for a change."""
    TOLERATED = 1
    """CI goes on as if it had passed."""
    ENFORCED = 2


@dataclass(frozen=True)
class Requirement:
    name: str
    """In lower case, with dashes."""
    specifier: str
    """As `==0.14.0` or `>=0.8`. Empty for any version."""
    locate: Callable[[], Site] = field(repr=False, compare=False)

    @property
    def site(self) -> Site:
        return self.locate()


@dataclass
class Budget:
    """The steps that reading may still take, so that no config can make it slow, however it nests or repeats."""

    left: int = 400_000
    outer: Budget | None = None

    def share(self) -> Budget:
        """For one file, which then can't use up what the others need."""
        return Budget(100_000, self)

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise LintfrontError("it nests or repeats too much to follow")
        if self.outer:
            self.outer.spend(steps)


@dataclass(frozen=True, eq=False)
class Command:
    """A command, a hook or a step that uses an action. What it starts inherits its fields."""

    files: ConfigFiles = field(repr=False)
    top: Path
    """Of the repository, where CI starts."""
    cwd: Path
    site: Site
    """A launcher, such as `uv run`, shares it with what it starts."""
    words: tuple[str, ...] = ()
    """With variables filled in. A hook of another repository starts with its id, and an action is its name alone."""
    variables: Mapping[str, str] = field(default_factory=dict)
    filters: tuple[Filter, ...] = ()
    """Those of the hook that it is part of."""
    skips_blank_files: bool = False
    enforcement: Enforcement = Enforcement.ENFORCED
    is_opaque: bool = False
    """It names an action or a hook of another repository, and no program."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """Of an action."""
    doubts: tuple[Doubt, ...] = ()
    """Those on the way to it. They are said if it leads to ruff."""
    checkout: Path | None = None
    """Where CI has the repository, if that is in a folder of its workspace. The workspace is then above `top`."""
    budget: Budget = field(default_factory=Budget, repr=False)
    callers: tuple[Command, ...] = field(default=(), repr=False)
    """The commands that led to it, the outermost first."""
    requirements: tuple[Requirement, ...] = field(default=(), repr=False)
    """What is installed by then: in the innermost environment first, and in each the latest first."""

    @property
    def program(self) -> str:
        return program_named(self.words[0])

    @property
    def computes_its_folder(self) -> bool:
        return bool({UNKNOWN, "*"} & set(str(self.cwd)[len(str(self.top)) :]))

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[1:]

    def running(self, *words: str) -> Command:
        return self._with(words=tuple(word.translate(_UNMASKED) for word in words))

    def at(self, where: Site | DataFile) -> Command:
        return self._with(site=where if isinstance(where, Site) else Site.of_value(where))

    def tolerated(self, is_tolerated: object = True) -> Command:
        return self._with(enforcement=min(self.enforcement, Enforcement.TOLERATED)) if is_tolerated else self

    def doubting(self, text: str, where: Site | DataFile | None = None) -> Command:
        doubt = Doubt(self.at(where or self.site).site, text)
        return self if doubt in self.doubts or self.doubts[_MOST_DOUBTS:] else self._with(doubts=(*self.doubts, doubt))

    def aside(self, text: str) -> Doubt:
        """That it may run ruff unseen. This is said whatever it leads to, but only by `status`."""
        return Doubt(self.site, text, is_risky=False)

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
        path = Path(os.path.normpath(self.cwd / str(name).translate(_UNMASKED)))
        if self.checkout and path.is_relative_to(self.checkout) and not path.is_relative_to(self.top):
            return self.top / path.relative_to(self.checkout)
        return path

    def has(self, name: str) -> bool:
        """Is it a file or a folder of the repository?"""
        self.try_read(path := self.path(name))  # So that its coming or going is noticed.
        return path.is_relative_to(self.top) and os.path.exists(path)  # noqa: PTH110 (`Path.exists` raises if long)

    def read(self, *names: str | Path) -> Source | None:
        """The first that exists. Nothing outside the repository is read, since CI's machine isn't this one."""
        paths = (path for path in map(self.path, names) if path.is_relative_to(self.top))
        first = next(filter(None, map(self.files.source, paths)), None)
        if first and len({str(name).lower() for name in names}) < len(names):
            # A disk that ignores case has the file under each of its spellings.
            listed = {path.name: path for path in self.files.children(first.path.parent, f"*{first.path.name[-2:]}")}
            alike = (path for name, path in listed.items() if name.lower() == first.path.name.lower())
            return first if first.path.name in listed else replace(first, path=next(alike, first.path))
        return first

    def try_read(self, name: str | Path) -> Source | None:
        """None also for what can't be read as text, such as a compiled program."""
        with suppress(LintfrontError):
            return self.read(name)
        return None

    def matching(self, pattern: str) -> list[Path]:
        """For a name, or a glob in its last part."""
        path = self.path(pattern)
        return self.files.children(path.parent, path.name) if "*" in path.name else [path]

    def read_each(self, *names: str | Path) -> list[Source]:
        return [source for source in map(self.read, names) if source]

    def read_nearest(self, *names: str) -> Source | None:
        """In the working directory or above it."""
        return self.read(*(folder / name for folder in (self.cwd, *self.cwd.parents) for name in names))


@dataclass(frozen=True)
class Isolated:
    """Steps in an environment of their own: what they install is gone afterwards."""

    steps: Sequence[Step]


Step = Command | Doubt | Isolated | Requirement | Run
"""A requirement says that this package is installed."""


def program_named(word: str) -> str:
    """Without its folder, which may be unknown, as in `${PREFIX}ruff`, and without a version, as in `python3.12`."""
    name = word.replace(UNKNOWN, "/").rpartition("/")[2].removesuffix(".exe")
    return bare if (bare := name.rstrip("0123456789.")) in ("python", "pip") else name


def pasted(path: PurePath) -> str:
    """For a script. CI's checkout has a plain path, so the spaces and signs in this one are masked until it is used."""
    return path.as_posix().translate(_MASKS)


def files_word(expression: str) -> str:
    """For the files whose names match the regular expression. In hex, so that it can be pasted into a script."""
    return UNKNOWN if UNKNOWN in expression else FILES + expression.encode(errors="replace").hex()


def expression_in(word: str) -> str | None:
    """None unless the word is a `files_word` and nothing more."""
    is_one = re.fullmatch(rf"{FILES}(?:[0-9a-f]{{2}})*", word)
    return bytes.fromhex(word[1:]).decode(errors="replace") if is_one else None


def bounded(value: str) -> str:
    return value if len(value) <= LONGEST_VALUE else UNKNOWN


def with_fields(text: str, command: Command, arguments: Sequence[str], own: Callable[[str], str]) -> str:
    """Fills in each `{name:default}`, as tox has them, and hatch after it. `own` gives those that only one has."""

    def value(found: re.Match[str]) -> str:
        kind, _, default = found[1].partition(":")
        if kind == "env":
            variable, _, default = default.partition(":")
            return command.variables.get(variable, default)
        return (shlex.join(arguments) or default) if kind in ("args", "posargs") else own(found[1])

    # From the inside out, for a field in another's default.
    for _ in range(_MOST_NESTED_FIELDS if "{" in text else 0):
        text = bounded(re.sub(r"(?<!\$)\{([^{}]*)\}", value, text))
    return text
