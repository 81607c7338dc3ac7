"""The one lexer for comments that a program reads: `# noqa`, `# isort: skip`, `# type: ignore`, `#SBATCH` and so on.

Ruff's are read exactly as ruff reads them, and a property test holds that. The others are read generously, since the
question about them is whether an edit may disturb them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from lintfront.semantics.source.lexing import comments
from lintfront.text import Edit, Source, Span


class Reach(Enum):
    """What a directive applies to."""

    LINE = auto()
    NEXT = auto()
    """The line or the statement after it."""
    FROM_HERE = auto()
    """Up to the directive that ends the range, or else the end of the block."""
    UP_TO_HERE = auto()
    """It ends a range."""
    FILE = auto()


@dataclass(frozen=True)
class Directive:
    tool: str
    """In lower case, as written before the colon: `ruff`, `isort`, `type`. A `noqa` is ruff's, whoever is named."""
    verb: str
    """Such as `noqa`, `skip` or `disable-next`. Empty where the tool's name says it all, as `nosec` does."""
    reach: Reach
    span: Span
    """From its `#` to the end of its list, without any reason that follows."""
    names: tuple[str, ...] | None = None
    """The rules that it lists. None if it has no list, and so means all."""
    name_spans: tuple[Span, ...] = ()

    @property
    def is_noqa(self) -> bool:
        return (self.tool, self.verb) == ("ruff", "noqa")

    @property
    def silences_file(self) -> bool:
        """Whether it turns off all of ruff's rules for the whole file."""
        return self.is_noqa and self.reach is Reach.FILE and self.names is None

    def covers(self, *names: str) -> bool:
        return self.names is None or any(name in self.names for name in names)


_SPACE = r"[^\S\r\n]*"
_NOQA = re.compile(rf"#{_SPACE}(?P<file>(?:ruff|flake8){_SPACE}:{_SPACE})?(?i:noqa)")
_NOQA_CODES = re.compile(rf"{_SPACE}:(?P<list>(?:[\s,]*+(?:[A-Z]++[0-9]++)++)*+)")
_CODE = re.compile(r"[A-Z]+[0-9]+")
_RUFF_NAME = r"[^\W\d_][\w:-]*"
_RUFFS = re.compile(
    rf"#\s*(?P<tool>ruff)\s*:\s*(?P<verb>ignore|file-ignore|disable|enable)\s*"
    rf"\[\s*(?P<list>{_RUFF_NAME}(?:\s*,\s*{_RUFF_NAME})*)\s*,?\s*\]"
)
_OTHERS = tuple(
    map(
        re.compile,
        (
            r"#\s*(?P<tool>lintfront):\s*(?P<verb>ignore)(?:\[(?P<list>[^\]]*)\]|(?![\w\[-]))",
            r"#[^#]*?\b(?P<tool>pylint)\s*:\s*(?P<verb>[\w-]+)(?:\s*=\s*(?P<list>[\w-]+(?:[, ]+[\w-]+)*))?",
            r"(?i)#\s*(?:ruff\s*:\s*)?(?P<tool>type|ty|pyright|pyrefly|pytype|mypy|zuban|isort|fmt|yapf|autopep8"
            r"|pragma|codespell|cspell|spellchecker|typos|doctest|cython|distutils|vim?|deepsource|sourcery|skipcq"
            r"|gitleaks|numpydoc|docsig)\s*:\s*(?P<verb>no[ ]?\w+|[\w-]*)(?:\[(?P<list>[^\]]*)\])?",
            r"(?i)#\s*(?P<tool>pragma)\s+(?P<verb>no ?\w+)",
            r"(?i)#\s*(?P<tool>nosec|nosemgrep|nosonar|noinspection|nocov|lgtm|codeql|pyre|(?:end)?region)\b"
            r"(?:-(?P<verb>[\w-]+))?",
            r"#\s*(?P<tool>%%|-\*-|SPDX(?=-)|///(?= \w|\s*$))",
        ),
    )
)
# A batch scheduler reads `#SBATCH --time=1`, `#PBS -l` or `#$ -cwd` only with no space after the `#`.
_SCHEDULER = re.compile(r"#(?P<verb>[A-Z]{2,}(?=[ \t]+-)|\$(?=[ \t]+-)|SBATCH\b|FLUX:|flux:)")
_CODING = re.compile(r"#.*?coding[:=][ \t]*[-\w.]+")
_NAME = re.compile(r"[\w:-]+")
_REACH_ON_OWN_LINE = {
    **dict.fromkeys(("off", "disable"), Reach.FROM_HERE),
    **dict.fromkeys(("on", "enable"), Reach.UP_TO_HERE),
    **dict.fromkeys(("file-ignore", "skip_file", "skip-file"), Reach.FILE),
}
_READS_LINE_ABOVE = ("noinspection", "pyre", "pyrefly", "nosemgrep", "codeql", "skipcq")


