"""Where two imports bind one name to different things, the last one wins, so they keep their order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Meanings
from lintfront.fixing.structure.nodes import Dotted, ImportStep, spelled
from lintfront.fixing.structure.replay import ImportReplay


def harms(proposal: Proposal) -> Iterator[Harm]:
    graph, meanings, path = ImportReplay(proposal.after), Meanings(proposal.before), proposal.path

    @cache
    def names_bound(step: ImportStep) -> dict[str, Dotted] | None:
        """None for a star import from outside the project."""
        if not step.is_star:
            return {step.name: step.target}
        module = graph.module_at(step.module, path)
        return {name: (*step.module, name) for name in graph.star_names(module)} if module else None

    for first, overtakers in proposal.overtaken_imports.items():
        for second in overtakers:
            ones, others = names_bound(first), names_bound(second)
            both = f"from both {spelled(first.module)} and {spelled(second.module)}, and the last one wins"
            if ones is not None and others is not None:
                for name in sorted(ones.keys() & others.keys()):
                    if meanings.imported(ones[name], path) != meanings.imported(others[name], path):
                        yield Harm(f"`{name}` comes {both}")
            elif first.member and second.member:
                yield Harm(f"one name may come {both}")
