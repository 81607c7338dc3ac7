"""Asking ruff again, under other options, whether it would still make a fix."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding
from lintfront.text import Source
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.declared_python import DeclaredPython, oldest_python
from lintfront.tools.ruff import SYNTAX_ERROR, RuffCommand
from lintfront.tools.ruff_arguments import Job

_OLDEST_FOR_RUFF = (3, 7)
_UPGRADES = re.compile(r"(?:UP|FURB|FA)\d")
_HOOK_OPTIONS = ("--fixable", "--extend-fixable", "--config")

Objection = Callable[[Source, Sequence[Finding]], dict[Finding, str]]
"""Given one command's fixable findings, it gives those to hold back, each with the reason."""


@dataclass(frozen=True)
class OlderPython:
    """The project supports an older Python than ruff writes for."""

    declared: DeclaredPython
    command: RuffCommand

    @classmethod
    def of(cls, command: RuffCommand, path: Path, configs: ConfigFiles, top: Path) -> OlderPython | None:
        declared = oldest_python(configs, path.parent, top)
        # Ruff shows its settings only for a file that exists.
        if declared and declared.version < _target(command, path if path.is_file() else declared.path, configs):
            arguments = replace(command.arguments, job=Job.LINT).without("--target-version")
            name = "py{}{}".format(*max(declared.version, _OLDEST_FOR_RUFF))
            return cls(declared, replace(command, arguments=arguments.adding("--target-version", name)))
        return None

    @property
    def _fact(self) -> str:
        return f"{self.declared.path.name} declares Python {self.declared}"

    def objections(self, source: Source, findings: Sequence[Finding]) -> dict[Finding, str]:
        offered = {_gist(finding) for finding in self.command.check(source) if finding.fixes}
        reason = f"{self._fact}, and ruff's `target-version` is newer"
        held = {finding: reason for finding in findings if _gist(finding) not in offered}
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


def commit_only(command: RuffCommand) -> Iterator[Objection]:
    """A hook can allow a fix that the config doesn't, so that an import isn't removed while it is being typed."""
    plain = replace(command, arguments=command.arguments.without(*_HOOK_OPTIONS))

    def objections(source: Source, findings: Sequence[Finding]) -> dict[Finding, str]:
        refused = {
            (each.code, each.span)
            for each in plain.check(source)
            if not each.fixes or each.fixes[0].applicability is not Applicability.SAFE
        }
        safe = (each for each in findings if each.fixes[0].applicability is Applicability.SAFE)
        return {
            each: "the project allows it only in its commit hook" for each in safe if (each.code, each.span) in refused
        }

    if plain != command:
        yield objections


def _gist(finding: Finding) -> object:
    """Not the edits themselves: how imports are sorted depends on the version, and any order suits every Python."""
    words = sorted(re.findall(r"\w+|\|", " ".join(edit.text for edit in finding.fixes[0].edits)))
    return finding.code, finding.span, finding.fixes[0].applicability, tuple(words)


@lru_cache(maxsize=256)
def _target(command: RuffCommand, path: Path, _valid_for: ConfigFiles) -> tuple[int, int]:
    return command.target_python(path)
