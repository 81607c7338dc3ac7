"""The project's other hooks, such as a type checker or its old formatter, run on one saved file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten

from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.fixing.saving import save
from lintfront.text import Source, Span
from lintfront.tools.config_files import Disk
from lintfront.tools.environment import environments_in
from lintfront.tools.hook_runner import HookFailure, HookRunner
from lintfront.workspace.workspace import Workspace

_OUR_HOOKS = ("lintfront", "lintfront-logging")
_RUFFS_HOOKS = ("ruff", "ruff-check", "ruff-format")
_ANY_PLACE = re.compile(r"\w\.[a-z]+:\d")
_QUOTED_CHARACTERS = 300


@dataclass(frozen=True)
class HookResult:
    source: Source
    """The file as the hooks left it."""
    findings: list[Finding]
    failures: list[str]
    """What the hooks said that has no line in this file."""


def hook_config(workspace: Workspace, path: Path) -> Path | None:
    """The nearest one in the file's repository."""
    repository, real = workspace.project(path).repository, workspace.real(path)
    folders = [folder for folder in real.parents if repository and folder.is_relative_to(repository.root)]
    return next(filter(os.path.isfile, (folder / name for folder in folders for name in HOOK_CONFIGS)), None)


def run_hooks(workspace: Workspace, path: Path, hook: str | None) -> HookResult:
    """One hook, or else all whose work we don't do ourselves. They may rewrite the file."""
    project, real = workspace.project(path), workspace.real(path)
    if not project.preferences.trusted:
        raise LintfrontError("The project's hooks run only in a trusted workspace.")
    if not project.repository or not (config := hook_config(workspace, path)):
        raise LintfrontError(f"There are no hooks to run: {path.name} is under no pre-commit or prek config.")
    top = project.repository.root
    found = environments_in([config.parent, project.root, top], project.preferences.interpreter, Disk())
    runner = HookRunner.find(config, top, [environment.scripts for environment in found])
    skip = () if hook else _OUR_HOOKS + _RUFFS_HOOKS * project.preferences.ruff_enabled
    before, failures = Source.read(real), runner.run(real, hook, skip)
    if failures and Source.read(real) != before:
        # Their lines are of the old text, and some hooks fail only to say that they have fixed it.
        failures = runner.run(real, hook, skip)
    return _result(Source.read(real), failures, [top, config.parent])


def put_back(saved: Source, status: os.stat_result | None) -> bool:
    """Undo what hooks did to a file, and say whether they had done anything."""
    rewritten = Source.read(saved.path)
    if is_changed := rewritten.text != saved.text:
        save(rewritten, saved)
    if status:  # With its time restored too, the editor sees no conflict at the next save.
        with suppress(OSError):
            os.utime(saved.path, ns=(status.st_atime_ns, status.st_mtime_ns))
    return is_changed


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
