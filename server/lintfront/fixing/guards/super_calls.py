"""A bare `super()` means the class as it was written, which fails once a decorator has put a copy in its place."""

from __future__ import annotations

from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Meanings
from lintfront.fixing.structure.nodes import Dotted, spelled
from lintfront.fixing.structure.trail import Foreign, Name


def harms(proposal: Proposal) -> Iterator[Harm]:
    for decorator in sorted(proposal.new.usage.bare_supers - proposal.old.usage.bare_supers):
        if decorator[-1] == "add_metaclass" or _may_copy_classes(proposal, decorator):
            yield Harm(f"`@{spelled(decorator)}` may replace the class with a copy, in which `super()` needs arguments")


def _may_copy_classes(proposal: Proposal, decorator: Dotted) -> bool:
    """Whatever copies a class has to read its `__bases__`."""
    ends = Meanings(proposal.after).of(Name(proposal.path, decorator))
    usages = (proposal.after.structure(end.path).usage for end in ends if not isinstance(end, Foreign))
    return any("__bases__" in chain for usage in usages for chain in usage.chains)
