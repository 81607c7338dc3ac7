"""An import runs a module, and the program may count on that though it never uses the name."""

from __future__ import annotations

import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.guards.taken_names import takers
from lintfront.fixing.structure.importing import ImportGraph
from lintfront.fixing.structure.modules import module_of
from lintfront.fixing.structure.nodes import Dotted, ImportStep, spelled
from lintfront.fixing.structure.outline import DefineStep, ReadStep
from lintfront.fixing.structure.surroundings import whole_word
from lintfront.fixing.structure.trail import End, Foreign, Made, NameTrail

# The standard packages whose submodules are there without being asked for.
_SELF_LOADING = ("asyncio", "collections", "json")


def harms(proposal: Proposal) -> Iterator[Harm]:
    if proposal.old.outline.imports != proposal.new.outline.imports and proposal.path.suffix != ".pyi":
        imports = _Imports(proposal)
        yield from imports.dropped()
        yield from imports.dropped_standard()
        yield from imports.delayed()


class _Imports:
    def __init__(self, proposal: Proposal) -> None:
        self._proposal, self._path, self._surroundings = proposal, proposal.path, proposal.after
        self._graph, self._trail = ImportGraph(proposal.after), NameTrail(proposal.before)

    def dropped(self) -> Iterator[Harm]:
        staying = self._proposal.new.outline.imports
        kept = {module for step in staying for module in self._graph.imported_by(step, self._path)}
        kept.update(self._graph.with_packages(self._proposal.module)[:-1])
        for step in self._proposal.old.outline.imports:
            file = self._file_run_by(step)
            if file is None or module_of(file) in kept or module_of(file) in self._graph.reach(kept):
                continue
            name = self._surroundings.name(file)
            if self._has_effects(file) if self._binds_module(step) else self._registers(file, step.member):
                yield Harm(f"importing {name} registers or sets up something", step.name)
            elif user := self._dependent(module_of(file)):
                yield Harm(f"{self._surroundings.name(user)} uses {name} without importing it", step.name)

    def dropped_standard(self) -> Iterator[Harm]:
        """`import unittest` gives `unittest.mock` only as long as something else imports that."""
        staying = self._proposal.new.outline.imports
        for step in self._proposal.old.outline.imports:
            for submodule in _standard_submodules(step) if step not in staying else ():
                holders = self._surroundings.holding(whole_word(spelled(submodule)))
                if user := next((path for path in sorted(holders) if self._counts_on(path, submodule)), None):
                    name = self._surroundings.name(user)
                    yield Harm(f"{name} uses {spelled(submodule)} without importing it", step.name)

    def _counts_on(self, path: Path, submodule: Dotted) -> bool:
        usage = self._surroundings.structure(path).usage
        if not any(chain[: len(submodule)] == submodule for chain in usage.chains):
            return False
        reached = self._graph.reach(self._graph.with_packages(module_of(path)))
        steps = [*usage.imports, *(step for module in reached for step in self._surroundings.outline(module).imports)]
        return not any(submodule in _standard_submodules(step) for step in steps)

    def delayed(self) -> Iterator[Harm]:
        """An import that is there only to prepare for others, as by extending `sys.path`, stays ahead of them."""
        used = {chain[0] for chain in self._proposal.new.usage.chains}
        for first, overtakers in self._proposal.overtaken_imports.items():
            file = self._file_run_by(first) if first.name not in used and self._binds_module(first) else None
            if file and any(isinstance(end, Foreign) for end in self._acted_on(file)):
                for step in overtakers:
                    if step.module[0] not in sys.stdlib_module_names:
                        yield Harm(f"{spelled(step.module)} may need what importing `{first.name}` sets up")

    def _file_run_by(self, step: ImportStep) -> Path | None:
        modules = self._graph.imported_by(step, self._path)
        return self._surroundings.modules.file_of(modules[-1]) if modules else None

    def _binds_module(self, step: ImportStep) -> bool:
        return not step.member or self._graph.module_at(step.target, self._path) is not None

    def _has_effects(self, file: Path) -> bool:
        """Whoever imports a module and takes nothing from it is after its effects, so any sign of one will do."""
        steps = self._surroundings.structure(file).outline.steps
        receivers = (each for step in steps if isinstance(step, DefineStep) for each in (*step.decorators, *step.bases))
        return any(self._acted_on(file)) or any(
            not isinstance(end, Foreign) or end.dotted[0] not in sys.stdlib_module_names
            for receiver in receivers
            for end in self._imported_as(receiver, file)
        )

    def _registers(self, file: Path, member: str | None) -> bool:
        """Does the file, or its definition of that name, hand something to another module of the project?"""
        ends = list(self._acted_on(file))
        for step in self._surroundings.structure(file).outline.bindings.get(member or "", ()):
            if isinstance(step, DefineStep):
                ends += (end for decorator in step.decorators for end in self._imported_as(decorator, file))
                bases = (end for base in step.bases for end in self._imported_as(base, file))
                ends += filter(_watches_subclasses, bases)
        return any(not isinstance(end, Foreign) for end in ends)

    def _acted_on(self, file: Path) -> Iterator[End]:
        """What the file calls or changes while it is imported, of the things that other modules own."""
        for step in self._surroundings.structure(file).outline.steps:
            if isinstance(step, ReadStep) and step.acts:
                yield from self._imported_as(step.dotted, file)

    def _imported_as(self, dotted: Dotted, file: Path) -> Iterator[End]:
        """What the first name stands for, unless it is the file's own or a builtin."""
        for end in self._trail.of_name(dotted[:1], file) if dotted else ():
            if end.path != file if isinstance(end, Made) else isinstance(end, Path) or end.dotted[0] != "builtins":
                yield end

    def _dependent(self, submodule: Path) -> Path | None:
        """A file that takes it from its package, and counts on this module to have put it there."""
        own = self._proposal.module
        if len(self._graph.with_packages(submodule)) > 1 and self._surroundings.naming(own) - {self._path}:
            for taker in takers(self._surroundings, submodule.parent, submodule.name):
                steps = self._surroundings.structure(taker).usage.imports
                direct = (module for step in steps for module in self._graph.imported_by(step, taker))
                imported = self._graph.reach([module_of(taker), *direct])
                if own in imported and submodule not in imported:
                    return taker
        return None


def _watches_subclasses(end: End) -> bool:
    return isinstance(end, Made) and isinstance(end.step, DefineStep) and "__init_subclass__" in end.step.members


def _standard_submodules(step: ImportStep) -> Iterator[Dotted]:
    dotted = (*step.module, step.member) if step.member else step.module
    if dotted[0] in sys.stdlib_module_names and dotted[0] not in _SELF_LOADING:
        for end in range(2, len(dotted) + 1):
            place = Path(sysconfig.get_path("stdlib"), *dotted[:end])
            if place.is_dir() or place.with_suffix(".py").is_file():
                yield dotted[:end]
