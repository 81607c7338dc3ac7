"""Playing through what importing a module of the project would do, without running anything."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lintfront.fixing.structure.nodes import Dotted, ImportStep
from lintfront.fixing.structure.outline import Verb, bound_by
from lintfront.fixing.structure.surroundings import Surroundings
from lintfront.semantics.project.import_graph import closure


class Need(NamedTuple):
    """While `user` is imported, `owner` must already have the name."""

    user: Path
    owner: Path
    name: str


Event = Path | str | Need
"""A module is imported, a name is bound, or a name is needed."""


class ImportReplay:
    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings, self._modules = surroundings, surroundings.modules
        self.events, self.imports = cache(self._events), cache(self._imports)
        self._star_names: dict[Path, set[str]] = {}

    def star_names(self, module: Path) -> set[str]:
        """What a star import of it brings, as far as its own star imports can be followed."""
        if module not in self._star_names:
            outline, path = self._surroundings.outline(module), self._modules.file_of(module)
            self._star_names[module] = names = outline.bindings.keys() - {"*"}
            for source in filter(None, (self._modules.at(star, path) for star in outline.stars if path)):
                names |= self.star_names(source) - {"__all__"}
            if path and "__all__" in names:
                # However the list is put together, its names are among the file's strings.
                names &= {dotted[0] for dotted in self._surroundings.structure(path).usage.strings}
            else:
                names -= {name for name in names if name.startswith("_")}
        return self._star_names[module]

    def reach(self, modules: Iterable[Path]) -> set[Path]:
        """These, and all that they import."""
        return closure(modules, self.imports)

    def unmet_needs(self, entry: Path, within: Collection[Path]) -> tuple[set[Need], set[Path]]:
        """What is missing when a program imports `entry` first, and what gets imported. Other modules count as done."""
        bound: dict[Path, set[str]] = {}
        unmet = set()
        running: list[tuple[Path | None, Iterator[Event]]] = [(None, iter(self._modules.with_packages(entry)))]
        while running:
            module, events = running[-1]
            for event in events:
                if isinstance(event, str):
                    bound.setdefault(module or entry, set()).add(event)
                elif isinstance(event, Need):
                    if event.owner in within and event.name not in bound.get(event.owner, ()):
                        unmet.add(event)
                elif event in within and event not in bound:
                    bound[event] = set()
                    running.append((event, iter(self.events(event))))
                    break
                elif event not in within and event.parent in bound:
                    bound[event.parent].add(event.name)
            else:
                running.pop()
                if module and module.parent in bound:
                    bound[module.parent].add(module.name)
        return unmet, set(bound)

    def _imports(self, module: Path) -> list[Path]:
        return [event for event in self.events(module) if isinstance(event, Path)]

    def _events(self, module: Path) -> list[Event]:
        path = self._modules.file_of(module)
        file = self._surroundings.structure(path) if path else None
        stars = (self._modules.at(star, file.path) for star in file.outline.stars) if file else ()
        key = (Need, file, *(frozenset(self.star_names(source)) for source in stars if source))
        return self._surroundings.remembered(key, lambda: list(dict.fromkeys(self._list_events(module))))

    def _list_events(self, module: Path) -> Iterator[Event]:
        if (path := self._modules.file_of(module)) is None:
            return
        yield from self._modules.with_packages(module)[:-1]
        aliases: dict[str, Path | None] = {}
        for step in self._surroundings.outline(module).steps:
            if not isinstance(step, ImportStep) and step.verb is Verb.READ:
                yield from self._attribute_needs(module, aliases.get(step.target[0]), step.target[1:])
            elif not isinstance(step, ImportStep):
                aliases.pop(step.target[0], None)
                yield step.target[0]
            else:
                source, target = self._modules.at(step.module, path), self._modules.at(step.target, path)
                if source and step.member and target and self._is_hidden(target):
                    target = None
                aliases[step.name] = target
                yield from self._modules.along(step.dotted if target else step.module, path)
                if source and step.is_star:
                    names = sorted(self.star_names(source))
                    used = self._surroundings.structure(path).usage.globals_read
                    yield from (Need(module, source, name) for name in names if name in used)
                    yield from names
                elif source and step.member and not target:
                    yield Need(module, source, step.member)
                yield from [step.name] if bound_by(step) else []

    def _is_hidden(self, submodule: Path) -> bool:
        """Does its package give its name to something in it, as `from .peel import peel` does?"""
        steps = self._surroundings.outline(submodule.parent).bindings.get(submodule.name, ())
        return any(isinstance(step, ImportStep) and step.member and step.module[-1] == submodule.name for step in steps)

    def _attribute_needs(self, user: Path, owner: Path | None, names: Dotted) -> Iterator[Need]:
        for name in names:
            if owner is None:
                return
            if "__getattr__" not in self._surroundings.outline(owner).bindings:
                yield Need(user, owner, name)
            owner = self._modules.submodule(owner, name)
