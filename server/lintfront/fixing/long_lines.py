"""Breaking the long lines that the formatter can't: those with a long string literal, comment or docstring."""

from __future__ import annotations

import ast
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from lintfront.findings import Finding
from lintfront.semantics.source import search, surroundings
from lintfront.semantics.source.directives import Reach, directives, in_comment
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.python_parser import syntax_tree
from lintfront.semantics.source.strings import Field, Literal, literals
from lintfront.semantics.source.syntax import Comment, String
from lintfront.text import Edit, Source, Span, apply_edits

_TOO_LONG = ("E501", "W505")
_LIMIT = re.compile(r"> (\d+)")
_TAB_WIDTH = 4
_MOST_CHARACTERS_PER_COLUMN = 4
"""Combining marks take no room."""
_NARROWEST = 20
"""Columns. With less room than this, the pieces would read worse than the long line."""
_SHORTEST_CLAUSE = 0.4
"""Of the line. A shorter one isn't worth a line of its own."""

_COMMENT_MARKER = re.compile(r"(#+:?[ \t]*)((?:[-*+]|\d+[.)]) +)?")
_DOCSTRING_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) +|(?P<field>:[^:]+:|\*{0,2}\w+(?: \([^()]*\))?:) +")
_READS_DOCSTRINGS = re.compile(r"__doc__|\b(?:import|from) +ply\b")
_DRAWING = re.compile(r"\S {3,}\S| \| .* \| |[-=*#~_]{4,}|^>>> ")
_URL = re.compile(r"\S*://\S*")
# After a clause, after a word, or inside one. Chinese and Japanese put no space after their punctuation.
_CLAUSE_END = r"[.,;:!?] +|\\n|[，。；、]"
_STRING_BREAKS = tuple(
    re.compile(rf"(?:{place})(?! |\\n)") for place in (_CLAUSE_END, rf" |{_CLAUSE_END}", r"[,;]|(?=\{)")
)
_COMMENT_BREAKS = re.compile(r" +|[，。；、] *")


def split_long_lines(source: Source, findings: Iterable[Finding]) -> Source:
    """Break the lines that ruff found too long, where that changes no value and moves no pragma."""
    limits = {
        source.row(finding.span.start): int(stated[1])
        for finding in findings
        if finding.code in _TOO_LONG and (stated := _LIMIT.search(finding.message))
    }
    if not limits:
        return source
    module = Module(source)
    protected = list(_protected(source))
    edits: list[Edit] = []
    for row, limit in sorted(limits.items()):
        line = _LongLine(module, row, limit)
        if not any(region.touches(line.span) for region in protected):
            found = line.edits()
            # Two long lines of one string: the second waits for the next pass.
            if not any(new.span.touches(old.span) for new in found for old in edits):
                edits += found
    return source.edited(edits)


def _protected(source: Source) -> Iterator[Span]:
    """Where a formatter is switched off, a script's inline metadata, and the lines that a directive holds in place."""
    opened: dict[str, int] = {}
    for directive in directives(source):
        row, fence = source.row(directive.span.start), directive.tool
        if directive.reach is Reach.NEXT:
            yield source.line_span(row + 1)
        elif directive.tool == "coding":
            yield source.line_span(0)  # It counts only on the first two lines.
        elif fence in opened and (fence == "///" or directive.reach is Reach.UP_TO_HERE):
            yield Span(opened.pop(fence), directive.span.end)
        elif fence == "///" or (fence in ("fmt", "yapf") and directive.reach is Reach.FROM_HERE):
            opened.setdefault(fence, directive.span.start)
    yield from (Span(start, len(source.text)) for start in opened.values())


def _has_directive(comment: str) -> bool:
    return bool(in_comment(comment, Span(0, len(comment))))


