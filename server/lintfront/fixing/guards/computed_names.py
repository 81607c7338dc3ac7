"""A scope that is read as a whole or by computed names, as through `locals()`, keeps all of its names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Meanings
from lintfront.fixing.structure.surroundings import aliases_of
from lintfront.fixing.structure.usage import OWN_MODULE

_SEARCHING = ("getattr", "getmembers", "vars", "dir", "__dict__")


def harms(proposal: Proposal) -> Iterator[Harm]:
    old, new = proposal.old.usage.exposed, proposal.new.usage.exposed
    for scope in sorted(old.keys() & new.keys()):
        for name in sorted(old[scope] ^ new[scope]):
            yield Harm(f"`{scope}` reads its own names at run time, and `{name}` would come or go", name)
    for name in sorted(proposal.lost_imports):
        if in_text := re.search(rf"(?<![\w.])(@?){re.escape(name)}\b", proposal.new.source.text):
            # A helper can fill in a string from its caller's frame, as pandas does with `@name`.
            is_queried = in_text[1] and {"query", "eval"} & {each[-1] for each in proposal.new.usage.chains}
            if is_queried or proposal.path in proposal.after.definitions_using("f_locals", "f_globals"):
                yield Harm(f"a function that reads its caller's scope may look `{name}` up", name)
    gone = [name for name in proposal.lost_names if name not in proposal.new.outline.bindings]
    if gone and (searcher := _searcher(proposal)):
        for name in gone:
            yield Harm(f"{proposal.after.name(searcher)} looks up this module's names, and may need `{name}`", name)


def _searcher(proposal: Proposal) -> Path | None:
    if OWN_MODULE in proposal.new.usage.searched:
        return proposal.path
    surroundings, meanings = proposal.after, Meanings(proposal.after)
    searching = frozenset[Path]().union(*map(surroundings.holding, _SEARCHING))
    for path in sorted(surroundings.naming(proposal.module) & searching):
        text = surroundings.structure(path).source.text
        names = "|".join(map(re.escape, [proposal.module.name, *aliases_of(text, proposal.module.name)]))
        if not re.search(rf"\([\s\w.]*\b(?:{names})\s*[,)]|\b(?:{names})\.__dict__", text):
            continue  # Few are worth parsing.
        usage = surroundings.structure(path).usage
        routes = (
            (*step.target, *rest) for first, *rest in usage.searched for step in usage.imports if step.name == first
        )
        if any(meanings.leads_to(proposal.module, route, path) for route in routes):
            return path
    return None
