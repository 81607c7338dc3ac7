"""Pytest and unittest find fixtures, hooks and tests among a module's names, so those are in use though never read."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.nodes import Dotted, ImportStep
from lintfront.fixing.structure.outline import DefineStep
from lintfront.fixing.structure.trail import End, Foreign, Made, NameTrail

_MODULE_HOOKS = {
    "setup_module", "teardown_module", "setup_function", "teardown_function", "setUpModule", "tearDownModule",
    "load_tests", "pytestmark", "collect_ignore", "collect_ignore_glob",
}  # fmt: skip
_MOST_BASES = 8


def harms(proposal: Proposal) -> Iterator[Harm]:
    trail, usage = NameTrail(proposal.before, into_installed=True), proposal.new.usage
    is_conftest, is_test = proposal.path.stem == "conftest", "test" in proposal.others.name(proposal.path).lower()
    for name in proposal.lost_names:
        steps = [step for step in proposal.old.outline.bindings.get(name, ()) if isinstance(step, ImportStep)]
        if not any(step.member and step.module[0] not in sys.stdlib_module_names for step in steps):
            continue
        ends = trail.of_name((name,), proposal.path)
        is_requested = is_conftest or name in usage.parameters or (name,) in usage.strings
        if any(_is_fixture(trail, end) for end in ends):
            yield Harm(f"pytest finds the fixture `{name}` by its name", name)
        elif name.startswith("pytest_") or (is_test and name in _MODULE_HOOKS):
            yield Harm(f"the test runner finds `{name}` by its name", name)
        elif is_test and not is_conftest and any(_is_collected(trail, end, name) for end in ends):
            yield Harm(f"the test runner collects `{name}` from this module", name)
        elif is_test and is_requested and name.islower() and all(isinstance(end, Foreign) for end in ends):
            yield Harm(f"`{name}` may be a pytest fixture, and the module that it comes from can't be read", name)


def _is_fixture(trail: NameTrail, end: End) -> bool:
    if not isinstance(end, Made):
        return False
    makers = end.step.decorators if isinstance(end.step, DefineStep) else (end.step.made_by,)
    return any("fixture" in name for maker in filter(None, makers) for name in _names_of(trail, maker, end))


def _names_of(trail: NameTrail, maker: Dotted, made: Made) -> Iterator[str]:
    """As it is written, and behind any aliases."""
    yield maker[-1]
    for end in trail.of_name(maker, made.path):
        if isinstance(end, Foreign):
            yield end.dotted[-1]
        elif isinstance(end, Made):
            yield from (end.step.name, *(() if isinstance(end.step, DefineStep) else end.step.made_by))


def _is_collected(trail: NameTrail, end: End, name: str, bases_left: int = _MOST_BASES) -> bool:
    if not isinstance(end, Made) or not isinstance(end.step, DefineStep):
        return False
    if not end.step.is_class:
        return name.startswith("test")
    bases = (base for dotted in filter(None, end.step.bases) for base in trail.of_name(dotted, end.path))
    return any(member.startswith("test") for member in end.step.members) or (
        bases_left > 0 and any(_is_collected(trail, base, name, bases_left - 1) for base in bases)
    )
