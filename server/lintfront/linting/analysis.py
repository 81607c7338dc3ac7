"""Checking a file against the rest of its project, and keeping track of what each result depends on."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from types import MappingProxyType

from lintfront.findings import Finding
from lintfront.index.sources import ProjectSources
from lintfront.linting import preferred_import
from lintfront.linting.reuse import LastCheck, affected_calls, all_calls
from lintfront.linting.suppression import is_suppressed
from lintfront.logcalls.candidates import possible_log_calls
from lintfront.logcalls.checker import CallChecker
from lintfront.logcalls.explain import ExplainedCall, explain
from lintfront.logcalls.loggers.libraries import KnownLibraries
from lintfront.semantics import search
from lintfront.semantics.inference import Inference
from lintfront.semantics.parsing import Module
from lintfront.semantics.program import KEPT_IN_ONE_RUN, Program
from lintfront.text import Source, Span

logger = logging.getLogger(__name__)

_REMEMBERED_CHECKS = 4
# Characters of imported modules. A server runs all day, so it trades some parsing for memory.
_KEPT_IN_EDITOR = 400_000


@dataclass(frozen=True)
class Report:
    findings: list[Finding] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Checks that failed, each costing only its own call."""


class Analysis:
    """One project under one set of settings. Any thread may call it."""

    def __init__(
        self,
        root: Path,
        *,
        project_files: Callable[[str], Sequence[Path]],
        buffers: Mapping[Path, Source] = MappingProxyType({}),
        site_dirs: Callable[[], Sequence[Path]] = tuple,
        loggers: Mapping[str, str] = MappingProxyType({}),
        preferred_imports: Mapping[str, str] = MappingProxyType({}),
    ) -> None:
        libraries = KnownLibraries(loggers)
        self._buffers = buffers
        self._preferred_imports = preferred_imports
        self.sources = ProjectSources(root, buffers, project_files, site_dirs)
        self._program = Program(self.sources)
        self._checker = CallChecker(Inference(self._program, libraries), libraries)
        self._last_checks: dict[tuple[Path, frozenset[str]], LastCheck] = {}
        self._inputs: dict[Path, set[Hashable]] = {}
        """Of the open files, and of the closed ones that had findings."""
        self._outdated: set[Path] = set()
        self._lock = Lock()

    def check(self, source: Source, codes: Collection[str]) -> Report:
        """The unsuppressed findings of exactly these rules. Raises LintfrontError for a file past the limits."""
        with self._lock:
            with self._program.memo.recording() as inputs:
                module = self._program.parse(source)
                found = self._check_calls(module, frozenset(codes))
            if source.path in self._buffers or found.findings:
                self._inputs.setdefault(source.path, set()).update(inputs)
            if preferred_import.RULE.code in codes:
                found.findings.extend(preferred_import.check(module, self._preferred_imports))
            findings = [finding for finding in found.findings if not is_suppressed(module, finding)]
            self._leave(source)
            self._program.trim(inputs, _KEPT_IN_EDITOR if self._buffers else KEPT_IN_ONE_RUN)
            return Report(sorted(findings, key=lambda finding: finding.span), found.problems)

    def explain(self, source: Source, within: Span) -> list[ExplainedCall]:
        """The logging calls that touch the span."""
        with self._lock, self._program.memo.recording():
            module = self._program.parse(source)
            around = search.widened_to_calls(module, Span(max(within.start - 1, 0), min(within.end, len(module.text))))
            calls = sorted(possible_log_calls(module, around), key=lambda call: call.span)
            explained = [explain(call, self._checker) for call in calls if call.span.touches(within)]
            self._leave(source)
            return [call for call in explained if call]

    def changed(self, path: Path) -> set[Path]:
        """Take note that a buffer or a file changed. Returns the open files whose findings may have changed with it."""
        with self._lock:
            return self._forget([path])

    def refresh(self) -> set[Path]:
        """Look for changes on disk, for editors that don't report them."""
        with self._lock:
            return self._forget(self.sources.changed_on_disk())

    def take_outdated(self) -> set[Path]:
        """The closed files whose findings rested on another file that has changed since the last call."""
        with self._lock:
            outdated, self._outdated = self._outdated, set()
            return outdated

    def _leave(self, source: Source) -> None:
        """A text that is neither saved nor in a buffer, such as a trial of a fix, must not be what importers see."""
        if self._buffers.get(source.path) is not source:
            self._program.doubt(source.path)

    def _forget(self, paths: Iterable[Path]) -> set[Path]:
        affected: set[Path] = set()
        for path in paths:
            inputs = self.sources.changed(path)
            for input_ in inputs:
                self._program.forget(input_)
            affected |= {user for user, used in self._inputs.items() if (inputs - {user}) & used}
            if path not in self._buffers:
                affected.discard(path)
                self._inputs.pop(path, None)
        kept = self._inputs.keys() - affected
        self._last_checks = {key: last for key, last in self._last_checks.items() if key[0] in kept}
        closed = {path for path in affected if path not in self._buffers}
        for path in closed:
            del self._inputs[path]
        self._outdated |= closed
        return affected - closed

    def _check_calls(self, module: Module, codes: frozenset[str]) -> Report:
        last = self._last_checks.pop((module.path, codes), None)
        calls = affected_calls(module, last) if last else None
        report, unsettled = Report(), []
        for call in all_calls(module) if calls is None else calls:
            try:
                verdict = self._checker.check(call, codes)
            except Exception as error:
                row = module.source.position(call.span.start).row + 1
                logger.debug("A check failed at %s:%d", module.path, row, exc_info=True)
                report.problems.append(f"{module.path}:{row}: a check failed on this call: {error!r}")
                unsettled.append(call.span)
                continue
            report.findings.extend([verdict.finding] if verdict.finding else [])
            unsettled += [] if verdict.is_settled else [call.span]
        if module.path in self._buffers:
            self._last_checks[module.path, codes] = LastCheck(module, unsettled)
            # Each holds a syntax tree, and only the files being typed in gain from it.
            self._last_checks = dict(list(self._last_checks.items())[-_REMEMBERED_CHECKS:])
        return report
