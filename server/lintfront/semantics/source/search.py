"""Finding nodes in a module without walking all of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lintfront.semantics.source import syntax
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Assignment, Attribute, Call, ClassDef, FunctionDef, Name, Node, Raw, view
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


def widened(module: Module, span: Span, node_type: str = "call") -> Span:
    """The span, widened to hold all of each node of this type that it starts or ends in."""
    around = [raw for offset in span for raw in module.nodes_around(offset, offset) if raw.type == node_type]
    edges = [*span, *(offset for raw in around for offset in raw.byte_range)]
    return Span(min(edges), max(edges))


def call_at(module: Module, span: Span) -> Call | None:
    raw = module.root.descendant_for_byte_range(*span)
    return Call(raw, module) if raw is not None and raw.type == "call" and not raw.has_error else None


def mentions(module: Module, word: str, within: Span | None = None) -> Iterator[Name | Attribute]:
    """Each use of the word as a variable or as an attribute."""
    return iter(module.search(_mentions, word, within))


def _mentions(module: Module, word: str, within: Span) -> Iterator[Name | Attribute]:
    for offset in module.find_word(word, within):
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


def setattr_calls(module: Module) -> list[list[Node]]:
    """The owner, the name and the value of each."""
    calls = calls_to(module, "setattr")
    return [[argument.value for argument in call.arguments] for call in calls if len(call.arguments) == 3]


def assigned_to(target: Node | None) -> Node | None:
    """The right side, if the node is the target of an assignment."""
    store = target and target.parent
    return store.value if isinstance(store, Assignment) and store.target == target else None


def assignments_matching(module: Module, pattern: re.Pattern[str]) -> Iterator[Assignment]:
    """The assignments whose `=` ends a match of the pattern."""
    return iter(module.search(_AssignmentsMatching(pattern), "="))


@dataclass(frozen=True)
class _AssignmentsMatching:
    pattern: re.Pattern[str]

    def __call__(self, module: Module, word: str, within: Span) -> Iterator[Assignment]:
        for match in self.pattern.finditer(module.text, *within):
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
            found.append(Span(raw.start_byte, raw.start_byte + len(module.source[syntax.span_of(raw)].rstrip("\r"))))
            offset = raw.end_byte
    return found


def strings_and_comments(module: Module, within: Span) -> Iterator[Node]:
    """Those that overlap the span, in source order, without the strings inside an f-string's fields."""
    pending = [module.root]
    while pending:
        raw = pending.pop()
        children = [child for child in raw.children if child.start_byte < within.end and within.start < child.end_byte]
        if raw.type in ("string", "concatenated_string", "comment"):
            yield view(raw, module)
            children = [child for child in children if child.type == "comment"]
        pending += reversed(children)


def opening_of(module: Module, closing_bracket: int) -> int:
    """The offset of the bracket that this one closes."""
    siblings = module.nodes_around(closing_bracket, closing_bracket + 1)[-2].children
    return next((raw.start_byte for raw in siblings if raw.type in ("(", "[", "{")), closing_bracket)


def is_inside_string(module: Module, offset: int) -> bool:
    return any(raw.type == "string" and raw.start_byte < offset for raw in module.nodes_around(offset, offset + 1))


def enclosing_call(node: Node) -> Call | None:
    return next((Call(raw, node.module) for raw in around(node, "call")), None)


def enclosing_function(node: Node) -> FunctionDef | None:
    return next((FunctionDef(raw, node.module) for raw in around(node, "function_definition", "lambda")), None)


def enclosing_class(node: Node) -> ClassDef | None:
    return next((ClassDef(raw, node.module) for raw in around(node, "class_definition")), None)


def around(node: Node, *types: str) -> list[Raw]:
    """Its ancestors of these types, the innermost first."""
    return [raw for raw in reversed(node.module.ancestors(node.raw)) if raw.type in types]


def values_named(module: Module, word: str) -> Iterator[Node]:
    """What is passed for a keyword of this name, or assigned to a variable of it."""
    for offset in module.word_offsets(word):
        raw = module.identifier_at(offset, len(word))
        holder = raw and raw.parent
        if holder and holder.type in ("keyword_argument", "assignment") and holder.start_byte == offset:
            yield view(holder.children[-1], module)
