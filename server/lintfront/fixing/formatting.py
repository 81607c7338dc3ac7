"""Ruff's formatter, kept from parting a directive from the code that it protects."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from lintfront.errors import LintfrontError
from lintfront.fixing.structure.protection import LENGTH_RULES, Protection
from lintfront.semantics.source.directives import Directive, in_comment
from lintfront.semantics.source.lexing import comments
from lintfront.text import Edit, OffsetMap, Source, Span
from lintfront.tools.ruff import RuffCommand

_SKIP = "# fmt: skip"
_WRAPPED_IMPORT = re.compile(r"from[^\r\n#(]*\((?P<names>[^#]*?)(?P<comment>  #[^\r\n]*)(?:\s*\))?")


def formatted(
    source: Source,
    command: RuffCommand,
    span: Span | None = None,
    *,
    lint: Sequence[RuffCommand] = (),
    sought: Collection[str] = (),
) -> Source:
    """An import's comment goes to its first line. Any other statement at risk is kept from the formatter."""
    result = command.format(source, span)
    if result.text == source.text or not (old := Protection(source, sought)).directives:
        return result
    # For each comment, whether `# fmt: skip` will do. On a line of several statements it doesn't.
    pins: dict[Directive, bool] = {}
    while True:
        result = result.edited(_lifted_comments(old, Protection(result)))
        displaced = [each for each in old.displaced_in(Protection(result, sought)) if _matters(source, each, lint)]
        if not displaced:
            return result
        if not any(pins.get(each, True) for each in displaced):
            place = f"{source.path}:{source.row(displaced[0].span.start) + 1}"
            raise LintfrontError(f"{place} was not formatted: `{source[displaced[0].span]}` would no longer apply")
        pins |= {each: each not in pins for each in displaced}
        edits = list(dict.fromkeys(edit for each, by_skip in pins.items() for edit in _pin(old, each, by_skip=by_skip)))
        joint = f"# fmt: on{source.newline}# fmt: off{source.newline}"
        pinned, moved = source.edited(edits), OffsetMap(edits)
        result = command.format(pinned, span and Span(moved.start(span.start), moved.start(span.end + 1) - 1))
        result = result.with_text(result.text.replace(joint, "")) if joint not in source.text else result


def added_suppressions(old: Source, new: Source) -> Iterator[Directive]:
    """The directives of the new text that silence or skip something which no comment did before."""
    before, after = Protection(old), Protection(new)
    had = [(each, before.words_under(each)) for each in before.directives]
    for directive in after.directives:
        if directive.tool in ("fmt", "ruff", "lintfront") and directive.verb != "on":
            words = after.words_under(directive)
            same = (x for x in had if (x[0].tool, x[0].verb) == (directive.tool, directive.verb))
            covering = (
                x for x in same if all(map(x[0].covers, directive.names or ())) and (x[1] & words or x[1] == words)
            )
            if match := max(covering, key=lambda x: (x[1] == words, len(x[1] & words)), default=None):
                had.remove(match)
            else:
                yield directive


def _matters(source: Source, directive: Directive, lint: Sequence[RuffCommand]) -> bool:
    """Most bare `noqa` comments are there for their line's length. Our own are put back where they are needed."""
    if not directive.is_noqa or directive.names or not lint:
        return directive.tool not in ("lintfront", "fmt", "yapf", "autopep8")
    row = source.row(directive.span.start)
    silenced = (each for command in lint for each in command.adding("--ignore-noqa").check(source))
    return any(each.noqa_row == row and each.code not in (*LENGTH_RULES, "PGH004") for each in silenced)


def _lifted_comments(old: Protection, new: Protection) -> Iterator[Edit]:
    """The formatter leaves the comment of an import that it wraps at the end, where it applies to nothing."""
    one_liners = {
        frozenset(re.findall(r"\w+", old.code_in(statement)))
        for statement in filter(None, map(old.statement_of, old.directives))
        if old.is_import(statement) and old.source.row(statement.start) == old.source.row(statement.end)
    }
    for statement in dict.fromkeys(filter(None, map(new.statement_of, new.directives))) if one_liners else ():
        wrapped = _WRAPPED_IMPORT.fullmatch(new.source.text, *statement)
        if wrapped and wrapped["names"] and frozenset(re.findall(r"\w+", new.code_in(statement))) in one_liners:
            yield Edit.insert(wrapped.start("names"), wrapped["comment"])
            yield Edit(Span(*wrapped.span("comment")), "")


def _pin(file: Protection, directive: Directive, *, by_skip: bool) -> list[Edit]:
    source, statement = file.source, file.statement_of(directive)
    if statement and by_skip:
        last = [each for each in comments(source.code, statement.end) if each.end == statement.end]
        # The formatter would still respell the start of a comment, and `# type:` has to stay first.
        if last and not any(each.span.start == 0 for each in in_comment(source[last[0]])):
            return [Edit.insert(last[0].start, f"{_SKIP} ")]
        return [Edit.insert(statement.end, f"  {_SKIP}")]
    first, last_line = (source.line_at(each) for each in statement or directive.span)
    indent = source[first].removesuffix(source[first].lstrip())
    return [
        Edit.insert(first.start, f"{indent}# fmt: off{source.newline}"),
        Edit.insert(last_line.end, f"{source.newline}{indent}# fmt: on"),
    ]
