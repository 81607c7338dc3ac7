"""What a file's code learns about itself at run time stays: the words of its docstrings, and its classes' identity."""

from __future__ import annotations

from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Defined, Meanings, Name
from lintfront.fixing.structure.nodes import spelled


def harms(proposal: Proposal) -> Iterator[Harm]:
    old, new = proposal.old.usage, proposal.new.usage
    if old.docstrings - new.docstrings:
        if any("__doc__" in chain for chain in (*new.chains, new.words)):
            yield Harm("this file reads `__doc__`, and a docstring's words would change")
        elif any("ply" in step.module for step in new.imports):
            yield Harm("ply reads its grammar from docstrings, and one's words would change")
    # A bare `super()` means the class as it was written. Whatever copies a class has to read its `__bases__`.
    for decorator in sorted(new.bare_supers - old.bare_supers):
        ends = Meanings(proposal.after).of(Name(proposal.path, decorator))
        texts = (proposal.after.structure(end.path).source.text for end in ends if isinstance(end, Defined))
        if decorator[-1] == "add_metaclass" or any("__bases__" in text for text in texts):
            yield Harm(f"`@{spelled(decorator)}` may replace the class with a copy, in which `super()` needs arguments")
