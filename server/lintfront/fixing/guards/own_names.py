"""A file still has each name that it reads, by the time that it reads it."""

from __future__ import annotations

import builtins
from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.one_file import Structure
from lintfront.fixing.structure.outline import Action, bound_by

_ALWAYS_THERE = {*dir(builtins), "__file__", "__path__", "__class__"}


def harms(proposal: Proposal) -> Iterator[Harm]:
    old, new = proposal.old, proposal.new
    for name in sorted(_undefined_names(new) - _undefined_names(old)):
        # A name that is new to the file may well come from a star import.
        if name in old.usage.globals_bound or not new.outline.stars:
            yield Harm(f"`{name}` would be undefined where this file's code, annotations or doctests use it", name)
    for name in sorted(_read_too_early(new) - _read_too_early(old)):
        yield Harm(f"`{name}` would be evaluated before it is defined", name)


def _undefined_names(file: Structure) -> set[str]:
    return file.usage.globals_read - file.usage.globals_bound - _ALWAYS_THERE


def _read_too_early(file: Structure) -> set[str]:
    if file.path.suffix == ".pyi":
        return set()
    unbound, early = file.outline.bindings.keys() - _ALWAYS_THERE, set()
    for step in file.outline.steps:
        if name := bound_by(step):
            unbound.discard(name)
        elif isinstance(step, Action) and step.target[0] in unbound:
            early.add(step.target[0])
    return early