class _LongLine:
    def __init__(self, module: Module, row: int, limit: int) -> None:
        self.module, self.row, self.limit = module, row, limit
        self.source = module.source
        self.span = self.source.line_span(row)

    def edits(self) -> list[Edit]:
        nodes = list(search.strings_and_comments(self.module, self.span))
        if comment := next((node for node in nodes if isinstance(node, Comment)), None):
            return [] if _has_directive(comment.text) else self._wrap_comment(comment)
        if len(nodes) == 1 and isinstance(nodes[0], String) and surroundings.is_statement(nodes[0]):
            return self._wrap_docstring(nodes[0])
        strings = [node for node in nodes if isinstance(node, String) and surroundings.is_plain_value(node)]
        candidates = [(string, each) for string in strings for each in literals(string) if each.span.touches(self.span)]
        if not candidates:
            return []
        string, literal = max(candidates, key=lambda pair: self._length_here(pair[1]))
        return (self._split_string if self.span.contains(literal.span) else self._continue_string)(string, literal)

    def _length_here(self, literal: Literal) -> int:
        return min(literal.span.end, self.span.end) - max(literal.span.start, self.span.start)

    def _continue_string(self, string: String, literal: Literal) -> list[Edit]:
        """In a literal of several lines, a backslash before a line end adds nothing to the value."""
        spans = _cut(self.source, literal, self.span, self.limit - 1, reserve=-1)
        edits = [Edit.insert(span.start, "\\" + self.source.newline) for span in spans[1:]]
        continued = apply_edits(string.text, (edit.shifted(-string.span.start) for edit in edits))
        return edits if is_same_value(string.text, continued) else []

    def _split_string(self, string: String, literal: Literal) -> list[Edit]:
        source, indent = self.source, indentation(self.source.line(self.row))
        starts_line = literal.span.start == self.span.start + len(indent)
        is_one_line = self.span.contains(string.span)
        in_place = starts_line and (surroundings.is_delimited(string) or not is_one_line)
        if not in_place and not is_one_line:
            # As in `key="a"` with more pieces below. Parentheses give each piece a line to itself.
            return self._parenthesize(string)
        inner = indent if in_place else indent + indent_step(indent)
        has_comma = source.text.startswith(",", literal.span.end)
        pieces = split_literal(source, literal, self.limit - width(inner), reserve=int(in_place and has_comma))
        if not pieces or (in_place and len(pieces) == 1):
            return []
        separator = source.newline + inner
        before, behind = Span(string.span.start, literal.span.start), Span(literal.span.end, string.span.end)
        if not is_same_value(string.text, source[before] + separator.join(pieces) + source[behind]):
            return []
        if in_place:
            return [Edit(literal.span, separator.join(pieces))]
        if len(pieces) == 1 and width(string.text) < self.limit // 2:
            return []  # The string isn't what makes the line long.
        lines = [part for each in literals(string) for part in (pieces if each == literal else [source[each.span]])]
        return [self._on_own_lines(string, lines)]

    def _parenthesize(self, string: String) -> list[Edit]:
        source, pieces = self.source, [literal.span for literal in literals(string)]
        if any("#" in source.text[one.end : other.start] for one, other in pairwise(pieces)):
            return []
        return [self._on_own_lines(string, [source[piece] for piece in pieces])]

    def _on_own_lines(self, string: String, pieces: Sequence[str]) -> Edit:
        source, (start, end) = self.source, string.span
        indent = indentation(source.line(source.row(start)))
        lines = "".join(source.newline + indent + indent_step(indent) + piece for piece in pieces)
        lines += source.newline + indent
        has_parentheses = source.text[start - 1] + source.text[end : end + 1] == "()"
        return Edit(string.span, lines if has_parentheses else f"({lines})")

    def _wrap_comment(self, comment: Comment) -> list[Edit]:
        """A comment after code moves above it."""
        source = self.source
        text = source[Span(comment.span.start, self.span.end)].rstrip()
        code = source[Span(self.span.start, comment.span.start)].rstrip()
        above = self._line_to_comment_on() if code else self.span
        if above is None:
            return []
        indent = indentation(source[above])
        lines = _comment_lines(text, self.limit - width(indent))
        if not lines or (not code and len(lines) == 1):
            return []
        replaced = self.span
        if not code and (joined := self._with_next_line(indent + lines[-1])):
            lines, replaced = [*lines[:-1], joined.lstrip()], Span(self.span.start, source.line_span(self.row + 1).end)
        wrapped = source.newline.join(indent + line for line in lines)
        if not code:
            return [Edit(replaced, wrapped)]
        removal = Edit(Span(self.span.start + len(code), self.span.end), "")
        return [Edit.insert(above.start, wrapped + source.newline), removal]

    def _wrap_docstring(self, string: String) -> list[Edit]:
        """Only a paragraph of prose, or an item of a list. Where code may read the docstring, its layout is data."""
        source, line = self.source, self.source[self.span]
        indent, base = indentation(line), indentation(source.line(source.row(string.span.start)))
        above = source.text[string.span.start : self.span.end].replace(source.newline, "\n")
        paragraph = re.split(r"\n\s*\n", above)[-1].splitlines()
        is_block = len(indent) > len(base) and not any(_DOCSTRING_ITEM.match(each.lstrip()) for each in paragraph)
        is_example = above.count("```") % 2 or ">>>" in "".join(paragraph)
        has_marks = "\\" in line or in_comment(line)  # Flake8 obeys a `noqa` inside a docstring.
        if is_block or is_example or has_marks or not _is_documentation(string):
            return []
        item = _DOCSTRING_ITEM.match(line.lstrip())
        hanging = "" if not item else indent_step(base) if item["field"] else " " * len(item[0])
        lines = _wrapped("", hanging, line.strip(), self.limit - width(indent))
        return [Edit(self.span, source.newline.join(indent + each for each in lines))] if len(lines) > 1 else []

    def _with_next_line(self, overflow: str) -> str | None:
        """The overflow and the next line as one, if that goes on with the sentence and has room."""
        following = self.source.line(self.row + 1)
        marker, _, words = following.partition("# ")
        is_prose = words[:1].islower() and not (
            _has_directive(following.lstrip()) or _DRAWING.search(words) or _is_code(words)
        )
        goes_on = marker == indentation(overflow) and (overflow[-1].isalnum() or overflow[-1] == ",")
        joined = f"{overflow} {words.rstrip()}"
        return joined if is_prose and goes_on and width(joined) <= self.limit else None

    def _line_to_comment_on(self) -> Span | None:
        """This line, or the one whose bracket it closes. None if no comment can stand above that."""
        source, row = self.source, self.row
        while True:
            line = source.line_span(row)
            first = line.start + len(indentation(source[line]))
            at_start = search.strings_and_comments(self.module, Span(line.start - 1, line.start))
            in_string = any(
                literal.span.start < line.start < literal.span.end
                for node in at_start
                if isinstance(node, String)
                for literal in literals(node)
            )
            if in_string or (row and source.line(row - 1).endswith("\\")):
                return None
            if source.text[first] not in ")]}":
                return line
            row, closing_row = source.row(search.opening_of(self.module, first)), row
            if row == closing_row:
                return None


