"""Which calls have to be checked again after an edit."""

from __future__ import annotations

from dataclasses import dataclass

from lintfront.logcalls.candidates import may_log
from lintfront.semantics import scopes, search
from lintfront.semantics.parsing import Module
from lintfront.semantics.syntax import Call
from lintfront.text import Span, single_edit


@dataclass(frozen=True)
class LastCheck:
    module: Module
    unsettled: list[Span]
    """The calls that had a finding, or whose verdict rested on other calls."""


def all_calls(module: Module) -> list[Call]:
    return search.calls(module, search.whole(module), may_log)


def affected_calls(module: Module, last: LastCheck) -> list[Call] | None:
    """After an edit inside one function that no other code reads, its own calls and the unsettled ones. Else None."""
    old = last.module
    if old is module:
        return _calls_at(module, last.unsettled)
    edit = single_edit(old.text, module.text)
    growth = len(module.text) - len(old.text)
    before = search.outermost_function(old, edit.span)
    after = search.outermost_function(module, Span(edit.span.start, edit.span.end + growth))
    if before is None or after is None or after.span != Span(before.span.start, before.span.end + growth):
        return None
    if edit.span.start <= before.body.span.start or not (
        _is_confined(old, before.span) and _is_confined(module, after.span)
    ):
        return None
    if any(span.touches(before.span) for span in old.consulted) or "global" in after.text:
        return None
    if any(any(scopes.attribute_assignments(module, name, after.span)) for name in old.sought_attributes):
        return None

    def moved(span: Span) -> Span:
        return span.shifted(growth) if span.start >= before.span.end else span

    module.consulted.update(map(moved, old.consulted))
    module.sought_attributes.update(old.sought_attributes)
    others = _calls_at(module, [moved(span) for span in last.unsettled if not before.span.contains(span)])
    inside = [call for call in search.calls(module, after.span, may_log) if after.span.contains(call.span)]
    return None if others is None else [*others, *inside]


def _is_confined(module: Module, function: Span) -> bool:
    """Whether the code outside the function is sound, and so can't have been read differently."""
    if not all(map(function.contains, module.half_typed)):
        return False
    return all(map(function.contains, search.errors(module)))


def _calls_at(module: Module, spans: list[Span]) -> list[Call] | None:
    calls = [call for span in spans if (call := search.call_at(module, span))]
    return calls if len(calls) == len(spans) else None
