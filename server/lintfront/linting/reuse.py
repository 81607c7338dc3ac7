"""Which calls have to be checked again after an edit."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lintfront.logcalls.candidates import possible_log_calls
from lintfront.semantics import recovery, scopes, search
from lintfront.semantics.parsing import Module
from lintfront.semantics.syntax import Call
from lintfront.text import Span, single_edit

_GLOBAL = re.compile(r"(?:^|[\r\n;:])\s*global\s")


@dataclass(frozen=True)
class LastCheck:
    module: Module
    unsettled: list[Span]
    """The calls that had a finding, or whose verdict rested on other calls."""


def all_calls(module: Module) -> list[Call]:
    return possible_log_calls(module, search.whole(module))


def affected_calls(module: Module, last: LastCheck) -> list[Call] | None:
    """After an edit that no other code can notice, the calls around it and the unsettled ones. Otherwise None."""
    old = last.module
    if old is module:
        return _calls_at(module, last.unsettled)
    edited = single_edit(old.text, module.text).span
    growth = len(module.text) - len(old.text)
    for enclosing in (_call_statement, _function):
        before, after = enclosing(old, edited), enclosing(module, Span(edited.start, edited.end + growth))
        if before and after == Span(before.start, before.end + growth) and _is_unnoticed(old, before, module, after):
            break
    else:
        return None

    def moved(span: Span) -> Span:
        return span.shifted(growth) if span.start >= before.end else span

    module.consulted.update(map(moved, old.consulted))
    module.counted_words.update(old.counted_words)
    module.sought_attributes.update(old.sought_attributes)
    others = _calls_at(module, [moved(span) for span in last.unsettled if not before.contains(span)])
    inside = possible_log_calls(module, after)
    return None if others is None else [*others, *inside]


def _call_statement(module: Module, edited: Span) -> Span | None:
    """A statement that binds nothing."""
    statement = search.expression_statement(module, edited)
    return statement if statement and ":=" not in module.source[statement] else None


def _function(module: Module, edited: Span) -> Span | None:
    """A function whose variables are its own."""
    function = search.outermost_function(module, edited)
    is_inside = function is not None and edited.start > function.body.span.start
    return function.span if function and is_inside and not _GLOBAL.search(function.text) else None


def _is_unnoticed(old: Module, before: Span, new: Module, after: Span) -> bool:
    if any(span.touches(before) for span in old.consulted):
        return False
    for module, span in ((old, before), (new, after)):
        # Broken code elsewhere may be read differently after any edit.
        if not all(map(span.contains, [*module.half_typed, *recovery.errors(module.root)])):
            return False
        if any(any(True for _ in module.word_offsets(word, span)) for word in old.counted_words):
            return False
    return not any(any(scopes.attribute_assignments(new, name, after)) for name in old.sought_attributes)


def _calls_at(module: Module, spans: list[Span]) -> list[Call] | None:
    calls = [call for span in spans if (call := search.call_at(module, span))]
    return calls if len(calls) == len(spans) else None
