"""From what inference says a callee is, to the logging methods that it amounts to."""

from __future__ import annotations

from dataclasses import replace

from lintfront.logcalls.loggers import homemade, wrappers
from lintfront.logcalls.loggers.made_methods import made_methods
from lintfront.logcalls.loggers.origins import is_unresolved
from lintfront.logcalls.loggers.values import NOT_LOGGING, Logger
from lintfront.semantics.inferring.inference import UNKNOWN, Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Function, Partial
from lintfront.semantics.source.syntax import Attribute, Call


class Members:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference

    def of_call(self, call: Call) -> Readings:
        callee, inference = call.callee, self._inference
        if not isinstance(callee, Attribute):
            return merge(self.as_method(value) for value in inference.evaluate(callee) if inference.is_something(value))
        return self.of(
            inference.evaluate(callee.owner), callee.member.text, is_own=callee.owner.text in ("self", "cls")
        )

    def of(self, owners: Readings, name: str, *, is_own: bool = False) -> Readings:
        """The methods of `self` aren't held to a logger class's signatures: a subclass may have others."""
        inference, found = self._inference, []
        for owner in filter(inference.is_something, owners):
            values = owner.attribute(name, inference)
            if all(map(is_unresolved, values)):
                values = made_methods(owner, name, inference) or values
            for value in filter(inference.is_something, values):
                readings = self.as_method(value)
                is_unread = not is_own and readings in (UNKNOWN, (NOT_LOGGING,))
                found.append((is_unread and homemade.member(owner, name, value, inference)) or readings)
        return merge(found)

    def as_method(self, value: Value, patched_into: Logger | None = None) -> Readings:
        match value:
            case Function():
                return self._inference.remember(
                    (wrappers.Wrapper, value, patched_into),
                    lambda: wrappers.Wrapper(value, self.of_call, self._inference, patched_into).readings(),
                    value.definition.module,
                ) or (NOT_LOGGING,)
            case Partial():
                targets = self.as_method(value.target, patched_into)
                return tuple(wrappers.partially_applied(replace(value, target=target)) for target in targets)
            case Logger() if type(value) is Logger:
                return (value.missing(""),)
        return (value,)
