"""Guards of what imports provide, and in which order. What they run is judged in `import_effects`."""

from __future__ import annotations

import sys
import sysconfig
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Meanings
from lintfront.fixing.structure.nodes import Dotted, ImportStep, spelled
from lintfront.fixing.structure.replay import Event, ImportReplay, Need
from lintfront.fixing.structure.surroundings import Surroundings, aliases_of, module_of
from lintfront.grouping import grouped
from lintfront.semantics.project.import_graph import closure

# The standard packages whose submodules are there without being asked for.
_SELF_LOADING = ("asyncio", "collections", "json")


def import_cycles(proposal: Proposal) -> Iterator[Harm]:
    """No import is moved ahead of a name that it needs, whichever module of a cycle a program imports first."""
    if proposal.old.outline.steps == proposal.new.outline.steps:
        return
    module, modules = proposal.module, proposal.others.modules
    before, after = ImportReplay(proposal.before), ImportReplay(proposal.after)
    if modules.file_of(module) != proposal.path or not _changes_the_order(before.events(module), after.events(module)):
        return
    reached = before.reach([module]) | after.reach([module])
    importers = grouped((imported, each) for each in reached for imported in before.imports(each) + after.imports(each))
    cycle = closure([module], lambda imported: importers.get(imported, ()))
    covered: set[Path] = set()
    for entry in [module, *sorted(cycle - {module})]:
        # Where a package imports its own modules, it makes no difference which of them is asked for.
        if entry not in covered:
            within = reached if entry == module else cycle
            (old, _), (new, imported) = before.unmet_needs(entry, within), after.unmet_needs(entry, within)
            for need in sorted(new - old):
                user, owner = (proposal.after.name(modules.file_of(each) or each) for each in (need.user, need.owner))
                yield Harm(
                    f"{user} needs `{need.name}` from {owner} while it is imported, and it would not be there yet"
                )
            covered |= {each for each in imported if each.is_relative_to(entry)}


def _changes_the_order(old: Sequence[Event], new: Sequence[Event]) -> bool:
    """Most fixes don't, which spares parsing all that the module imports."""
    if any(isinstance(event, Need) for event in set(new) - set(old)):
        return True
    kept = set(old) & set(new)

    def stages(events: Sequence[Event]) -> list[object]:
        relevant = (event for event in events if isinstance(event, Path) or event in kept)
        groups = groupby(relevant, lambda event: isinstance(event, Path))
        return [list(group) if is_import else set(group) for is_import, group in groups]

    return stages(old) != stages(new)


def shadowing(proposal: Proposal) -> Iterator[Harm]:
    """Where two imports bind one name to different things, the last one wins, so they keep their order."""
    graph, meanings, path = ImportReplay(proposal.after), Meanings(proposal.before), proposal.path

    @cache
    def names_bound(step: ImportStep) -> dict[str, Dotted] | None:
        """None for a star import from outside the project."""
        if not step.is_star:
            return {step.name: step.target}
        module = proposal.after.modules.at(step.module, path)
        return {name: (*step.module, name) for name in graph.star_names(module)} if module else None

    for first, second in proposal.overtaken_imports:
        ones, others = names_bound(first), names_bound(second)
        both = f"from both {spelled(first.module)} and {spelled(second.module)}, and the last one wins"
        if ones is not None and others is not None:
            for name in sorted(ones.keys() & others.keys()):
                if meanings.imported(ones[name], path) != meanings.imported(others[name], path):
                    yield Harm(f"`{name}` comes {both}")
        elif first.member and second.member:
            yield Harm(f"one name may come {both}")


def submodules(proposal: Proposal) -> Iterator[Harm]:
    """Importing a submodule makes it an attribute of its package, where other code may find it without importing it."""
    others, path = proposal.after, proposal.path
    for step in proposal.old.outline.imports if path.suffix != ".pyi" else ():
        for package, name in _submodules(others, step, path) if step not in proposal.new.outline.imports else ():
            for user in sorted(others.holding(package) & others.holding(name)):
                text = others.structure(user).source.text
                is_spelled = any(f"{each}.{name}" in text for each in (package, *aliases_of(text, package)))
                if is_spelled and _counts_on(others, user, (package, name)):
                    yield Harm(f"{others.name(user)} uses {package}.{name} without importing it", step.name)


def _counts_on(others: Surroundings, user: Path, submodule: tuple[str, str]) -> bool:
    """`import unittest` gives `unittest.mock` only as long as something else imports that."""
    name, usage, replay = submodule[1], others.structure(user).usage, ImportReplay(others)
    packages = {step.name: step.target[-1] for step in usage.imports}
    if not any(submodule in pairwise((packages.get(first, first), *rest)) for first, *rest in usage.chains):
        return False
    if any(submodule in _submodules(others, step, user) for step in usage.imports):
        return False
    starts = [module_of(user), *(each for step in usage.imports for each in others.modules.along(step.dotted, user))]
    files = filter(None, map(others.modules.file_of, replay.reach(starts)))
    steps = ((step, path) for path in files for step in others.structure(path).outline.imports if name in step.dotted)
    return not any(submodule in _submodules(others, step, path) for step, path in steps)


def _submodules(others: Surroundings, step: ImportStep, path: Path) -> Iterator[tuple[str, str]]:
    """Those that the import loads, each with the last name of its package."""
    if step.module[0] not in sys.stdlib_module_names:
        modules = others.modules.along(step.dotted, path)[1:]
    else:
        library, ends = sysconfig.get_path("stdlib"), range(2, len(step.dotted) + 1)
        places = (Path(library, *step.dotted[:end]) for end in ends if step.module[0] not in _SELF_LOADING)
        modules = [place for place in places if place.is_dir() or place.with_suffix(".py").is_file()]
    return ((module.parent.name, module.name) for module in modules)


def dependencies(proposal: Proposal) -> Iterator[Harm]:
    """A fix brings no import of a package that may not be installed, as ruff does with `typing_extensions`."""
    old, new, others = proposal.old.outline, proposal.new.outline, proposal.before
    tried_before = {step.module[0] for step in old.imports}
    added = ({step.module[0] for step in new.imports} - tried_before) | (new.required - old.required)
    for package in sorted(added - sys.stdlib_module_names) if proposal.path.suffix != ".pyi" else ():
        if others.modules.find(package, proposal.path):
            continue
        # What only the tests or the scripts import, a user of the package may not have.
        top = others.modules.with_packages(proposal.module)[0]
        neighbours = (path for path in others.holding(package) if path.suffix == ".py")
        within = (path for path in neighbours if path.is_relative_to(top if top.is_dir() else top.parent))
        if not any(package in others.structure(path).outline.required for path in within):
            yield Harm(f"it would import `{package}`, which the code around it doesn't depend on")
