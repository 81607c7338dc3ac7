"""Pytest and unittest find fixtures, hooks and tests among a module's names, so those are in use though never read."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Defined, Foreign, Kind, Meanings, Name
from lintfront.fixing.structure.nodes import DECORATED, UNKNOWN, ImportStep

_MODULE_HOOKS = {
    "setup_module", "teardown_module", "setup_function", "teardown_function", "setUpModule", "tearDownModule",
    "load_tests", "pytestmark", "collect_ignore", "collect_ignore_glob",
}  # fmt: skip


def harms(proposal: Proposal) -> Iterator[Harm]:
    usage = proposal.new.usage
    is_conftest, is_test = proposal.path.stem == "conftest", "test" in proposal.others.name(proposal.path).lower()
    for name in proposal.lost_names:
        steps = [step for step in proposal.old.outline.bindings.get(name, ()) if isinstance(step, ImportStep)]
        if not any(step.member and step.module[0] not in sys.stdlib_module_names for step in steps):
            continue
        meanings = Meanings(proposal.before, into_installed=True)
        ends = list(meanings.along(Name(proposal.path, (name,))))
        is_requested = is_conftest or name in usage.words or (name,) in usage.strings
        if any(_is_fixture(proposal, end) for end in ends):
            yield Harm(f"pytest finds the fixture `{name}` by its name", name)
        elif name.startswith("pytest_") or (is_test and name in _MODULE_HOOKS):
            yield Harm(f"the test runner finds `{name}` by its name", name)
        elif is_test and not is_conftest and _is_collected(proposal, meanings, name):
            yield Harm(f"the test runner collects `{name}` from this module", name)
        elif is_test and is_requested and name.islower() and all(isinstance(end, Foreign) for end in ends):
            yield Harm(f"`{name}` may be a pytest fixture, and the module that it comes from can't be read", name)


def _is_fixture(proposal: Proposal, end: Defined | Foreign) -> bool:
    """By the name of what decorates or makes it, as that is written and behind any aliases."""
    if isinstance(end, Foreign):
        return False
    values, meanings = proposal.before.structure(end.path).outline.values, Meanings(proposal.before)
    makers = [*values.get((*end.dotted, DECORATED), ()), *values.get(end.dotted, ())]
    names = [*makers, *(each.dotted for maker in makers for each in meanings.along(Name(end.path, maker)))]
    return any("fixture" in word for name in names for word in name)


def _is_collected(proposal: Proposal, meanings: Meanings, name: str) -> bool:
    """A test function, or a class with test methods of its own or of a base."""
    for end in meanings.of(Name(proposal.path, (name,))):
        if isinstance(end, Defined) and end.kind is Kind.FUNCTION and name.startswith("test"):
            return True
    # Looking for a member that no class has passes through the class and all of its bases.
    for each in meanings.along(Name(proposal.path, (name, UNKNOWN))):
        if isinstance(each, Defined):
            outline = proposal.before.structure(each.path).outline
            if any(
                key[:-1] == each.dotted and key[-1].startswith("test")
                for key in (*outline.bodies, *outline.values)
                if key
            ):
                return True
    return False
