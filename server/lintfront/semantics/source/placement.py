"""Where an expression or a comment stands, which decides how it may be rewritten."""

from __future__ import annotations

from collections.abc import Iterator

from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Comment, Node, Raw, String, code_children
from lintfront.text import Span

_STRINGS = ("string", "concatenated_string")
_ANNOTATIONS_AND_PATTERNS = ("type", "case_pattern")


def strings_and_comments(module: Module, within: Span) -> Iterator[String | Comment]:
    """Those that overlap the span, in source order, without the strings inside an f-string's fields."""
    pending = [module.root]
    while pending:
        raw = pending.pop()
        if raw.type in _STRINGS:
            yield String(raw, module)
            pending += (
                child for child in reversed(raw.children) if child.type == "comment" and _overlaps(child, within)
            )
        elif raw.type == "comment":
            yield Comment(raw, module)
        else:
            pending += (child for child in reversed(raw.children) if _overlaps(child, within))


def is_plain_value(string: String) -> bool:
    """Not a docstring, an annotation or a pattern, which other tools read as they are written."""
    ancestors = string.module.ancestors(string.raw)
    return not is_statement(string) and not any(raw.type in _ANNOTATIONS_AND_PATTERNS for raw in ancestors)


def is_statement(string: String) -> bool:
    """As a docstring is."""
    ancestors = reversed(string.module.ancestors(string.raw))
    parent = next(raw for raw in ancestors if raw.type != "parenthesized_expression")
    return parent.type in ("expression_statement", "block", "module")


def is_delimited(node: Node) -> bool:
    """Is it all that a pair of parentheses holds, or a positional argument? Then it can run over several lines."""
    parent = node.module.ancestors(node.raw)[-1]
    if parent.type == "binary_operator" and code_children(parent)[0] == node.raw:
        parent = node.module.ancestors(parent)[-1]
    return parent.type in ("parenthesized_expression", "argument_list")


def opening_of(module: Module, closing_bracket: int) -> int:
    """The offset of the bracket that this one closes."""
    bracket = module.root.descendant_for_byte_range(closing_bracket, closing_bracket + 1)
    siblings = module.ancestors(bracket)[-1].children if bracket else []
    return next((raw.start_byte for raw in siblings if raw.type in ("(", "[", "{")), closing_bracket)


def _overlaps(raw: Raw, span: Span) -> bool:
    return raw.start_byte < span.end and span.start < raw.end_byte
