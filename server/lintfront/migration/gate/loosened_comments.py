"""LF305 for comments that silence a whole file or a range. One for a single line is the way to accept a finding."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from lintfront.findings import Finding
from lintfront.linting.linter import Linter
from lintfront.migration.gate import formatting
from lintfront.migration.gate.history import FileHistory, History, lint_commands
from lintfront.migration.gate.loosened_settings import OwnRules, failing
from lintfront.migration.gate.rules import Located, hiding
from lintfront.semantics.source.directives import Directive, Reach, blanked, directives
from lintfront.text import Source, changed_spans

_Check = Callable[[Source], dict[object, Finding]]
_NAMES_A_TOOL = re.compile("#.*(?i:ruff|flake8|isort|pylint|fmt|yapf)")
_TOO_LONG = ("E501", "W505")


def hidden_by_comments(own_rules: OwnRules, history: History, files: Sequence[FileHistory]) -> Iterator[Located]:
    for source, file in history.readable(each for each in files if each.is_changed and not each.gained).items():
        if _NAMES_A_TOOL.search(source.text) and (linter := own_rules(file.path)) and _silencing(source):
            check = partial(_findings, linter, history, file)
            for directive, found in _newly_silenced(check, history.source(file), source).items():
                yield hiding(source, directive.span, [(source, each) for each in found], history.revision.name)


def _findings(linter: Linter, history: History, file: FileHistory, text: Source) -> dict[object, Finding]:
    commands = lint_commands(history.today, file.path) if file.now.adopted else ()
    found = [*linter.own_within_limits(text, None), *(each for run in commands for each in run.check(text))]
    return failing(filter(None, [*found, formatting.check(text, file.now.plan.format, history.today.root)]))


def _newly_silenced(check: _Check, old: Source, new: Source) -> dict[Directive, list[Finding]]:
    """New code under an old comment is none of them, so a comment must have come, gone or moved."""
    before, after = _silencing(old), _silencing(new)
    touched_before, touched = (
        [each for each in found if any(span.start < each.span.end and each.span.start < span.end for span in spans)]
        for found, spans in zip((before, after), changed_spans(old.text, new.text), strict=True)
    )
    if not (touched or touched_before):
        return {}
    hidden = _silenced(check, new)
    grown = Counter(each.code for each in hidden) - Counter(each.code for each in _silenced(check, old))
    ignored = {name for each in before if each.reach is Reach.FILE for name in each.names or ()}
    blamed = defaultdict(list)
    for finding in (each for each in hidden if each.code in grown and ignored.isdisjoint((each.code, each.name))):
        above = [each for each in after if each.reach is Reach.FILE or each.span.start <= finding.span.start] or after
        # The nearest of those that name the rule, and of those a new one.
        blamed[max(above[::-1], key=lambda x: (finding.code in (x.names or ()), x in touched))].append(finding)
    return blamed


def _silenced(check: _Check, source: Source) -> list[Finding]:
    if not (wide := _silencing(source)):
        return []
    shown = check(source)
    revealed = (each for key, each in check(blanked(source, wide)).items() if key not in shown)
    # An overwritten comment may be too long, where the directive was exempt.
    return [each for each in revealed if not (each.code in _TOO_LONG and any(x.span.touches(each.span) for x in wide))]


def _silencing(source: Source) -> list[Directive]:
    """A blanket `noqa` is left out: it makes the file pending, which is LF302's matter."""
    wide = [each for each in directives(source) if each.reach not in (Reach.LINE, Reach.NEXT)]
    # A `fmt: off` counts only if nothing ends it. A pair, as around a table, is as local as a `noqa`.
    offs: list[Directive] = []
    for each in (each for each in wide if each.tool in ("fmt", "yapf")):
        offs = [*offs, each] if each.reach is Reach.FROM_HERE else offs[:-1]
    return [x for x in wide if x in offs or (x.tool in ("ruff", "isort", "pylint") and not x.silences_file)]
