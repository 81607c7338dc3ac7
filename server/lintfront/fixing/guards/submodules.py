"""Importing a submodule makes it an attribute of its package, where other code may find it without importing it."""

from __future__ import annotations

import sys
import sysconfig
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.modules import module_of
from lintfront.fixing.structure.nodes import ImportStep
from lintfront.fixing.structure.replay import ImportReplay
from lintfront.fixing.structure.surroundings import Surroundings, aliases_of

# The standard packages whose submodules are there without being asked for.
_SELF_LOADING = ("asyncio", "collections", "json")


def harms(proposal: Proposal) -> Iterator[Harm]:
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
    starts = [module_of(user), *(each for step in usage.imports for each in replay.imported_by(step, user))]
    files = filter(None, map(others.modules.file_of, replay.reach(starts)))
    steps = ((step, path) for path in files for step in others.structure(path).outline.imports if name in step.dotted)
    return not any(submodule in _submodules(others, step, path) for step, path in steps)


def _submodules(others: Surroundings, step: ImportStep, path: Path) -> Iterator[tuple[str, str]]:
    """Those that the import loads, each with the last name of its package."""
    if step.module[0] not in sys.stdlib_module_names:
        modules = ImportReplay(others).imported_by(step, path)[1:]
    else:
        library, ends = sysconfig.get_path("stdlib"), range(2, len(step.dotted) + 1)
        places = (Path(library, *step.dotted[:end]) for end in ends if step.module[0] not in _SELF_LOADING)
        modules = [place for place in places if place.is_dir() or place.with_suffix(".py").is_file()]
    return ((module.parent.name, module.name) for module in modules)
