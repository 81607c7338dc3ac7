"""Where an expression stands: the statements, tests and brackets around it."""

from __future__ import annotations

from collections.abc import Iterator

from lintfront.semantics.source import search
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Call, Node, Raw, String, code_children, view
from lintfront.text import Span


def context_managers(node: Node) -> Iterator[Node]:
    """Those of each `with` whose body holds the node."""
    for statement in _bodies_around(node, "with_statement"):
        for clause in (child for child in statement.children if child.type == "with_clause"):
            for raw in (code_children(item)[0] for item in code_children(clause)):
                yield view(code_children(raw)[0] if raw.type == "as_pattern" else raw, node.module)


def errors_caught_around(node: Node) -> Iterator[Node]:
    """Every part of the `except` clauses, and of the `with` items such as `suppress(KeyError)`, that guard the node."""
    clauses = (clause for statement in _bodies_around(node, "try_statement") for clause in statement.children)
    caught = (view(raw, node.module) for clause in clauses if (raw := clause.child_by_field_name("value")))
    return (part for guard in (*caught, *context_managers(node)) for part in guard.walk())


def is_type_tested(name: Node, scope: Span) -> bool:
    """Whether `isinstance` or `type` asks for the variable's type in this scope, or a `match` around this use does."""
    tests = (call for word in ("isinstance", "type") for call in search.calls_to(name.module, word, scope))
    tested = [call.arguments[0].value for call in tests if call.arguments]
    for statement in _bodies_around(name, "match_statement"):
        tested += view(code_children(statement)[0], name.module).walk()
    return any(node.text == name.text for node in tested)


def condition(node: Node) -> Node | None:
    """That of the `if` or `elif` whose own block holds the node's statement."""
    holder = next((outer for outer, inner in reversed([*node.nesting()]) if inner.type == "block"), None)
    raw = holder.child_by_field_name("condition") if holder and holder.type in ("if_statement", "elif_clause") else None
    return view(raw, node.module) if raw else None


def compared_texts(node: Node) -> Iterator[tuple[str, bool]]:
    """For each `if x == "text"` around the node: that text, and whether the node runs if they are equal."""
    for outer, inner in node.nesting():
        test = outer.child_by_field_name("condition") if outer.type in ("if_statement", "elif_clause") else None
        match test.children if test and test != inner else ():
            case [_, sign, right] if sign.type in ("==", "!=") and (text := constant_text(view(right, node.module))):
                yield text, (inner.type == "block") == (sign.type == "==")


def is_called(node: Node) -> bool:
    return isinstance(call := node.parent, Call) and call.callee == node


def neighbours(node: Node) -> Iterator[Node]:
    """Everything in the statements right before and after the node's own, and in the condition that leads to it."""
    statements = [inner for outer, inner in node.nesting() if outer.type == "block"]
    beside = (statements[-1].prev_named_sibling, statements[-1].next_named_sibling) if statements else ()
    for neighbour in filter(None, [*(view(raw, node.module) for raw in beside if raw), condition(node)]):
        yield from neighbour.walk()


def is_plain_value(string: String) -> bool:
    """Not a docstring, an annotation or a pattern, which other tools read as they are written."""
    return not is_statement(string) and not search.around(string, "type", "case_pattern")


def is_statement(string: String) -> bool:
    """As a docstring is."""
    return (string.parent or string).raw.type in ("expression_statement", "block", "module")


def is_delimited(node: Node) -> bool:
    """Is it all that a pair of parentheses holds, or a positional argument? Then it can run over several lines."""
    parent = node.module.ancestors(node.raw)[-1]
    if parent.type == "binary_operator" and code_children(parent)[0] == node.raw:
        parent = node.module.ancestors(parent)[-1]
    return parent.type in ("parenthesized_expression", "argument_list")


def _bodies_around(node: Node, statement_type: str) -> Iterator[Raw]:
    return (outer for outer, inner in node.nesting() if outer.type == statement_type and inner.type == "block")
