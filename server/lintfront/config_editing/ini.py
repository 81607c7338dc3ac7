"""Setting an INI file's options and removing its sections."""

from __future__ import annotations

import re

from lintfront.config_editing.layout import with_lines, without_lines
from lintfront.text import Edit, Source, Span

# The rest of a line and those that follow, up to the last that is neither blank nor a comment.
_LINES = r"[^\r\n]*+(?:(?:\s*+[#;][^\r\n]*+)*+\s*+{}[^\r\n]+)*+"
_OF_SECTION = _LINES.format(r"(?!(?<=[\r\n])\[)")
_INDENT = re.compile(r"[\r\n]([ \t]*)[^\s#;]")


def with_value(source: Source, section: str, name: str, value: str) -> Source:
    """The section may be new. Case doesn't count in the option's name, nor the choice of dashes or underscores."""
    span = _section(source, section)
    # A line that is indented more than the section's options goes on with the value above it.
    indent = first[1] if span and (first := _INDENT.search(source.text, *span)) else ""
    line = f"{indent}{name} = {value}".replace(" \n", "\n").replace("\n", f"\n{indent}    ")
    if span is None:
        return with_lines(source, len(source.text.rstrip()), ["", f"[{section}]", line][not source.text :])
    rest = _LINES.format(rf"(?<=[ \t]{{{len(indent) + 1}}})")
    option = re.compile(rf"(?i)(?<=[\r\n]){indent}{re.sub('[-_]', '[-_]', name)}\s*[=:]{rest}")
    if found := option.search(source.text, *span):
        return source.edited([Edit(Span(*found.span()), line.replace("\n", source.newline))])
    return with_lines(source, span.end, [line])


def without(source: Source, section: str) -> Source:
    return without_lines(source, span) if (span := _section(source, section)) else source


def _section(source: Source, name: str) -> Span | None:
    found = re.search(rf"(?<![^\r\n])\[{re.escape(name)}\]{_OF_SECTION}", source.text)
    return Span(*found.span()) if found else None
