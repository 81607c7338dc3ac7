"""Following a name through imports, to the module that defines it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lintfront.fixing.structure.nodes import Dotted, ImportStep
from lintfront.fixing.structure.surroundings import Surroundings


class Name(NamedTuple):
    """A value, as that file's top level names it."""

    path: Path
    dotted: Dotted


class Foreign(NamedTuple):
    """Something in a module that can't be read, by its full name."""

    dotted: Dotted


End = Path | Name | Foreign
"""A path is a module."""


class NameTrail:
    def __init__(self, surroundings: Surroundings, *, into_installed: bool = False) -> None:
        self._surroundings, self._modules = surroundings, surroundings.modules
        self._into_installed = into_installed
        self.passed: dict[tuple[Path, str], set[End]] = {}
        """Each name that was taken from a module on the way."""

    def of_import(self, target: Dotted, importer: Path) -> set[End]:
        module = self._modules.find(target[0], importer, or_installed=self._into_installed)
        found = [module] if module else self._modules.named(target[0])
        return self.of_attributes(found, target[1:]) if found else {Foreign(target)}

    def of_name(self, dotted: Dotted, path: Path) -> set[End]:
        """As the file's top level would read it."""
        return self.of_attributes(self._global(path, dotted[0]) or {Foreign(("builtins", dotted[0]))}, dotted[1:])

    def of_attributes(self, owners: Iterable[End], names: Dotted) -> set[End]:
        ends = set(owners)
        for name in names:
            ends = {end for owner in ends for end in self._attribute(owner, name)}
        return ends

    def _attribute(self, owner: End, name: str) -> set[End]:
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

    def _global(self, path: Path, name: str) -> set[End]:
        outline, ends = self._surroundings.structure(path).outline, set[End]()
        for step in outline.bindings.get(name, ()):
            ends |= self.of_import(step.target, path) if isinstance(step, ImportStep) else {Name(path, (name,))}
        if name not in outline.bindings:
            ends = {end for star in outline.stars for end in self.of_import((*star, name), path)}
        return ends
