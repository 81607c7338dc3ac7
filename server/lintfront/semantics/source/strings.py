"""String literals: their value, and where in the source each part of it is written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Node, Raw, String, code_children, span_of, view
from lintfront.text import Span

_BYTE_ESCAPE = r"""\\(?:\r\n?|[\n\\'"abfnrtv]|[0-7]{1,3}|x[0-9a-fA-F]{2})"""
_UNICODE_ESCAPE = r"\\(?:u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|U0010[0-9a-fA-F]{4}|N\{[^}]+\})"


@dataclass(frozen=True)
class Chunk:
    """Characters that are written as they are, or one escape."""

    value: str
    span: Span


@dataclass(frozen=True)
class Field:
    """`{value!conversion:spec}` in an f-string."""

    value: Node
    span: Span
    conversion: str
    spec: str
    echo: str
    """The text that `{value=}` puts before the value."""


@dataclass(frozen=True)
class Literal:
    """One pair of quotes."""

    span: Span
    prefix: str
    quote: str
    parts: tuple[Chunk | Field, ...]

    @property
    def content(self) -> Span:
        return Span(self.span.start + len(self.prefix) + len(self.quote), self.span.end - len(self.quote))

    def has_prefix(self, letter: str) -> bool:
        return letter in self.prefix.lower()


def literals(string: String) -> tuple[Literal, ...]:
    return string.module.cached(_literals, string.raw)


def constant_text(node: Node | None) -> str | None:
    """The value of a string literal that has no fields."""
    if not isinstance(node, String):
        return None
    parts = [part for literal in literals(node) for part in literal.parts]
    chunks = [part.value for part in parts if isinstance(part, Chunk)]
    return "".join(chunks) if len(chunks) == len(parts) else None


def _literals(module: Module, raw: Raw) -> tuple[Literal, ...]:
    pieces = code_children(raw) if raw.type == "concatenated_string" else [raw]
    return tuple(_literal(piece, module) for piece in pieces)


def _literal(raw: Raw, module: Module) -> Literal:
    opening = module.source[span_of(raw.children[0])] if raw.children else ""
    prefix = opening.rstrip("'\"`")
    quote = opening[len(prefix) :]
    special = _special_sequences(prefix.lower())
    parts: list[Chunk | Field] = []
    done = raw.start_byte + len(opening)
    for child in raw.children:
        if child.type == "interpolation":
            parts += [*_chunks(module.text, Span(done, child.start_byte), special), _field(child, module)]
            done = child.end_byte
    parts += _chunks(module.text, Span(done, raw.end_byte - len(quote)), special)
    return Literal(span_of(raw), prefix, quote, tuple(parts))


def _special_sequences(prefix: str) -> re.Pattern[str]:
    patterns = [r"\r\n?"]
    if "r" not in prefix:
        patterns += [_BYTE_ESCAPE] if "b" in prefix else [_BYTE_ESCAPE, _UNICODE_ESCAPE]
    if "f" in prefix or "t" in prefix:
        patterns += [r"\{\{", r"\}\}"]
    return re.compile("|".join(patterns))


def _chunks(text: str, within: Span, special: re.Pattern[str]) -> Iterator[Chunk]:
    done = within.start
    for match in special.finditer(text, *within):
        if done < match.start():
            yield Chunk(text[done : match.start()], Span(done, match.start()))
        yield Chunk(_unescape(match[0]), Span(*match.span()))
        done = match.end()
    if done < within.end:
        yield Chunk(text[done : within.end], Span(done, within.end))


def _unescape(written: str) -> str:
    if written[0] != "\\":
        return "\n" if written[0] == "\r" else written[0]
    return "" if written[1] == "\r" else written.encode().decode("unicode_escape", "replace")


def _field(raw: Raw, module: Module) -> Field:
    text, children = module.text, {child.type: child for child in raw.children}
    expression = raw.child_by_field_name("expression") or raw
    conversion, spec = children.get("type_conversion"), children.get("format_specifier")
    spec_text = text[spec.start_byte + 1 : raw.end_byte - 1] if spec else ""
    if expression.type == "named_expression":
        # Python reads `{x:=5}` as `x` with the spec `=5`.
        expression = expression.children[0]
        spec_text = text[expression.end_byte : raw.end_byte - 1].partition(":")[2]
    options = conversion or spec
    echo = text[raw.start_byte + 1 : options.start_byte if options else raw.end_byte - 1] if "=" in children else ""
    letter = text[conversion.end_byte - 1] if conversion else "r" if echo and not spec else ""
    return Field(view(expression, module), span_of(raw), letter, spec_text, echo)
