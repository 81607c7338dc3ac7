"""Checking and fixing many files, on every core."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Thread
from typing import NoReturn

from lintfront.cli import terminal
from lintfront.cli.reports import Outcome, Report
from lintfront.cli.targets import is_config
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.text import Source
from lintfront.workspace import Checked, Preferences, Workspace, checking, config_review, editing, kill_children
from lintfront.workspace.checking import regressions, unchecked
from lintfront.workspace.config_review import without_needless_excludes
from lintfront.workspace.editing import automatic_fix, save

# With fewer files, starting the workers takes longer than they save.
_FEWEST_FILES_PER_WORKER = 16
_CHUNKS_PER_WORKER = 16
_FILES_PER_STEP = 200


@dataclass(frozen=True)
class Request:
    preferences: Preferences
    folders: Sequence[Path]
    fix: bool
    unsafe: bool
    write: bool
    with_edits: bool


class Run:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.workspace = Workspace(request.preferences, request.folders)

    def check_all(self, paths: Sequence[Path]) -> Outcome:
        workers = min(_cores(), len(paths) // _FEWEST_FILES_PER_WORKER)
        if workers > 1:
            return self._in_workers(paths, workers)
        outcome = Outcome()
        with terminal.progress("Checking", len(paths)) as advance:
            for chunk in _chunks(paths, max(1, len(paths) // _FILES_PER_STEP)):
                outcome.include(self.check_saved(chunk))
                advance(len(chunk))
        return outcome

    def check_saved(self, paths: Sequence[Path]) -> Outcome:
        outcome = Outcome()
        for source, checked in checking.check_files(self.workspace, paths):
            try:
                outcome.include(self._settle(source, checked))
            except Exception as error:
                checked.include(Checked([unchecked(f"a fix failed, which is a bug in Lintfront: {error!r}")]))
                outcome.reports += [
                    Report.of(source, replace(found, fixes=()), with_edits=False) for found in checked.findings
                ]
        return outcome

    def compare(self, revision: str, paths: Sequence[Path]) -> Outcome:
        """LF302 and LF303."""
        outcome = Outcome()
        for project, files in self.workspace.by_project(paths).items():
            for path, finding in regressions(self.workspace.codebase(project.root), revision, files):
                outcome.reports.append(Report.of(Source(path, ""), finding, with_edits=False))
        return outcome

    def review_configs(self, paths: Sequence[Path]) -> Outcome:
        """LF304, in the configs that are named, and where it is asked for, in those under the folders."""
        outcome, places = Outcome(), []
        for path in map(Path.resolve, paths):
            if is_config(path) or (path.is_dir() and self.workspace.project(path).linter.selection.reviews_configs):
                places.append(path)
        for root in dict.fromkeys(self.workspace.project(path).root for path in places):
            for config, findings in config_review.needless_excludes(self.workspace, root).items():
                if any(map(config.path.is_relative_to, places)):
                    outcome.include(self._settle_config(root, config, findings))
        return outcome

    def _settle_config(self, root: Path, config: Source, findings: Sequence[Finding]) -> Outcome:
        if not self.request.fix:
            return Outcome([Report.of(config, found, with_edits=self.request.with_edits) for found in findings])
        outcome = Outcome(fixed=len(findings))
        self._keep(config, without_needless_excludes(self.workspace.codebase(root), config), outcome)
        return outcome

    def _keep(self, old: Source, new: Source, outcome: Outcome) -> None:
        if self.request.write:
            save(old, new)
        else:
            outcome.changes.append((old, new))

    def check_text(self, source: Source) -> Outcome:
        self.workspace.update(source)
        return self._settle(source, self._findings(source))

    def _findings(self, source: Source) -> Checked:
        checked = checking.own_findings(self.workspace, source)
        checked.include(checking.ruff_findings(self.workspace, source))
        return checked

    def _settle(self, source: Source, checked: Checked) -> Outcome:
        """Fix the file if that was asked for, and report what is left."""
        outcome, request = Outcome(), self.request
        if request.fix and any(automatic_fix(found, unsafe=request.unsafe) for found in _failing(checked)):
            try:
                fixed = editing.fixed(self.workspace, source, unsafe=request.unsafe)
                if fixed.text != source.text:
                    self._keep(source, fixed, outcome)
                    left = self._findings(fixed)
                    outcome.fixed = max(1, len(_failing(checked)) - len(_failing(left)))
                    source, checked = fixed, left
            except LintfrontError as error:
                outcome.problems.append(str(error))
        outcome.reports = [Report.of(source, found, with_edits=request.with_edits) for found in checked.findings]
        outcome.problems += checked.problems
        outcome.warnings += checked.warnings
        return outcome

    def _in_workers(self, paths: Sequence[Path], workers: int) -> Outcome:
        from concurrent.futures import ProcessPoolExecutor, as_completed
        from concurrent.futures.process import BrokenProcessPool
        from multiprocessing import get_context

        # A forked worker has nothing to import. Elsewhere forking isn't safe.
        context = get_context("fork" if sys.platform == "linux" else "spawn")
        pool = ProcessPoolExecutor(workers, context, initializer=_start_worker, initargs=(self.request,))
        outcome, steps = Outcome(), max(workers * _CHUNKS_PER_WORKER, len(paths) // _FILES_PER_STEP)
        try:
            # Submitting forks, so it must come before the progress bar starts its thread.
            sizes = {pool.submit(_work, chunk): len(chunk) for chunk in _chunks(paths, steps)}
            with terminal.progress("Checking", len(paths)) as advance:
                for future in as_completed(sizes):
                    outcome.include(future.result())
                    advance(sizes[future])
        except BrokenProcessPool:
            outcome.problems.append("a worker process died, so some files were not checked. Is memory short?")
        finally:
            pool.shutdown(cancel_futures=True)
        return outcome


def _failing(checked: Checked) -> list[Finding]:
    """Hints are neither fixed nor counted."""
    return [found for found in checked.findings if found.severity is not Severity.HINT]


_worker_run: Run


def _start_worker(request: Request) -> None:
    global _worker_run
    # Collecting would touch every object inherited from the parent, and so copy its memory page by page.
    gc.freeze()
    _worker_run = Run(request)
    signal.signal(signal.SIGINT, _leave)
    Thread(target=_leave_with_parent, daemon=True).start()


def _work(paths: Sequence[Path]) -> Outcome:
    # While working, Ctrl-C has to unwind, which removes temporary files.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return _worker_run.check_saved(paths)
    except KeyboardInterrupt:
        _leave()
    finally:
        signal.signal(signal.SIGINT, _leave)


def _leave_with_parent() -> None:
    """If that is killed, the pool leaves its workers waiting for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        _leave()


def _leave(*_: object) -> NoReturn:
    """Without a traceback from every worker, and without going on to the next chunk."""
    kill_children()
    os._exit(1)


def _chunks(paths: Sequence[Path], number: int) -> list[Sequence[Path]]:
    """Neighbours stay together, since they import the same modules."""
    return [paths[len(paths) * index // number : len(paths) * (index + 1) // number] for index in range(number)]


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
