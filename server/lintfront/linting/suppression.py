"""Comments that silence a finding: our own, ruff's for the equivalent rule, and pylint's `disable`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress as ignoring
from itertools import pairwise

from lintfront.findings import Applicability, Finding, Fix, Rule
from lintfront.linting.catalog import RULES
from lintfront.linting.ruff_names import RUFF_CODE_BY_NAME
from lintfront.semantics.source import search
from lintfront.semantics.source.limits import PastLimitError
from lintfront.semantics.source.parsing import Module
from lintfront.text import Edit, Source, Span

_OURS = re.compile(r"#\s*lintfront:\s*ignore(?:\[([^\]]*)\]|(?![\w\[-]))")
_NOQA = re.compile(r"(?i:#\s*noqa)(?::\s*([A-Z]+[0-9]+(?:[,\s]+[A-Z]+[0-9]+)*)|(?![\w:]))")
_FILE_NOQA = re.compile(r"#\s*(?:ruff|flake8):\s*noqa:\s*([A-Z]+[0-9]+(?:[,\s]+[A-Z]+[0-9]+)*)")
_RUFFS = re.compile(r"#\s*ruff\s*:\s*(ignore|file-ignore|disable|enable)\s*\[([^\]]*)\]")
_PYLINT = re.compile(r"#[^\r\n]*?\bpylint:\s*(disable|disable-next|enable)\s*=\s*([\w\-, ]+)")
_CODE_START = re.compile(r"[\r\n][ \t\f]*[^\s#]")
_STATEMENT_HOLDERS = ("module", "block", "decorated_definition", "ERROR")
_WORD = re.compile(r"[\w-]+")
_BY_NAME = {name: rule for rule in RULES for name in (rule.code, rule.name)}


def is_suppressed(module: Module, finding: Finding) -> bool:
    rule, lines = _BY_NAME[finding.code], _lines(module.source, finding)
    ruff_codes = {finding.ruff_code} if finding.ruff_code else set(rule.ruff_codes)
    for comment in _comments_on(module, lines):
        if any(names is None or {rule.code, rule.name} & names for names in _named(_OURS, comment)):
            return True
        # A bare `noqa` is about ruff's rules, so it counts only where ruff has one for this defect.
        if any(ruff_codes if names is None else {rule.code, *ruff_codes} & names for names in _named(_NOQA, comment)):
            return True
    if any(ruff_codes & set(_WORD.findall(m[1])) for _, m in _comments(module, "noqa", _FILE_NOQA)):
        return True
    return _is_disabled_for_ruff(module, lines, {rule.code, *ruff_codes}) or _is_disabled_for_pylint(
        module, lines, rule
    )


def suppress(source: Source, finding: Finding) -> Fix | None:
    """Insert or extend our comment; None for a finding that it can't silence."""
    if finding.code not in _BY_NAME or finding.extent is None:
        return None
    title = f"Ignore {finding.code} here"
    return Fix(title, Applicability.UNSAFE, lambda: _suppressing_edits(Module(source), finding))


def suppressed_at(source: Source, offset: int) -> tuple[Span, Rule] | None:
    """The rule that one of our comments names at this offset."""
    for comment in _OURS.finditer(source.text, *source.line_span(source.position(offset).row)):
        if not comment[1] or not comment.start() <= offset <= comment.end():
            continue
        # Before the brackets it is the first one, and at the closing bracket the last.
        words = _WORD.finditer(source.text, *comment.span(1))
        word = next((word for word in words if min(offset, comment.end(1)) <= word.end()), None)
        with ignoring(PastLimitError):
            if word and word[0] in _BY_NAME and not search.is_inside_string(Module(source), comment.start()):
                return Span(*word.span()), _BY_NAME[word[0]]
    return None


def _lines(source: Source, finding: Finding) -> Span:
    """Without searching for the line's end, since one line can have thousands of findings."""
    first, last = (source.position(offset).row for offset in finding.extent or finding.span)
    starts = source.line_starts
    return Span(starts[first], starts[last + 1] - 1 if last + 1 < len(starts) else len(source.text))


def _comments_on(module: Module, lines: Span) -> list[str]:
    if (_comments_on, lines) not in module.cache:
        module.cache[_comments_on, lines] = [module.source[span] for span in search.comments(module, lines)]
    found: list[str] = module.cache[_comments_on, lines]
    return found


