"""Comments that other tools of the project read, which have to go on meaning what they did."""

from __future__ import annotations

import io
import re
import tokenize
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from tokenize import TokenInfo

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.hooks import all_hooks
from lintfront.migration.old_tools.uses import hook_config, scripts
from lintfront.semantics.source.directives import in_comment
from lintfront.text import Edit, Source

_QUOTED_COMMENT = re.compile(r"""["'](# ?[A-Za-z][\w :-]{3,}?)["']""")
_TYPE_CHECKERS = {"mypy": ("type: ignore",), "pyright": ("type: ignore", "pyright: ignore")}
_WORD = re.compile(r"\w+")
_SKIP = "# fmt: skip"


def sought_comments(codebase: Codebase) -> set[str]:
    """Those of a type checker that the project runs, and those that stand as a string in a local hook or its script."""
    config = hook_config(codebase, codebase.decider.files)
    texts = []
    for hook in all_hooks(config) if config else ():
        if hook.is_local:
            texts.append(entry := str(hook.get("entry")))
            named = codebase.all_files.intersection(hook.source.path.parent / word for word in entry.split())
            with suppress(LintfrontError):
                texts += [codebase.read(script).text for script in named]
    sought = {comment for text in texts for comment in _QUOTED_COMMENT.findall(text) if not in_comment(comment)}
    runners = [source.text for source in (config, *scripts(codebase, codebase.decider.files)) if source]
    return sought.union(*(comments for name, comments in _TYPE_CHECKERS.items() if any(name in x for x in runners)))


def pinned(source: Source, plan: RuffPlan, sought: Collection[str]) -> Source:
    """With `# fmt: skip` on each statement in which the formatter would respell such a comment, or move its code."""
    if not plan.format or not any(each in source.text for each in sought):
        return source
    formatted = plan.format[-1].format(source)
    displaced = {row for each in sought for row in _displaced_rows(source, formatted, each)}
    edits = []
    for statement in _logical_lines(source):
        comments = [token for token in statement if token.type == tokenize.COMMENT]
        if any(x.start[0] - 1 in displaced for x in comments) and not any("fmt:" in x.string for x in comments):
            last = statement[-1]
            # The formatter would still respell the start of a comment, and `# type:` has to stay first.
            if last.type == tokenize.COMMENT and not any(each.span.start == 0 for each in in_comment(last.string)):
                edits.append(Edit.insert(source.offset(last.start[0] - 1, last.start[1]), f"{_SKIP} "))
            else:
                edits.append(Edit.insert(source.offset(last.end[0] - 1, last.end[1]), f"  {_SKIP}"))
    return source.edited(edits)


def silenced_in_strings(source: Source, findings: Sequence[Finding]) -> Iterator[Finding]:
    """Flake8 takes a `# noqa` inside a string of several lines. Ruff wants it after the string."""
    if not any(each.noqa_row not in (None, source.position(each.span.start).row) for each in findings):
        return
    strings = {
        x.end[0] - 1: x.string
        for line in _logical_lines(source)
        for x in line
        if x.type == tokenize.STRING and x.start[0] < x.end[0]
    }
    for finding in findings:
        lines = strings.get(finding.noqa_row or 0, "").splitlines()
        found = (each for line in lines for each in in_comment(line.rstrip("'\"")) if each.is_noqa)
        if any(finding.code.startswith(each.names or "") for each in found):
            yield finding


def _displaced_rows(old: Source, new: Source, comment: str) -> Iterator[int]:
    """Those whose code is no longer all beside the comment. The formatter keeps comments in order."""
    before, after = (
        [each.position(found.start()) for found in re.finditer(re.escape(comment), each.text)] for each in (old, new)
    )
    if len(before) != len(after):
        yield from (row for row, _ in before if old.line(row).strip() not in new.text)
        return
    for (row, _), (new_row, _) in zip(before, after, strict=True):
        code, beside = (Counter(_WORD.findall(line.partition("#")[0])) for line in (old.line(row), new.line(new_row)))
        if code - beside:
            yield row


def _logical_lines(source: Source) -> Iterator[list[TokenInfo]]:
    """The tokens of each simple statement or block header, with the comments in and after it."""
    line: list[TokenInfo] = []
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(source.code, newline=None).readline):
            if token.type == tokenize.NEWLINE and line:
                yield line
                line = []
            elif token.string.strip() and (line or token.type != tokenize.COMMENT):
                line.append(token)
