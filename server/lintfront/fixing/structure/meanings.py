"""What a value that an outline names may be, through imports, assignments, results and base classes."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from lintfront.fixing.structure.nodes import ARGUMENT, BASE, IMPORTED, METACLASS, NEW, RESULT, SELF, UNKNOWN, Dotted
from lintfront.fixing.structure.surroundings import Surroundings
from lintfront.fixing.structure.trail import Foreign, Name, NameTrail

_MOST_STEPS = 30


class Kind(Enum):
    FUNCTION = auto()
    CLASS = auto()
    INSTANCE = auto()
    MODULE = auto()
    HOLDER = auto()
    """A variable, class or function through which the value is reached."""


class Defined(NamedTuple):
    kind: Kind
    path: Path
    dotted: Dotted


class Meanings:
    def __init__(self, surroundings: Surroundings, *, into_installed: bool = False) -> None:
        self._surroundings, self.trail = surroundings, NameTrail(surroundings, into_installed=into_installed)

    def of(self, name: Name) -> list[Defined | Foreign]:
        """Never empty: what can't be followed is `UNKNOWN`."""
        ends = [each for each in self.along(name) if isinstance(each, Foreign) or each.kind is not Kind.HOLDER]
        return ends or [Foreign((UNKNOWN, RESULT))]

    def leads_to(self, module: Path, target: Dotted, importer: Path) -> bool:
        """May an import of that name give this module?"""
        ends = self.of(Name(importer, (IMPORTED, *target)))
        return Defined(Kind.MODULE, self._surroundings.modules.file_of(module) or module, ()) in ends

    def along(self, name: Name, seen: frozenset[Name] = frozenset()) -> Iterator[Defined | Foreign]:
        """With the holders on the way."""
        path, (first, *rest) = name
        if first in (NEW, UNKNOWN, ARGUMENT, SELF) or len(seen) > _MOST_STEPS:
            yield Foreign((NEW if first == NEW else UNKNOWN, *rest))
            return
        for end in self.trail.of_import(tuple(rest), path) if first == IMPORTED else self.trail.of_name(name[1], path):
            if isinstance(end, Name):
                yield from self._within(end.path, end.dotted, seen)
            elif isinstance(end, Path):
                yield Defined(Kind.MODULE, self._surroundings.modules.file_of(end) or end, ())
            else:
                yield end

    def _within(self, path: Path, dotted: Dotted, seen: frozenset[Name]) -> Iterator[Defined | Foreign]:
        """In the file that defines the name's first part. The longest start of it that is known there decides."""
        file = self._surroundings.structure(path)
        is_in_function = any(dotted[:size] in file.outline.bodies for size in range(1, len(dotted)))
        outline = file.full_outline if is_in_function or RESULT in dotted else file.outline
        for size in range(len(dotted), 0, -1):
            start, rest = dotted[:size], dotted[size:]
            if (*start, BASE) in outline.values:
                member = rest[1:] if rest[:1] == (RESULT,) else rest
                if not member:
                    yield Defined(Kind.INSTANCE if rest else Kind.CLASS, path, start)
                elif (*start, member[0]) in outline.values or (*start, member[0]) in outline.bodies:
                    yield from self._within(path, start + member, seen)
                else:
                    yield from [Defined(Kind.HOLDER, path, start)] if member is rest else []
                    yield from self._within(path, (*start, BASE, *rest), seen)
            elif start in outline.bodies:
                yield Defined(Kind.HOLDER if rest else Kind.FUNCTION, path, start)
            elif start not in outline.values:
                continue
            elif {RESULT, BASE, METACLASS}.isdisjoint(start):
                yield Defined(Kind.HOLDER, path, start)
            for value in sorted(outline.values.get(start, ())) if Name(path, start) not in seen else ():
                yield from self.along(Name(path, value + rest), seen | {Name(path, start)})
            return
