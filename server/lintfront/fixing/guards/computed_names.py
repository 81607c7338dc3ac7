"""A module in which names are looked up at run time, as by `globals()[kind]`, may import things for just that."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.surroundings import aliases_of
from lintfront.fixing.structure.trail import NameTrail
from lintfront.fixing.structure.usage import OWN_MODULE

_SEARCHES = re.compile(r"(?:getattr|getmembers|vars)\(\s*(?:\w+\.)*(\w+)")


def harms(proposal: Proposal) -> Iterator[Harm]:
    new = proposal.new
    gone = [name for name in proposal.lost_names if name not in new.outline.bindings]
    if new.usage.globals_read & {"globals", "eval", "exec"} or ("sys", "modules") in new.usage.chains:
        for name in gone:
            if re.search(rf"""["'][^"'\n]*(?<![\w.]){re.escape(name)}\b[^"'\n]*["']""", new.source.text):
                yield Harm(f"this file looks `{name}` up by a string", name)
    imports = (step for step in proposal.old.outline.imports if step.module[0] not in sys.stdlib_module_names)
    lost = {step.name for step in imports if step.member}.intersection(gone)
    if lost and (searcher := _searcher(proposal)):
        for name in sorted(lost):
            yield Harm(f"{proposal.after.name(searcher)} looks up this module's names, and may need `{name}`", name)


def _searcher(proposal: Proposal) -> Path | None:
    if OWN_MODULE in proposal.new.usage.searched:
        return proposal.path
    surroundings, trail = proposal.after, NameTrail(proposal.after)
    for path in sorted(surroundings.naming(proposal.module)):
        if not _may_search(surroundings.structure(path).source.text, proposal.module.name):
            continue
        usage = surroundings.structure(path).usage
        routes = (
            (*step.target, *rest) for first, *rest in usage.searched for step in usage.imports if step.name == first
        )
        if any(proposal.module in trail.of_import(route, path) for route in routes):
            return path
    return None


@lru_cache(maxsize=4096)
def _may_search(text: str, module: str) -> bool:
    """Few of the files that name a module are worth parsing."""
    words = [module, *aliases_of(text, module)]
    return not set(_SEARCHES.findall(text)).isdisjoint(words) or any(f"{word}.__dict__" in text for word in words)
