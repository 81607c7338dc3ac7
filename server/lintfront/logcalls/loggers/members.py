"""From what inference says a callee is, to the logging methods that it amounts to."""

from __future__ import annotations

from dataclasses import replace

from lintfront.logcalls.dialects import LEVEL_NAMES
from lintfront.logcalls.loggers import homemade, wrappers
from lintfront.logcalls.loggers.made_methods import made_methods
from lintfront.logcalls.loggers.values import NOT_LOGGING, Logger
from lintfront.semantics.inferring.inference import ANYTHING, UNKNOWN, Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import External, Function, Instance, Partial
from lintfront.semantics.source.syntax import Attribute, Call


class Members:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference

    def of_call(self, call: Call) -> Readings:
        callee, inference = call.callee, self._inference
        if not isinstance(callee, Attribute):
            return merge(self.as_method(value) for value in inference.evaluate(callee) if inference.is_something(value))
        owners = [owner for owner in inference.evaluate(callee.owner) if inference.is_something(owner)]
        is_own = callee.owner.text in ("self", "cls")
        return merge(self._member(owner, callee.member.text, is_own=is_own) for owner in owners)

    def of(self, owners: Readings, name: str) -> Readings:
        present = filter(self._inference.is_something, owners)
        return merge(self._member(owner, name, is_own=False) for owner in present)

    def _member(self, owner: Value, name: str, *, is_own: bool) -> Readings:
        inference, found = self._inference, []
        values = owner.attribute(name, inference)
        if values == UNKNOWN or all(isinstance(value, External) for value in values):
            values = made_methods(owner, name, inference) or values
        for value in filter(inference.is_something, values):
            readings = self.as_method(value)
            is_unread = readings in ((ANYTHING,), (NOT_LOGGING,))
            # A subclass may give `self` other methods and other signatures.
            if not is_own and is_unread and homemade.is_homemade_logger(owner, inference):
                if isinstance(value, Function):
                    readings = (homemade.level_method(value),) if name in LEVEL_NAMES else readings
                elif isinstance(owner, Instance) and not inference.classes.instance_attribute(owner.definition, name):
                    readings = (homemade.missing_method(owner, name, inference),)
            found.append(readings)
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
