"""Importing a submodule makes it an attribute of its package, where other code may find it without importing it."""

from __future__ import annotations

import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.guards.taken_names import takers
from lintfront.fixing.structure.modules import module_of
from lintfront.fixing.structure.nodes import Dotted, ImportStep, spelled
from lintfront.fixing.structure.replay import ImportReplay
from lintfront.fixing.structure.surroundings import Surroundings

# The standard packages whose submodules are there without being asked for.
_SELF_LOADING = ("asyncio", "collections", "json")


def harms(proposal: Proposal) -> Iterator[Harm]:
    others, path, staying = proposal.after, proposal.path, proposal.new.outline.imports
    for step in proposal.old.outline.imports if path.suffix != ".pyi" else ():
        if step in staying:
            continue
        replay = ImportReplay(others)
        for dotted in _standard_submodules(step):
            holders = sorted(others.holding(dotted[0]) & others.holding(dotted[-1]))
            if user := next((each for each in holders if _counts_on(others, replay, each, dotted)), None):
                yield Harm(f"{others.name(user)} uses {spelled(dotted)} without importing it", step.name)
        for module in replay.imported_by(step, path)[-1:]:
            if (file := others.modules.file_of(module)) and (user := _dependent(proposal, replay, module)):
                yield Harm(f"{others.name(user)} uses {others.name(file)} without importing it", step.name)


def _counts_on(others: Surroundings, replay: ImportReplay, path: Path, submodule: Dotted) -> bool:
    """`import unittest` gives `unittest.mock` only as long as something else imports that."""
    if spelled(submodule) not in others.structure(path).source.text:
        return False
    usage = others.structure(path).usage
    if not any(chain[: len(submodule)] == submodule for chain in usage.chains):
        return False
    reached = replay.reach(replay.with_packages(module_of(path)))
    steps = [*usage.imports, *(step for module in reached for step in others.outline(module).imports)]
    return not any(submodule in _standard_submodules(step) for step in steps)


def _dependent(proposal: Proposal, replay: ImportReplay, submodule: Path) -> Path | None:
    """A file that takes it from its package, and counts on the edited module to have put it there."""
    own, others = proposal.module, proposal.after
    is_lost = len(replay.with_packages(submodule)) > 1 and submodule not in replay.reach([own])
    for taker in (
        takers(others, submodule.parent, submodule.name) if is_lost and others.naming(own) - {proposal.path} else ()
    ):
        direct = (
            module for step in others.structure(taker).usage.imports for module in replay.imported_by(step, taker)
        )
        imported = replay.reach([module_of(taker), *direct])
        if own in imported and submodule not in imported:
            return taker
    return None


def _standard_submodules(step: ImportStep) -> Iterator[Dotted]:
    dotted = step.dotted
    if dotted[0] in sys.stdlib_module_names and dotted[0] not in _SELF_LOADING:
        for end in range(2, len(dotted) + 1):
            place = Path(sysconfig.get_path("stdlib"), *dotted[:end])
            if place.is_dir() or place.with_suffix(".py").is_file():
                yield dotted[:end]
