"""Finding nodes in a module without walking all of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from lintfront.semantics.parsing import Module
from lintfront.semantics.syntax import Assignment, Attribute, Call, ClassDef, FunctionDef, Name, Node, span_of
from lintfront.text import Span


def whole(module: Module) -> Span:
    return Span(0, len(module.text))


def call_opened_at(module: Module, offset: int) -> Call | None:
    """The intact call whose opening bracket is here."""
    bracket = module.root.descendant_for_byte_range(offset, offset + 1)
    brackets = bracket.parent if bracket is not None and bracket.type == "(" else None
    raw = brackets.parent if brackets is not None and brackets.type != "parenthesized_expression" else None
    is_call = raw is not None and raw.type == "call" and raw.end_byte == (brackets or raw).end_byte
    return Call(raw, module) if raw is not None and is_call and not raw.has_error else None


def widened_to_calls(module: Module, span: Span) -> Span:
    """The span, widened to hold all of each call that it starts or ends in."""
    start, end = span
    for offset in span:
        if (raw := module.root.descendant_for_byte_range(offset, offset)) is not None:
            for outer in [*module.ancestors(raw), raw]:
                if outer.type == "call":
                    start, end = min(start, outer.start_byte), max(end, outer.end_byte)
    return Span(start, end)


def call_at(module: Module, span: Span) -> Call | None:
    raw = module.root.descendant_for_byte_range(*span)
    return Call(raw, module) if raw is not None and raw.type == "call" and not raw.has_error else None


def mentions(module: Module, word: str, within: Span | None = None) -> Iterator[Name | Attribute]:
    """Each use of the word as a variable or as an attribute."""
    for offset in module.word_offsets(word, within):
        if (raw := module.identifier_at(offset, len(word))) is None or (parent := raw.parent) is None:
            continue
        if parent.type == "attribute" and parent.end_byte == raw.end_byte:
            yield Attribute(parent, module)
        elif parent.type != "keyword_argument" or parent.start_byte != offset:
            yield Name(raw, module)


def calls_to(module: Module, word: str, within: Span | None = None) -> Iterator[Call]:
    for mention in mentions(module, word, within):
        if isinstance(call := mention.parent, Call) and call.callee == mention and not call.raw.has_error:
            yield call


def assignments_matching(module: Module, pattern: re.Pattern[str]) -> Iterator[Assignment]:
    """The assignments whose `=` ends a match of the pattern."""
    for match in pattern.finditer(module.text):
        sign = module.root.descendant_for_byte_range(match.end() - 1, match.end())
        if sign is not None and (parent := sign.parent) is not None and parent.type == "assignment":
            yield Assignment(parent, module)


def comments(module: Module, within: Span) -> list[Span]:
    found, offset = [], within.start
    while (offset := module.text.find("#", offset, within.end)) >= 0:
        raw = module.root.descendant_for_byte_range(offset, offset + 1)
        offset += 1
        if raw is not None and raw.type == "comment":
            # tree-sitter counts the CR of a CRLF into the comment.
            found.append(Span(raw.start_byte, raw.start_byte + len(module.source[span_of(raw)].rstrip("\r"))))
            offset = raw.end_byte
    return found


def is_inside_string(module: Module, offset: int) -> bool:
    raw = module.root.descendant_for_byte_range(offset, offset + 1)
    return raw is not None and any(
        outer.type == "string" and outer.start_byte < offset for outer in [*module.ancestors(raw), raw]
    )


def enclosing_function(node: Node) -> FunctionDef | None:
    for raw in reversed(node.module.ancestors(node.raw)):
        if raw.type in ("function_definition", "lambda"):
            return FunctionDef(raw, node.module)
    return None


def enclosing_class(node: Node) -> ClassDef | None:
    outer = (raw for raw in reversed(node.module.ancestors(node.raw)) if raw.type == "class_definition")
    return next((ClassDef(raw, node.module) for raw in outer), None)


def outermost_function(module: Module, span: Span) -> FunctionDef | None:
    """The top-level function or the method that holds the span."""
    raw = module.root.descendant_for_byte_range(*span)
    for outer in [*module.ancestors(raw), raw] if raw is not None else []:
        if outer.type == "function_definition":
            return FunctionDef(outer, module)
    return None


def expression_statement(module: Module, span: Span) -> Span | None:
    """The statement that holds the span, if it is a bare expression. A half-typed one counts, being blanked out."""
    if blanked := next((each for each in module.half_typed if each.contains(span) and each.end > each.start + 1), None):
        span = Span(blanked.start, blanked.start + 1)
    raw = module.root.descendant_for_byte_range(max(span.start - (span.start == span.end), 0), span.end)
    for outer in reversed([*module.ancestors(raw), raw] if raw is not None else []):
        if outer.type == "expression_statement":
            is_bare = not any(child.type.endswith("assignment") for child in outer.children)
            return (blanked or span_of(outer)) if is_bare and not outer.has_error else None
    return None


def guards(node: Node) -> Iterator[str]:
    """The `with` items and the `except` clauses that stand around the node, as text."""
    chain = [*node.module.ancestors(node.raw), node.raw]
    for outer, inner in pairwise(chain):
        if outer.type in ("with_statement", "try_statement") and inner.type == "block":
            for clause in outer.children:
                if guarded := clause if clause.type == "with_clause" else clause.child_by_field_name("value"):
                    yield node.module.source[span_of(guarded)]