def directives(source: Source, within: Span | None = None) -> list[Directive]:
    """Those of the file, or those whose comment starts within the span. The same words in a string mean nothing."""
    start, end = within or (0, len(source.text))
    spans = (comment for comment in comments(source.code, end) if comment.start >= start)
    return [directive for comment in spans for directive in in_comment(source.text, comment)]


def file_directives(source: Source) -> list[Directive]:
    """Those that silence ruff's rules for the whole file. Quick where there are none."""
    last = max(source.text.rfind("ruff"), source.text.rfind("flake8"))
    found = directives(source, Span(0, last)) if last > 0 else []
    return [each for each in found if each.tool == "ruff" and each.reach is Reach.FILE]


def blanked(source: Source, found: Iterable[Directive]) -> Source:
    """With these overwritten, so that no offset moves."""
    spans = {each.span.start: each.span for each in found}.values()
    return source.edited(Edit(span, "# ".ljust(span.end - span.start, "x")) for span in spans)


def in_comment(text: str, comment: Span | None = None) -> list[Directive]:
    """The directives of the comment at this span of the text. Without a span, the text is a trailing comment."""
    start, end = comment or (0, len(text))
    line_start = start
    while line_start and text[line_start - 1] in " \t\f":
        line_start -= 1
    has_own_line = comment is not None and text[line_start - 1 : line_start] in ("", "\n", "\r")
    found = list(_noqas(text, Span(start, end), has_own_line=has_own_line))
    at = start
    while at >= 0:
        if ruffs := _RUFFS.match(text, at, end):
            directive = _directive(ruffs, has_own_line=has_own_line)
            is_placed = at == start and has_own_line and (directive.reach is not Reach.FILE or start == line_start)
            if is_placed or (directive.verb == "ignore" and not has_own_line):
                found.append(directive)
        others = (pattern.match(text, at, end) for pattern in _OTHERS)
        if other := next(filter(None, others), None):
            found.append(_directive(other, has_own_line=has_own_line))
        at = text.find("#", at + 1, end)
    return sorted([*found, *(_for_whole_file(text, Span(start, end)) if has_own_line else ())], key=lambda x: x.span)


def _noqas(text: str, comment: Span, *, has_own_line: bool) -> Iterator[Directive]:
    """Ruff reads only a comment's first `noqa` of each form, and drops one that is malformed."""
    firsts = {bool(found["file"]): found for found in reversed([*_NOQA.finditer(text, *comment)])}
    for is_for_file, found in firsts.items():
        listed = _NOQA_CODES.match(text, found.end(), comment.end)
        end = (listed or found).end()
        follower = text[end : min(end + 1, comment.end)]
        is_well_formed = (follower.isspace() or follower in ("#," if listed else "#")) and (
            not listed or listed["list"]
        )
        if is_well_formed and (has_own_line or not is_for_file):
            reach = Reach.FILE if is_for_file else Reach.LINE
            yield Directive("ruff", "noqa", reach, Span(found.start(), end), *_listed(listed, _CODE))


def _directive(found: re.Match[str], *, has_own_line: bool) -> Directive:
    tool, verb = found["tool"].lower(), (found.groupdict().get("verb") or "").lower()
    if verb.endswith(("-next", "-next-line")):
        reach = Reach.NEXT
    elif not has_own_line:
        reach = Reach.FILE if _REACH_ON_OWN_LINE.get(verb) is Reach.FILE else Reach.LINE
    elif tool in _READS_LINE_ABOVE or (tool, verb) == ("ruff", "ignore"):
        reach = Reach.NEXT
    else:
        reach = _REACH_ON_OWN_LINE.get(verb, Reach.LINE)
    return Directive(tool, verb, reach, Span(*found.span()), *_listed(found, _NAME))


def _listed(found: re.Match[str] | None, name: re.Pattern[str]) -> tuple[tuple[str, ...] | None, tuple[Span, ...]]:
    if not found or found.groupdict().get("list") is None:
        return None, ()
    words = list(name.finditer(found.string, *found.span("list")))
    return tuple(word[0] for word in words), tuple(Span(*word.span()) for word in words)


def _for_whole_file(text: str, comment: Span) -> Iterator[Directive]:
    """What the system, Python or a batch scheduler reads before the code runs."""
    if comment.start == 0 and text.startswith("#!"):
        yield Directive("shebang", "", Reach.FILE, comment)
    elif scheduler := _SCHEDULER.match(text, *comment):
        yield Directive("scheduler", scheduler["verb"], Reach.FILE, comment)
    elif _CODING.match(text, *comment) and text.count("\n", 0, comment.start) < 2:
        yield Directive("coding", "", Reach.FILE, comment)
