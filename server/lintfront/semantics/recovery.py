"""Finding half-typed statements, which would otherwise swallow the good code after them."""

from __future__ import annotations

from tree_sitter import Node

from lintfront.text import Span


def half_typed_statements(code: bytes, root: Node) -> list[Span]:
    return []


def blank(code: bytes, spans: list[Span]) -> bytes:
    return code