def _named(directive: re.Pattern[str], comment: str) -> Iterator[set[str] | None]:
    """What each such directive in the comment names; None for one that names nothing and so means everything."""
    return (None if match[1] is None else set(_WORD.findall(match[1])) for match in directive.finditer(comment))


def _comments(module: Module, word: str, directive: re.Pattern[str]) -> list[tuple[Span, re.Match[str]]]:
    """`word` is in every such directive, and is many times quicker to search for."""
    if directive not in module.cache:
        source = module.source
        lines = map(source.line_span, dict.fromkeys(source.position(at).row for at in module.find_word(word)))
        likely = (line for line in lines if directive.search(module.text, *line))
        spans = (span for line in likely for span in search.comments(module, line))
        module.cache[directive] = [(span, m) for span in spans if (m := directive.search(source[span]))]
    found: list[tuple[Span, re.Match[str]]] = module.cache[directive]
    return found


def _is_disabled_for_ruff(module: Module, lines: Span, codes: set[str]) -> bool:
    source, is_disabled = module.source, False
    for comment, directive in _comments(module, "ruff", _RUFFS):
        if not any(RUFF_CODE_BY_NAME.get(word, word) in codes for word in _WORD.findall(directive[2])):
            continue
        row, column = source.position(comment.start)
        has_own_line = not source.line(row)[:column].strip()
        if directive[1] == "ignore":
            if (_next_logical_line(module, comment) if has_own_line else comment).touches(lines):
                return True
        elif has_own_line and directive[1] == "file-ignore":
            return True
        elif (
            has_own_line and _rest_of_block(source, row, is_header=False).touches(lines) and comment.start < lines.start
        ):
            is_disabled = directive[1] == "disable"
    return is_disabled


def _next_logical_line(module: Module, comment: Span) -> Span:
    """A whole simple statement, or the header of a compound one. Between brackets, only the next line of code."""
    source = module.source
    code = _CODE_START.search(source.text, comment.end)
    raw = code and module.root.descendant_for_byte_range(code.end() - 1, code.end())
    if not code or not raw:
        return comment
    chain = [*module.ancestors(raw), raw]
    statement = next(inner for outer, inner in reversed([*pairwise(chain)]) if outer.type in _STATEMENT_HOLDERS)
    if statement.start_byte < comment.start:
        return source.line_span(source.position(code.end()).row)
    colon = next((child for child in statement.children if child.type == ":"), statement)
    return Span(statement.start_byte, colon.end_byte)


def _is_disabled_for_pylint(module: Module, lines: Span, rule: Rule) -> bool:
    source, is_disabled = module.source, False
    for comment, directive in _comments(module, "pylint", _PYLINT):
        if not {*rule.pylint_names, "all"} & set(_WORD.findall(directive[2])) or comment.start > lines.end:
            continue
        row, column = source.position(comment.start)
        if directive[1] == "disable-next":
            reach = source.line_span(row + 1)
        else:
            # On a line of its own, or on a header, it holds for the rest of the block.
            code = source.line(row)[:column]
            is_statement = code.strip() and not code.rstrip().endswith(":")
            reach = comment if is_statement else _rest_of_block(source, row, is_header=bool(code.strip()))
        if reach.touches(lines):
            is_disabled = directive[1] != "enable"
    return is_disabled


def _rest_of_block(source: Source, row: int, *, is_header: bool) -> Span:
    line = source.line(row)
    depth = len(line) - len(line.lstrip()) + is_header
    start = source.line_span(row).end
    dedent = re.compile(rf"[\r\n][ \t]{{0,{depth - 1}}}[^\s#)\]}}]").search(source.text, start) if depth else None
    return Span(start, dedent.start() if dedent else len(source.text))


def _suppressing_edits(module: Module, finding: Finding) -> list[Edit]:
    source, lines = module.source, _lines(module.source, finding)
    for comment in search.comments(module, lines):
        if (ours := _OURS.search(source.text, *comment)) and ours[1] is not None:
            return [Edit.insert(ours.end(1), f", {finding.code}" if ours[1].strip() else finding.code)]
    for row in range(source.position(lines.start).row, source.position(lines.end).row + 1):
        line = source.line_span(row)
        if not source[line].endswith("\\") and not search.is_inside_string(module, line.end):
            end = line.start + len(source[line].rstrip())
            return [Edit(Span(end, line.end), f"  # lintfront: ignore[{finding.code}]")]
    return []
