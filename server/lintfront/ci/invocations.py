"""Every command of a project, whatever its program, as the readers found it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from lintfront.ci.runs import Filter
from lintfront.ci.sites import Site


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


@dataclass(frozen=True, eq=False)
class Invocation:
    """A command, a hook or a step that uses an action."""

    program: str
    words: tuple[str, ...]
    """With variables filled in, and the marks of `readers.commands`. A hook of another repository starts with its id,
    and an action is its name alone."""
    cwd: Path
    site: Site
    """A launcher, such as `uv run`, shares it with what it starts."""
    enforcement: Enforcement
    filters: tuple[Filter, ...]
    """Those of the hook that it is part of."""
    inputs: Mapping[str, str]
    """An action's `with`."""
    callers: tuple[Invocation, ...] = field(repr=False)
    """The commands that led to it, the outermost first."""
    requirements: tuple[Requirement, ...] = field(repr=False)
    """What is installed by then: in the innermost environment first, and in each the latest first."""
