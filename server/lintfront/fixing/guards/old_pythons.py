"""Guards for a project that supports an older Python than ruff writes for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.text import Source, single_edit
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.declared_python import DeclaredPython
from lintfront.tools.ruff import SYNTAX_ERROR, RuffCommand
from lintfront.tools.ruff_arguments import Job

_OLDEST_FOR_RUFF = (3, 7)
_UPGRADES = re.compile(r"(?:UP|FURB|FA)\d")
_CONTEXT = 500
# Of all that ruff's fixes write or remove: the first Python that can do with it, what it is, and how it is spelled.
_WRITTEN = (
    ((3, 7), "`from __future__ import annotations`", r"__future__\s+import\b[\s\w,(]*?\bannotations\b"),
    ((3, 7), "this keyword of `subprocess`", r"\b(?:capture_output|text)\s*="),
    ((3, 7), "this name", r"\b(?:fromisoformat|isascii|nullcontext|dataclass)\b|\bre\.(?:Pattern|Match)\b"),
    ((3, 7), "this import from `typing`", r"from typing import\b[\s\w,(]*?\b(?:OrderedDict|ForwardRef)\b"),
    ((3, 6), "f-strings", r"(?i)\b(?:f|rf|fr)['\"]"),
    ((3, 6), "a comma after `*args` or `**kwargs`", r"[(,]\s*\*\*?\w+\s*,\s*\)"),
    ((3, 6), "annotated variables", r"(?m)^\s*\w+: \w.* = "),
    ((3, 5), "unpacking inside brackets", r"[\[{]\s*\*|\*\w+\s*[\]}]"),
    ((3, 3), "`yield from`", r"\byield from\b"),
    ((3, 0), "annotations", r"\) ->"),
)
_REMOVED = (
    ((3, 7), "`generator_stop` unasked", r"\bgenerator_stop\b"),
    ((3, 7), "what this test of its version asks for", r"\bversion_info\b"),
    ((3, 3), "`OSError` in place of its old names", r"\b(?:IO|Environment|Windows)Error\b|\w\.error\b"),
)


@dataclass(frozen=True)
class OlderPython:
    """The project supports an older Python than ruff writes for."""

    declared: DeclaredPython
    command: RuffCommand

    @classmethod
    def of(cls, command: RuffCommand, path: Path, configs: ConfigFiles, declared: DeclaredPython) -> OlderPython | None:
        # Ruff shows its settings only for a file that exists.
        if declared.version < _target(command, path if path.is_file() else declared.path, configs):
            arguments = replace(command.arguments, job=Job.LINT).without("--target-version")
            name = "py{}{}".format(*max(declared.version, _OLDEST_FOR_RUFF))
            return cls(declared, replace(command, arguments=arguments.adding("--target-version", name)))
        return None

    @property
    def _fact(self) -> str:
        return f"{self.declared.path.name} declares Python {self.declared}"

    def objections(self, source: Source, findings: Sequence[Finding]) -> dict[Finding, str]:
        offered = {_fix_identity(finding) for finding in self.command.check(source) if finding.fixes}
        reason = f"{self._fact}, and ruff's `target-version` is newer"
        held = {finding: reason for finding in findings if _fix_identity(finding) not in offered}
        if self.declared.version < (3, 0):
            reason = f"{self._fact}, where even the same syntax can mean something else"
            held |= {finding: reason for finding in findings if _UPGRADES.match(finding.code)}
        return held

    def require_same_syntax(self, old: Source, new: Source) -> None:
        """For the formatter's work, of which no part can be held back."""
        if (errors := self._syntax_errors(new)) and (added := errors - self._syntax_errors(old)):
            advice = f'Set `target-version = "{self.command.arguments.values("--target-version")[0]}"` for ruff'
            raise LintfrontError(f"{old.path} was not formatted: {self._fact}. {next(iter(added))}. {advice}.")

    def _syntax_errors(self, source: Source) -> Counter[str]:
        return Counter(finding.message for finding in self.command.check(source) if finding.code == SYNTAX_ERROR)


def _fix_identity(finding: Finding) -> object:
    """Not the edits themselves: how imports are sorted depends on the version, and any order suits every Python."""
    words = sorted(re.findall(r"\w+|\|", " ".join(edit.text for edit in finding.fixes[0].edits)))
    return finding.code, finding.span, finding.fixes[0].applicability, tuple(words)


@lru_cache(maxsize=256)
def _target(command: RuffCommand, path: Path, _valid_for: ConfigFiles) -> tuple[int, int]:
    return command.target_python(path)


def harms(proposal: Proposal) -> Iterator[Harm]:
    """Ruff writes for Python 3.7 at the oldest. Where a project supports an older one, a fix's own text is judged."""
    python, source = proposal.python, proposal.old.source
    if not python or python.version >= (3, 7) or source.path.suffix == ".pyi":
        return
    span, text = single_edit(source.text, proposal.new.source.text)
    before, after = source.text[max(0, span.start - _CONTEXT) : span.start], source.text[span.end : span.end + _CONTEXT]
    old, new = before + source[span] + after, before + text + after
    for features, fewer, more in ((_WRITTEN, old, new), (_REMOVED, new, old)):
        for version, feature, spelling in features:
            if python.version < version and len(re.findall(spelling, more)) > len(re.findall(spelling, fewer)):
                yield Harm(f"{python.path.name} declares Python {python}, which lacks {feature}")