def split_literal(source: Source, literal: Literal, room: int, reserve: int) -> list[str]:
    """Literals that add up to this one. Empty if it can't be made to fit."""
    room -= len(literal.prefix) + 2 * len(literal.quote)
    spans = _cut(source, literal, literal.content, room, reserve)
    return [_prefix(source, literal, span) + literal.quote + source[span] + literal.quote for span in spans]


def _cut(source: Source, literal: Literal, whole: Span, room: int, reserve: int) -> list[Span]:
    """The text in parts that fit, of which the last leaves `reserve` columns free. Empty if that can't be done."""
    if room < _NARROWEST:
        return []
    cuts = [whole.start]
    tiers = [list(_breaks(source, literal, whole, pattern)) for pattern in _STRING_BREAKS]
    reach = room * _MOST_CHARACTERS_PER_COLUMN
    while width(source.text[cuts[-1] : min(whole.end, cuts[-1] + reach)]) > room - reserve:
        start = cuts[-1]
        later = [tier[bisect_right(tier, start) : bisect_right(tier, start + reach) + 1] for tier in tiers]
        fitting = [[cut for cut in tier if width(source.text[start:cut]) <= room] for tier in later]
        fitting[0] = [cut for cut in fitting[0] if width(source.text[start:cut]) > room * _SHORTEST_CLAUSE]
        # A word that is too long, such as a URL, gets a line to itself, which ruff allows.
        cut = next((tier[-1] for tier in fitting if tier), None) or next(iter(later[1]), None)
        if cut is None:
            break
        cuts.append(cut)
    spans = [Span(*pair) for pair in pairwise([*cuts, whole.end])]
    return [] if any(width(source[span]) > room and len(source[span].split()) > 1 for span in spans) else spans


