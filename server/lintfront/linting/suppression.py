"""Comments that silence a finding: our own, ruff's for the equivalent rule, and pylint's `disable`."""

from __future__ import annotations

import re
from contextlib import suppress as ignoring
from itertools import pairwise

from lintfront.findings import Applicability, Finding, Fix, Rule
from lintfront.linting.catalog import RULES
from lintfront.linting.ruff_names import RUFF_CODE_BY_NAME
from lintfront.semantics.source import search
from lintfront.semantics.source.directives import Directive, Reach, in_comment
from lintfront.semantics.source.limits import PastLimitError
from lintfront.semantics.source.parsing import Module
from lintfront.text import Edit, Source, Span

_CODE_START = re.compile(r"[\r\n][ \t\f]*[^\s#]")
_STATEMENT_HOLDERS = ("module", "block", "decorated_definition", "ERROR")
_BY_NAME = {name: rule for rule in RULES for name in (rule.code, rule.name)}


def is_suppressed(module: Module, finding: Finding) -> bool:
    rule, lines = _BY_NAME[finding.code], module.source.whole_lines(finding.extent or finding.span)
    ruff_codes = {finding.ruff_code} if finding.ruff_code else set(rule.ruff_codes)
    for directive in module.cached(_directives_on, lines):
        if directive.tool == "lintfront" and directive.covers(rule.code, rule.name):
            return True
        # A bare `noqa` is about ruff's rules, so it counts only where ruff has one for this defect.
        is_noqa = directive.is_noqa and directive.reach is Reach.LINE
        if is_noqa and (ruff_codes or directive.names) and directive.covers(rule.code, *ruff_codes):
            return True
    codes = {rule.code, *ruff_codes}
    return _is_disabled_for_ruff(module, lines, codes) or _is_disabled_for_pylint(module, lines, rule)


def suppress(source: Source, finding: Finding) -> Fix | None:
    """Insert or extend our comment; None for a finding that it can't silence."""
    if finding.code not in _BY_NAME or finding.extent is None:
        return None
    title = f"Ignore {finding.code} here"
    return Fix(title, Applicability.UNSAFE, lambda: _suppressing_edits(Module(source), finding))


def suppressed_at(source: Source, offset: int) -> tuple[Span, Rule] | None:
    """The rule that one of our comments names at this offset."""
    line = source.line_at(offset)
    with ignoring(PastLimitError):
        for ours in _directives_on(Module(source), line) if "lintfront" in source[line] else ():
            if ours.tool == "lintfront" and ours.names and ours.span.start <= offset <= ours.span.end:
                # Before the brackets it is the first one, and at the closing bracket the last.
                span = next((span for span in ours.name_spans if offset <= span.end), ours.name_spans[-1])
                return (span, _BY_NAME[source[span]]) if source[span] in _BY_NAME else None
    return None


def _directives_on(module: Module, lines: Span) -> list[Directive]:
    return [each for span in search.comments(module, lines) for each in in_comment(module.text, span)]


def _directives_of(module: Module, tool: str, *words: str) -> list[Directive]:
    """Only the lines with the tool's name or one of the words are read, since this runs on each keystroke."""
    rows = sorted({module.source.row(at) for word in (tool, *words) for at in module.find_word(word)})
    return [each for row in rows for each in _directives_on(module, module.source.line_span(row)) if each.tool == tool]


def _is_disabled_for_ruff(module: Module, lines: Span, codes: set[str]) -> bool:
    source, ruffs = module.source, module.cached(_directives_of, "ruff", "flake8")
    for directive in ruffs:
        if not any(RUFF_CODE_BY_NAME.get(name, name) in codes for name in directive.names or ()):
            continue
        if directive.reach is Reach.FROM_HERE:
            reach = _range_opened_by(source, directive, ruffs)
        else:
            reach = _next_logical_line(module, directive.span) if directive.reach is Reach.NEXT else directive.span
        if directive.reach is Reach.FILE or (directive.reach is not Reach.UP_TO_HERE and reach.touches(lines)):
            return True
    return False


def _range_opened_by(source: Source, disable: Directive, ruffs: list[Directive]) -> Span:
    """An `enable` ends one range, and only one that has its indentation and exactly its list."""
    row, column = source.position(disable.span.start)
    block, depth = _rest_of_block(source, row, is_header=False), 1
    for each in ruffs:
        if block.contains(each.span) and each.names == disable.names and source.position(each.span.start)[1] == column:
            depth += (each.reach is Reach.FROM_HERE) - (each.reach is Reach.UP_TO_HERE)
            if not depth:
                return Span(block.start, each.span.start)
    return block


def _next_logical_line(module: Module, comment: Span) -> Span:
    """A whole simple statement, or the header of a compound one. Between brackets, only the next line of code."""
    source = module.source
    if not (code := _CODE_START.search(source.text, comment.end)):
        return comment
    chain = module.nodes_around(code.end() - 1, code.end())
    statement = next(inner for outer, inner in reversed([*pairwise(chain)]) if outer.type in _STATEMENT_HOLDERS)
    if statement.start_byte < comment.start:
        return source.line_at(code.end())
    colon = next((child for child in statement.children if child.type == ":"), statement)
    return Span(statement.start_byte, colon.end_byte)


def _is_disabled_for_pylint(module: Module, lines: Span, rule: Rule) -> bool:
    source, is_disabled = module.source, False
    for directive in module.cached(_directives_of, "pylint"):
        if not directive.names or not directive.covers(*rule.pylint_names, "all") or directive.span.start > lines.end:
            continue
        row = source.row(directive.span.start)
        if directive.reach is Reach.NEXT:
            reach = source.line_span(row + 1)
        else:
            # On a line of its own, or on a header, it holds for the rest of the block.
            code = source.text[source.line_starts[row] : search.comments(module, source.line_span(row))[0].start]
            is_statement = code.strip() and not code.rstrip().endswith(":")
            reach = directive.span if is_statement else _rest_of_block(source, row, is_header=bool(code.strip()))
        if reach.touches(lines):
            is_disabled = directive.verb.startswith("disable")
    return is_disabled


def _rest_of_block(source: Source, row: int, *, is_header: bool) -> Span:
    line = source.line(row)
    depth = len(line) - len(line.lstrip()) + is_header
    start = source.line_span(row).end
    dedent = re.compile(rf"[\r\n][ \t]{{0,{depth - 1}}}[^\s#)\]}}]").search(source.text, start) if depth else None
    return Span(start, dedent.start() if dedent else len(source.text))


def _suppressing_edits(module: Module, finding: Finding) -> list[Edit]:
    source, lines = module.source, module.source.whole_lines(finding.extent or finding.span)
    for ours in _directives_on(module, lines):
        if ours.tool == "lintfront" and ours.names is not None:
            return [Edit.insert(ours.span.end - 1, f", {finding.code}" if ours.names else finding.code)]
    for row in range(source.row(lines.start), source.row(lines.end) + 1):
        line = source.line_span(row)
        if not source[line].endswith("\\") and not search.is_inside_string(module, line.end):
            end = line.start + len(source[line].rstrip())
            return [Edit(Span(end, line.end), f"  # lintfront: ignore[{finding.code}]")]
    return []
