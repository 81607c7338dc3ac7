"""The project's other hooks, such as a type checker or its old formatter, run on one saved file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import shorten

from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.index.disk import Footprint
from lintfront.text import Source, Span
from lintfront.tools.environment import environments_in
from lintfront.tools.hook_runner import HookCheckouts, HookFailure, HookRunner
from lintfront.workspace.workspace import Workspace

_OUR_HOOKS = ("lintfront", "lintfront-logging")
_RUFFS_HOOKS = ("ruff", "ruff-check", "ruff-format")
_ANY_PLACE = re.compile(r"\w\.[a-z]+:\d")
_QUOTED_CHARACTERS = 300


@dataclass(frozen=True)
class HookResult:
    source: Source
    """The copy of the file as this hook left it, under the file's own path."""
    findings: list[Finding]
    failures: list[str]
    """What the hooks said that has no line in this file."""


def hook_config(workspace: Workspace, path: Path) -> Path | None:
    """The nearest one in the file's repository."""
    repository, real = workspace.project(path).repository, workspace.real(path)
    folders = [folder for folder in real.parents if repository and folder.is_relative_to(repository.root)]
    return next(filter(os.path.isfile, (folder / name for folder in folders for name in HOOK_CONFIGS)), None)


def run_hooks(
    workspace: Workspace, checkouts: HookCheckouts, path: Path, wanted: Sequence[str | None]
) -> tuple[Source, list[HookResult]]:
    """The saved text, and what each hook made of a copy. None stands for all whose work we don't do ourselves."""
    project, real = workspace.project(path), workspace.real(path)
    if not project.preferences.trusted:
        raise LintfrontError("The project's hooks run only in a trusted workspace.")
    if not project.repository or not (config := hook_config(workspace, path)):
        raise LintfrontError(f"There are no hooks to run: {path.name} is under no pre-commit or prek config.")
    top = project.repository.root
    found = environments_in([config.parent, project.root, top], project.preferences.interpreter, Footprint())
    runner = HookRunner.find(config, top, [environment.scripts for environment in found])
    skip = _OUR_HOOKS + _RUFFS_HOOKS * project.preferences.ruff_enabled
    with checkouts.holding(project.repository, real) as checkout:
        runner, copy = replace(runner, config=checkout.place(config)), checkout.place(real)
        saved, results = Source.read(copy), []
        for hook in wanted:
            try:
                failures = _failures(runner, copy, hook, () if hook else skip)
            except LintfrontError as error:
                if hook is None:
                    raise
                results.append(HookResult(replace(Source.read(copy), path=real), [], [str(error)]))
                continue
            failures = [replace(each, output=each.output.replace(str(checkout.root), str(top))) for each in failures]
            results.append(_result(replace(Source.read(copy), path=real), failures, [top, config.parent]))
    return replace(saved, path=real), results


def _failures(runner: HookRunner, path: Path, hook: str | None, skip: Sequence[str]) -> list[HookFailure]:
    before, failures = Source.read(path), runner.run(path, hook, skip)
    if failures and Source.read(path) != before:
        # Their lines are of the old text, and some hooks fail only to say that they have fixed it.
        return runner.run(path, hook, skip)
    return failures


def _result(source: Source, failures: Sequence[HookFailure], folders: Sequence[Path]) -> HookResult:
    paths = [source.path, *map(source.path.relative_to, folders)]
    spellings = "|".join(re.escape(spelled) for path in paths for spelled in (str(path), path.as_posix()))
    place = re.compile(rf"(?<!\S)(?:\.[/\\])?(?:{spellings}):(?P<row>\d+)(?::(?P<column>\d+))?[:\s]*")
    findings, unplaced = [], []
    for failure in failures:
        lines = [line.strip() for line in failure.output.splitlines() if line.strip()]
        here = list(_findings(failure.hook, lines, place, source))
        rest = [line for line in lines if not here or (_ANY_PLACE.search(line) and not place.search(line))]
        findings += here
        if rest or not here:
            said = shorten(" ".join(rest), _QUOTED_CHARACTERS, placeholder=" …")
            unplaced.append(f"The hook {failure.hook} failed{': ' if said else '.'}{said}")
    return HookResult(source, findings, unplaced)


def _findings(hook: str, lines: Sequence[str], place: re.Pattern[str], source: Source) -> Iterator[Finding]:
    for above, line in zip(["", *lines], lines, strict=False):
        if not (found := place.search(line)):
            continue
        # Some tools put the message before the place, and those in the style of Rust's compiler on the line above.
        candidates = (line[found.end() :], line[: found.start()], "" if place.search(above) else above)
        message = next((text.strip() for text in candidates if re.search(r"\w", text)), f"The hook {hook} failed.")
        span = _span(source, int(found["row"]), int(found["column"] or 0))
        yield Finding(hook, hook, message, span, Severity.HINT if message.startswith("note:") else Severity.WARNING)


def _span(source: Source, row: int, column: int) -> Span:
    """The word at the column, or else the line without its indentation. Both count from 1."""
    line = source.line_span(max(row - 1, 0))
    word = re.compile(r"\w+|\S").search(source[line], column - 1) if column else None
    found = word or re.search(r"\S.*", source[line])
    return Span(*found.span()).shifted(line.start) if found else line
