"""Which code each directive in a file protects, such as the line of a `# type: ignore`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache

from lintfront.grouping import grouped
from lintfront.semantics.source.directives import Directive, Reach, directives
from lintfront.semantics.source.lexing import STRING, comments
from lintfront.text import Source, Span

_TOKEN = re.compile(
    # The look-ahead only saves time.
    rf"(?![\w .,=])(?:{STRING}|#[^\r\n]*|\\\r?\n|(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<end>[\r\n]|\Z))",
    re.DOTALL,
)
_CODE = re.compile(r"[ \t\f]*(?=[^\s#])")
_IMPORT = re.compile(r"(?:lazy\s+)?(?:import|from)\b")
_WORD = re.compile(r"\w+")
# Breaking a line cures these, so a comment that silences nothing else has done its job.
LENGTH_RULES = frozenset({"E501", "W505", "B950", "C0301", "line-too-long"})


class Protection:
    def __init__(self, source: Source, sought: Collection[str] = ()) -> None:
        """`sought` are comments that the project's own hooks search for."""
        self.source = source
        self.directives = directives(source)
        for comment in comments(source.code, len(source.text)) if sought else ():
            found = (each for each in sought if each in source[comment])
            self.directives += (Directive("hook", each, Reach.LINE, comment) for each in found)

    @cached_property
    def statements(self) -> list[Span]:
        """Each simple statement or block header, from its first character to the end of its last line."""
        found, start, depth = [], 0, 0
        for token in _TOKEN.finditer(code := self.source.code):
            depth += (token.lastgroup == "open") - (token.lastgroup == "close")
            if token.lastgroup == "end" and depth <= 0:
                if indent := _CODE.match(code, start, token.start()):
                    found.append(Span(indent.end(), token.start()))
                start = token.end()
        return found

    def statement_of(self, directive: Directive) -> Span | None:
        """The one that it stands in, or that it applies to from the line above."""
        place = bisect_right(self.statements, directive.span.start, key=lambda each: each.end)
        statement = self.statements[place] if place < len(self.statements) else None
        return (
            statement if statement and (directive.reach is Reach.NEXT or statement.contains(directive.span)) else None
        )

    def is_import(self, statement: Span) -> bool:
        return bool(_IMPORT.match(self.source.code, statement.start))

    def code_under(self, directive: Directive) -> list[Span]:
        """Of a range of lines only the imports, since nothing else is moved."""
        if directive.reach is Reach.FROM_HERE:
            return list(filter(self.is_import, self._range(directive)))
        if not (statement := self.statement_of(directive)):
            return []
        line = self.source.line_at(max(statement.start, directive.span.start))
        is_coverage = directive.verb.replace(" ", "") in ("nocover", "nobranch")
        is_for_all = is_coverage or directive.tool in ("fmt", "lintfront")
        is_above = directive.reach is Reach.NEXT and directive.tool in ("ruff", "noinspection")
        # An import is reported at its first line.
        starts_import = self.is_import(statement) and line.start <= statement.start
        return [statement if is_for_all or is_above or starts_import else line]

    def words_under(self, directive: Directive) -> set[str]:
        texts = [self.code_in(span) for span in self.code_under(directive)]
        if directive.is_noqa and set(directive.names or "?") <= {"F401", *LENGTH_RULES}:
            texts = [re.split(r"\bimport\b", text)[-1] for text in texts]  # It works beside the name, too.
        return {word for text in texts for word in _WORD.findall(text.lower())}

    def code_in(self, span: Span) -> str:
        return _TOKEN.sub(lambda token: "" if token[0].startswith("#") else token[0], self.source.code[slice(*span)])

    def displaced_in(self, new: Protection) -> Iterator[Directive]:
        """Those that no longer protect all that is left of their code, or that their tool would no longer find."""
        twins = grouped((_meaning(each), each) for each in new.directives)
        words_under = lru_cache(maxsize=None)(new.words_under)
        for directive in self.directives:
            others = twins.get(_meaning(directive), [])
            if directive.tool == "scheduler":
                others = [each for each in others if new.source[each.span] == self.source[directive.span]]
            if directive.tool in ("scheduler", "hook") and not others:
                yield directive
            elif not set(directive.names or "?") <= LENGTH_RULES and (words := self.words_under(directive)):
                lost = min((words - words_under(each) for each in others), key=len, default=words)
                if any(new.word_counts[word] >= self.word_counts[word] for word in lost):
                    yield directive

    @cached_property
    def word_counts(self) -> Counter[str]:
        return Counter(_WORD.findall(self.code_in(Span(0, len(self.source.text))).lower()))

    def _range(self, opening: Directive) -> Iterator[Span]:
        closings = (x.span.start for x in self.directives if (x.tool, x.reach) == (opening.tool, Reach.UP_TO_HERE))
        end = min((each for each in closings if each > opening.span.start), default=len(self.source.text))
        indent = self.source.position(opening.span.start).column
        for statement in (each for each in self.statements if opening.span.start < each.start < end):
            if self.source.position(statement.start).column < indent:
                return
            yield statement


def _meaning(directive: Directive) -> object:
    """Ruff tidies the lists of its own comments."""
    return directive.tool, directive.verb, None if directive.tool == "ruff" else directive.names
