"""What a value that an outline names may be, through imports, assignments, results and base classes."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from lintfront.fixing.structure.nodes import BASE, IMPORTED, METACLASS, NEW, RESULT, UNKNOWN, Dotted, ImportStep
from lintfront.fixing.structure.surroundings import Surroundings

_MOST_STEPS = 30


class Name(NamedTuple):
    """A value, as that file's top level names it."""

    path: Path
    dotted: Dotted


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


class Foreign(NamedTuple):
    """Something that can't be read, by its full name."""

    dotted: Dotted


_End = Path | Name | Foreign
"""Where imports lead. A path is a module."""


class Meanings:
    def __init__(self, surroundings: Surroundings, *, into_installed: bool = False) -> None:
        self._surroundings, self._modules, self._into_installed = surroundings, surroundings.modules, into_installed
        self.passed: dict[tuple[Path, str], set[_End]] = {}
        """Each name that was taken from a module on the way."""

    def of(self, name: Name) -> list[Defined | Foreign]:
        """Never empty: what can't be followed is `UNKNOWN`."""
        ends = [each for each in self.along(name) if isinstance(each, Foreign) or each.kind is not Kind.HOLDER]
        return ends or [Foreign((UNKNOWN, RESULT))]

    def leads_to(self, module: Path, target: Dotted, importer: Path) -> bool:
        """May an import of that name give this module?"""
        ends = self.of(Name(importer, (IMPORTED, *target)))
        return Defined(Kind.MODULE, self._modules.file_of(module) or module, ()) in ends

    def along(self, name: Name, seen: frozenset[Name] = frozenset()) -> Iterator[Defined | Foreign]:
        """With the holders on the way."""
        path, first, rest = name.path, name.dotted[0], name.dotted[1:]
        if first == IMPORTED:
            ends = self.imported(rest, path)
        elif first.isidentifier() and len(seen) < _MOST_STEPS:
            ends = self._attributes(self._global(path, first) or {Foreign(("builtins", first))}, rest)
        else:
            ends = {Foreign((NEW if first == NEW else UNKNOWN, *rest))}
        for end in ends:
            if isinstance(end, Name):
                yield from self._within(end.path, end.dotted, seen)
            else:
                yield Defined(Kind.MODULE, self._modules.file_of(end) or end, ()) if isinstance(end, Path) else end

    def imported(self, target: Dotted, importer: Path) -> set[_End]:
        """As far as the module that defines it."""
        module = self._modules.find(target[0], importer, or_installed=self._into_installed)
        found = [module] if module else self._modules.named(target[0])
        return self._attributes({*found}, target[1:]) if found else {Foreign(target)}

    def _attributes(self, owners: set[_End], names: Dotted) -> set[_End]:
        for name in names:
            owners = {end for owner in owners for end in self._attribute(owner, name)}
        return owners

    def _attribute(self, owner: _End, name: str) -> set[_End]:
        if not isinstance(owner, Path):
            return {owner._replace(dotted=(*owner.dotted, name))}
        if (owner, name) not in self.passed:
            self.passed[owner, name] = set()  # In case it leads back here.
            path = self._modules.file_of(owner)
            ends = self._global(path, name) if path else set()
            if submodule := self._modules.submodule(owner, name):
                ends = {submodule, *(end for end in ends if not isinstance(end, Foreign))}
            self.passed[owner, name] = ends
        return self.passed[owner, name]

    def _global(self, path: Path, name: str) -> set[_End]:
        outline = self._surroundings.structure(path).outline
        steps = outline.bindings.get(name, [])
        targets = [each.target for each in steps if isinstance(each, ImportStep)]
        own: set[_End] = {Name(path, (name,))} if len(targets) < len(steps) else set()
        targets += [] if steps else [(*star, name) for star in outline.stars]
        return own.union(*(self.imported(target, path) for target in targets))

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
