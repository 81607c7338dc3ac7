"""In a file that reads `__doc__`, as docopt's users do, a docstring's words are data."""

from __future__ import annotations

from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal


def harms(proposal: Proposal) -> Iterator[Harm]:
    old, new = proposal.old.usage, proposal.new.usage
    if old.docstrings - new.docstrings:
        if any("__doc__" in chain for chain in (*new.chains, new.words)):
            yield Harm("this file reads `__doc__`, and a docstring's words would change")
        elif any("ply" in step.module for step in new.imports):
            yield Harm("ply reads its grammar from docstrings, and one's words would change")
