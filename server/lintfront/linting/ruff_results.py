"""What ruff last said about each file, so that checking an importer again doesn't run ruff again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding
from lintfront.grouping import grouped
from lintfront.linting.results import Checked
from lintfront.text import Source
from lintfront.tools.process import dismiss_waiting
from lintfront.tools.ruff import RuffCommand, to_finding


class RuffResults:
    def __init__(self) -> None:
        self._last: dict[tuple[RuffCommand, Path], tuple[int, list[Finding]]] = {}
        """With the hash of the text that they are about."""
        self._last_fixed: dict[tuple[RuffCommand, bool, Source], Source] = {}

    def check(self, command: RuffCommand, source: Source) -> list[Finding]:
        last = self._last  # If that is forgotten meanwhile, so is this answer.
        if (findings := self._known(command, source)) is None:
            findings = command.check(source)
            last[command, source.path] = hash(source.text), findings
        return findings

    def fix(self, command: RuffCommand, source: Source, *, unsafe: bool) -> Source:
        """Ruff isn't run again on its last text or result, nor where it has just found nothing to fix."""
        widest = replace(command, arguments=command.arguments.without("--unfixable"))
        grades = {Applicability.SAFE, Applicability.UNSAFE} if unsafe else {Applicability.SAFE}
        # Of a notebook's fixes, the findings have only some.
        findings = None if source.is_notebook else self._known(widest, source)
        if findings is not None and not any(fix.applicability in grades for each in findings for fix in each.fixes):
            return source
        if (fixed := self._last_fixed.get((command, unsafe, source))) is None:
            fixed = command.fix(source, unsafe=unsafe)
            self._last_fixed = {(command, unsafe, text): fixed for text in (source, fixed)}
        return fixed

    def check_saved(self, commands: Mapping[Source, Sequence[RuffCommand]]) -> dict[Source, Checked]:
        """In one run of ruff for each distinct command. A file that crashes it gets that as its problem."""
        last, results = self._last, {source: Checked() for source in commands}
        for command, sources in grouped((each, source) for source in commands for each in commands[source]).items():
            known = {source: self._known(command, source) for source in sources}
            outputs = command.check_files([source.path for source in sources if known[source] is None])
            for source in sources:
                if isinstance(output := outputs.get(source.path, []), LintfrontError):
                    results[source].problems.append(f"{source.path}: {output}")
                else:
                    findings = known[source] or [to_finding(source, found) for found in output]
                    last[command, source.path] = hash(source.text), findings
                    results[source].include(Checked(findings))
        return results

    def forget(self) -> None:
        """Which imports are the project's own, and which folders are packages, depends on the files that exist."""
        self._last, self._last_fixed = {}, {}
        dismiss_waiting()

    def _known(self, command: RuffCommand, source: Source) -> list[Finding] | None:
        text_hash, findings = self._last.get((command, source.path), (None, None))
        return findings if text_hash == hash(source.text) else None
