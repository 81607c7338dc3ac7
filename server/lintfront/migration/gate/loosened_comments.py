"""LF305 for comments that silence a whole file or a range. One for a single line is the way to accept a finding."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lintfront.findings import Finding
from lintfront.linting.linter import Linter
from lintfront.migration.gate.history import FileHistory, History, lint_commands
from lintfront.migration.gate.loosened_settings import OwnRules, failing
from lintfront.migration.gate.rules import IGNORED_AGAIN, Located, hiding
from lintfront.semantics.source.directives import Directive, Reach, blanked, directives
from lintfront.text import Source, changed_spans
from lintfront.tools.ruff import RuffCommand

_TOO_LONG = ("E501", "W505")


def hidden_by_comments(own_rules: OwnRules, history: History, files: Sequence[FileHistory]) -> Iterator[Located]:
    changed = (file for file in files if file.is_changed and not file.gained)
    for source, file in history.readable(changed).items():
        if not (linter := own_rules(file.path)) or not (_silencing(source) or _formatter_offs(source)):
            continue
        old = history.source(file)
        commands = lint_commands(history.today, file.path) if file.now.adopted else ()
        for directive, found in _newly_silenced(linter, commands, old, source).items():
            yield hiding(source, directive.span, [(source, each) for each in found], history.revision.name)
        if len(offs := _formatter_offs(source)) > len(_formatter_offs(old)):
            bare = blanked(source, offs)
            if any(command.format(bare).text != bare.text for command in file.now.plan.format):
                message = "With no `# fmt: on` after it, this new comment hides code that the formatter would change"
                yield source, IGNORED_AGAIN.finding(message, offs[-1].span)


def _newly_silenced(
    linter: Linter, commands: Sequence[RuffCommand], old: Source, new: Source
) -> dict[Directive, list[Finding]]:
    """New code under an old comment is none of them, so a comment must have come, gone or moved."""
    before, after = _silencing(old), _silencing(new)
    touched_before, touched = (
        [each for each in found if any(span.start < each.span.end and each.span.start < span.end for span in spans)]
        for found, spans in zip((before, after), changed_spans(old.text, new.text), strict=True)
    )
    if not (touched or touched_before):
        return {}
    hidden = _silenced(linter, commands, new)
    grown = Counter(each.code for each in hidden) - Counter(each.code for each in _silenced(linter, commands, old))
    ignored = {name for each in before if each.reach is Reach.FILE for name in each.names or ()}
    blamed = defaultdict(list)
    for finding in (each for each in hidden if each.code in grown and ignored.isdisjoint((each.code, each.name))):
        above = [each for each in after if each.reach is Reach.FILE or each.span.start <= finding.span.start] or after
        # The nearest of those that name the rule, and of those a new one.
        blamed[max(above[::-1], key=lambda x: (finding.code in (x.names or ()), x in touched))].append(finding)
    return blamed


def _silenced(linter: Linter, commands: Sequence[RuffCommand], source: Source) -> list[Finding]:
    def findings(text: Source) -> dict[object, Finding]:
        return failing([*linter.own_within_limits(text, None), *(each for run in commands for each in run.check(text))])

    if not (wide := _silencing(source)):
        return []
    shown = findings(source)
    revealed = (each for key, each in findings(blanked(source, wide)).items() if key not in shown)
    # An overwritten comment may be too long, where the directive was exempt.
    return [each for each in revealed if not (each.code in _TOO_LONG and any(x.span.touches(each.span) for x in wide))]


def _silencing(source: Source) -> list[Directive]:
    """A blanket `noqa` is left out: it makes the file pending, which is LF302's matter."""
    wide = (each for each in directives(source) if each.reach not in (Reach.LINE, Reach.NEXT))
    return [each for each in wide if each.tool in ("ruff", "isort", "pylint") and not each.silences_file]


def _formatter_offs(source: Source) -> list[Directive]:
    """Those that nothing ends. A pair, as around a table, is as local as a `noqa`."""
    offs: list[Directive] = []
    for each in directives(source) if "fmt" in source.text or "yapf" in source.text else ():
        if each.tool in ("fmt", "yapf") and each.reach in (Reach.FROM_HERE, Reach.UP_TO_HERE):
            offs = [*offs, each] if each.reach is Reach.FROM_HERE else offs[:-1]
    return offs