def _breaks(source: Source, literal: Literal, within: Span, pattern: re.Pattern[str]) -> Iterator[int]:
    """Offsets that come after some text, and are in no field, escape or URL."""
    start, end = max(within.start, literal.content.start), min(within.end, literal.content.end)
    whole = [part.span for part in literal.parts if isinstance(part, Field) or part.value != source[part.span]]
    whole += [Span(*url.span()) for url in _URL.finditer(source.text, start, end)]
    inside = {offset for span in whole for offset in range(span.start + 1, span.end)}
    first_word = end - len(source.text[start:end].lstrip())
    cuts = (match.end() for match in pattern.finditer(source.text, start, end))
    return (cut for cut in cuts if first_word < cut < end and cut not in inside)


def _prefix(source: Source, literal: Literal, piece: Span) -> str:
    """A piece without braces needs no `f`."""
    has_fields = any(isinstance(part, Field) for part in literal.parts)
    return re.sub("[fF]", "", literal.prefix) if has_fields and not re.search("[{}]", source[piece]) else literal.prefix


def is_same_value(old: str, new: str) -> bool:
    old_tree, new_tree = syntax_tree(f"({old})"), syntax_tree(f"({new})")
    return old_tree is not None and new_tree is not None and ast.dump(old_tree) == ast.dump(new_tree)


def _comment_lines(comment: str, room: int) -> Sequence[str]:
    """Empty for a comment that isn't prose and doesn't fit."""
    marker = _COMMENT_MARKER.match(comment)
    if width(comment) <= room or marker is None:
        return [comment]
    return _wrapped(marker[0], marker[1] + " " * len(marker[2] or ""), comment[marker.end() :], room)


def _is_documentation(string: String) -> bool:
    is_long_form = [(len(each.quote), each.prefix.lower().strip("ru")) for each in literals(string)] == [(3, "")]
    return is_long_form and not _READS_DOCSTRINGS.search(string.module.source.text)


def _wrapped(prefix: str, hanging: str, words: str, room: int) -> list[str]:
    """The first line starts with `prefix`, and the others with `hanging`. Empty if the words aren't prose."""
    if room - width(prefix) < _NARROWEST or _DRAWING.search(words) or _is_code(words):
        return []
    lines = []
    while width(prefix + words) > room:
        cuts = [gap.end() for gap in _COMMENT_BREAKS.finditer(words) if gap.end() < len(words)]
        cuts = [cut for cut in cuts if not any(each.span.start == 0 for each in in_comment(f"# {words[cut:]}"))]
        if not cuts:
            break
        cut = max((cut for cut in cuts if width(prefix + words[:cut].rstrip()) <= room), default=cuts[0])
        lines.append(prefix + words[:cut].rstrip())
        prefix, words = hanging, words[cut:]
    return [*lines, prefix + words]


def _is_code(text: str) -> bool:
    """Code that was commented out would no longer run if it were wrapped."""
    readings = (text, f"{text} pass", f"f({text})")
    return bool(re.search(r"[=(\[]|import ", text)) and any(syntax_tree(reading) for reading in readings)


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def indent_step(indent: str) -> str:
    return "\t" if "\t" in indent else "    "


def width(text: str) -> int:
    """In columns, as ruff counts them."""
    text = text.expandtabs(_TAB_WIDTH)
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    return 0 if unicodedata.combining(character) else 2 if unicodedata.east_asian_width(character) in "WF" else 1
