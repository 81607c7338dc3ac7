"""No annotation starts to raise. `Optional[X]` takes almost any `X`, but `X | None` takes only a type."""

from __future__ import annotations

import inspect
import pkgutil
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.nodes import Dotted, spelled
from lintfront.fixing.structure.outline import DefineStep
from lintfront.fixing.structure.trail import End, Foreign, Made, NameTrail

_NONE = "`None`"
_UNION_OPERATOR = (3, 10)
# Functions that pass for classes, in libraries that are compiled or that make their names at run time.
_FACTORIES = re.compile(
    r"numpy\.array|torch\.tensor|threading\.R?Lock"
    r"|(?:torch\.)?multiprocessing\.(?:\w*Queue|R?Lock|Event|Pool|Manager|Pipe|Value|Array|\w*Semaphore|Condition|Barrier)"
)
# Importing these has no effect, so Python itself can say what their names are.
_STANDARD = frozenset(
    "asyncio builtins codecs collections contextlib copy csv dataclasses datetime functools gzip hashlib io itertools "
    "json logging os pathlib random re socket subprocess tempfile threading time typing urllib uuid weakref xml".split()
)
_PLACEHOLDERS = re.compile(r"builtins\.object|(?:unittest\.)?mock\.\w*Mock")


def harms(proposal: Proposal) -> Iterator[Harm]:
    if proposal.path.suffix == ".pyi":
        return
    old, python, types = proposal.old.usage, proposal.python, _RunTimeValues(proposal)
    for name in sorted(proposal.new.usage.member_operands - old.member_operands):
        yield Harm(f"`{name}` can be the class's own `{name}` at run time, where `|` raises TypeError")
    for pair in sorted(proposal.new.usage.unions - old.unions):
        are_types = [operand == ("None",) or operand in old.type_arguments for operand in pair]
        if python and python.version < _UNION_OPERATOR and any(are_types):
            yield Harm(f"{python.path.name} declares Python {python}, where evaluating this `|` raises TypeError")
        kinds = [types.non_type(operand) if is_type else None for operand, is_type in zip(pair, are_types, strict=True)]
        for operand, kind in zip(pair, kinds, strict=True):
            if kind and operand != ("None",) and (kind != _NONE or all(kinds)):
                yield Harm(f"`{spelled(operand)}` can be {kind} at run time, where `|` raises TypeError")


class _RunTimeValues:
    def __init__(self, proposal: Proposal) -> None:
        self._path, self._surroundings, self._modules = proposal.path, proposal.after, proposal.after.modules
        self._trails = [NameTrail(proposal.after), NameTrail(proposal.after, into_installed=True)]

    def non_type(self, dotted: Dotted) -> str | None:
        """What the name may stand for, if that has no `|`."""
        if dotted == ("None",):
            return _NONE
        ends = (end for trail in self._trails for end in trail.of_name(dotted, self._path))
        return max(filter(None, map(self._kind, ends)), default=None)

    def _kind(self, end: End) -> str | None:
        if isinstance(end, Path):
            # `from .node import node` hides the submodule of that name.
            return None if end.name in self._surroundings.outline(end.parent).bindings else "a module"
        if isinstance(end, Foreign):
            value = _standard_value(end.dotted)
            if len(end.dotted) == 1 or inspect.ismodule(value):
                return "a module"
            return "a function" if inspect.isroutine(value) or _FACTORIES.fullmatch(spelled(end.dotted)) else None
        if isinstance(end.step, DefineStep):
            # A library's decorator may well make a type of a function, as `typing_extensions` does.
            is_remade = end.step.decorators and self._modules.is_installed(end.path)
            return None if end.step.is_class or is_remade else "a function"
        if self._modules.is_installed(end.path):
            return None
        if end.step.literal:
            return _NONE if end.step.literal == "None" else f"a `{end.step.literal}`"
        return "an object" if end.step.made_by and self._makes_instance(end.step.made_by, end.path) else None

    def _makes_instance(self, maker: Dotted, path: Path) -> bool:
        return any(
            _PLACEHOLDERS.fullmatch(spelled(end.dotted))
            if isinstance(end, Foreign)
            else isinstance(end, Made) and isinstance(end.step, DefineStep) and end.step.is_class
            for end in self._trails[0].of_name(maker, path)
        )


def _standard_value(dotted: Dotted) -> object:
    # A `__main__` would run.
    if dotted[0] in _STANDARD and not any(part.startswith("_") for part in dotted):
        with suppress(ImportError, AttributeError, ValueError):
            return pkgutil.resolve_name(spelled(dotted))
    return None
