"""The statements and tests that stand around an expression."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from lintfront.semantics.syntax import Call, Name, Node, Raw, code_children, view


def context_managers(node: Node) -> Iterator[Node]:
    """Those of each `with` whose body holds the node."""
    for statement in _bodies_around(node, "with_statement"):
        for clause in (child for child in statement.children if child.type == "with_clause"):
            for item in code_children(clause):
                yield _without_target(code_children(item)[0], node)


def is_type_test(mention: Node) -> bool:
    """Whether `isinstance`, `type` or `match` asks for its type."""
    parent = mention.parent
    if isinstance(parent, Call) and isinstance(parent.callee, Name):
        return parent.callee.text in ("isinstance", "type") and parent.callee != mention
    return parent is not None and parent.raw.type == "match_statement"


def _bodies_around(node: Node, statement_type: str) -> Iterator[Raw]:
    chain = pairwise([*node.module.ancestors(node.raw), node.raw])
    return (outer for outer, inner in chain if outer.type == statement_type and inner.type == "block")


def _without_target(raw: Raw, place: Node) -> Node:
    return view(code_children(raw)[0] if raw.type == "as_pattern" else raw, place.module)
