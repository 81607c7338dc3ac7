"""An import does more than bind a name: it runs a module, and it replaces whatever had that name before."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.guards.taken_names import takers
from lintfront.fixing.structure.importing import ImportGraph
from lintfront.fixing.structure.modules import module_of
from lintfront.fixing.structure.nodes import Dotted, ImportStep, spelled
from lintfront.fixing.structure.outline import DefineStep, ReadStep
from lintfront.fixing.structure.trail import End, Foreign, Made, Trail


def harms(proposal: Proposal) -> Iterator[Harm]:
    if proposal.old.outline.imports != proposal.new.outline.imports and proposal.path.suffix != ".pyi":
        imports = _Imports(proposal)
        yield from imports.dropped()
        yield from imports.swapped()


class _Imports:
    def __init__(self, proposal: Proposal) -> None:
        self._proposal, self._path, self._surroundings = proposal, proposal.path, proposal.after
        self._graph, self._trail = ImportGraph(proposal.after), Trail(proposal.before)
        self._old, self._new = (list(dict.fromkeys(each.outline.imports)) for each in (proposal.old, proposal.new))

    def dropped(self) -> Iterator[Harm]:
        kept = {module for step in self._new for module in self._graph.imported_by(step, self._path)}
        kept.update(self._graph.with_packages(self._proposal.module)[:-1])
        for step in self._old:
            for module in self._graph.imported_by(step, self._path)[-1:]:
                if (
                    module not in kept
                    and module not in self._graph.reach(kept)
                    and (loss := self._loss_of(module, step))
                ):
                    yield Harm(loss, step.name)

    def swapped(self) -> Iterator[Harm]:
        places = {step: place for place, step in enumerate(self._new)}
        for first, second in combinations((step for step in self._old if step in places), 2):
            if places[first] < places[second] or first.is_local != second.is_local:
                continue
            if clash := self._clash(first, second):
                yield Harm(
                    f"{clash} from both {spelled(first.module)} and {spelled(second.module)}, and the last one wins"
                )
            elif self._is_for_effect(first) and second.module[0] not in sys.stdlib_module_names:
                yield Harm(f"{spelled(second.module)} may need what importing `{first.name}` sets up")

    def _loss_of(self, module: Path, step: ImportStep) -> str | None:
        name = self._surroundings.name(self._surroundings.modules.file_of(module) or module)
        if self._has_effects(module, None if self._binds_module(step) else step.member):
            return f"importing {name} registers or sets up something, and it would no longer be imported here"
        own = self._proposal.module
        if len(self._graph.with_packages(module)) > 1 and self._surroundings.naming(own) - {self._path}:
            for taker in takers(self._surroundings, module.parent, module.name):
                imported = self._imported_anywhere_in(taker)
                if own in imported and module not in imported:
                    return f"{self._surroundings.name(taker)} uses {name} without importing it"
        return None

    def _imported_anywhere_in(self, path: Path) -> set[Path]:
        steps = self._surroundings.structure(path).usage.imports
        direct = [module for step in steps for module in self._graph.imported_by(step, path)]
        return self._graph.reach([module_of(path), *direct])

    def _binds_module(self, step: ImportStep) -> bool:
        return not step.member or self._graph.module_at(step.target, self._path) is not None

    def _is_for_effect(self, step: ImportStep) -> bool:
        if any(chain[0] == step.name for chain in self._proposal.new.usage.chains) or not self._binds_module(step):
            return False
        modules = self._graph.imported_by(step, self._path)[-1:]
        return any(isinstance(end, Foreign) for module in modules for end in self._acted_on(module))

    def _has_effects(self, module: Path, member: str | None) -> bool:
        """Whoever imports a module and takes nothing from it is after its effects, so there any sign will do."""
        path = self._surroundings.modules.file_of(module)
        steps = (step for step in self._surroundings.outline(module).steps if isinstance(step, DefineStep))
        receivers = [
            (end, dotted in step.decorators)
            for step in steps
            if path and member in (None, step.name)
            for dotted in filter(None, (*step.decorators, *step.bases))
            for end in self._trail.of_name(dotted[:1], path)
            if self._is_elsewhere(end, path)
        ]
        if member is None:
            is_standard = (
                isinstance(end, Foreign) and end.dotted[0] in sys.stdlib_module_names for end, _ in receivers
            )
            return not all(is_standard) or any(self._acted_on(module))
        return any(not isinstance(end, Foreign) for end in self._acted_on(module)) or any(
            not isinstance(end, Foreign) and (decorates or _watches_subclasses(end)) for end, decorates in receivers
        )

    def _acted_on(self, module: Path) -> Iterator[End]:
        """What the module calls or changes while it is imported, of the things that other modules own."""
        if path := self._surroundings.modules.file_of(module):
            for step in self._surroundings.outline(module).steps:
                if isinstance(step, ReadStep) and step.acts:
                    yield from (
                        end for end in self._trail.of_name(step.dotted[:1], path) if self._is_elsewhere(end, path)
                    )

    @staticmethod
    def _is_elsewhere(end: End, path: Path) -> bool:
        return end.path != path if isinstance(end, Made) else isinstance(end, Path) or end.dotted[0] != "builtins"

    def _clash(self, first: ImportStep, second: ImportStep) -> str | None:
        ones, others = self._names_bound(first), self._names_bound(second)
        if ones is None or others is None:
            return "one name may come" if first.member and second.member else None
        for name in sorted(ones.keys() & others.keys()):
            if self._trail.of_import(ones[name], self._path) != self._trail.of_import(others[name], self._path):
                return f"`{name}` comes"
        return None

    def _names_bound(self, step: ImportStep) -> dict[str, Dotted] | None:
        """None for a star import from outside the project."""
        if not step.is_star:
            return {step.name: step.target}
        if (module := self._graph.module_at(step.module, self._path)) is None:
            return None
        return {name: (*step.module, name) for name in self._graph.star_names(module)}


def _watches_subclasses(end: End) -> bool:
    return isinstance(end, Made) and isinstance(end.step, DefineStep) and "__init_subclass__" in end.step.members
