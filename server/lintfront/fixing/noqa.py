"""Ruff's `noqa` comments. Its command line offers no edits for them on stdin, so they are made here."""

from __future__ import annotations

import re

from lintfront.findings import Applicability, Finding, Fix
from lintfront.text import Edit, Source, Span

_CODE = re.compile(r"[A-Z]+[0-9]+")
_DIRECTIVE = re.compile(rf"(?i:#\s*(?:(?:ruff|flake8)\s*:\s*)?noqa)\s*:\s*({_CODE.pattern}(?:[\s,]+{_CODE.pattern})*)")


def noqa(source: Source, finding: Finding) -> Fix | None:
    """Add the code of one of ruff's findings to its line's `noqa`. None where that can't silence it.

    A rule that has only a name gets ruff's newer comment.
    """
    if finding.noqa_row is None:
        return None
    line = source.line_span(finding.noqa_row)
    text = source[line]
    if text.endswith("\\") or (line.start == 0 and text.startswith("#!")):
        return None
    directives = [found for found in _DIRECTIVE.finditer(text) if not _is_in_string(text, found.start())]
    has_code = _CODE.fullmatch(finding.code)
    if directives and has_code:
        edit = Edit.insert(line.start + directives[0].end(), f", {finding.code}")
    else:
        code = text.rstrip()
        comment = f"# noqa: {finding.code}" if has_code else f"# ruff: ignore[{finding.code}]"
        edit = Edit(Span(line.start + len(code), line.end), f"{'  ' if code else ''}{comment}")
    return Fix.of(f"Disable {finding.code} for this line", Applicability.SAFE, [edit])


def noqa_code_at(source: Source, offset: int) -> Span | None:
    line = source.line_span(source.position(offset).row)
    for directive in _DIRECTIVE.finditer(source.text, line.start, line.end):
        for code in _CODE.finditer(source.text, *directive.span(1)):
            if code.start() <= offset <= code.end():
                return Span(*code.span())
    return None


def _is_in_string(line: str, column: int) -> bool:
    tokens = re.finditer(r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", line)
    return any(token.start() < column < token.end() and token[0][0] != "#" for token in tokens)
