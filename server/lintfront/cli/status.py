"""`lintfront status`: how far the migration is, and why a file is pending."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from lintfront.cli import terminal, text_output
from lintfront.cli.reports import Report
from lintfront.cli.targets import find_targets, folders_of, ruff_option
from lintfront.cli.terminal import printable
from lintfront.workspace import Preferences, State, Workspace, config_review
from lintfront.workspace.backlog import (
    LISTS_OF_EXCLUDED,
    Batch,
    Decision,
    Job,
    Progress,
    Ruff,
    Share,
    Waiting,
    brief,
    describe,
    measure,
)
from lintfront.workspace.project import Project

_BAR_WIDTH = 30
_STYLES = {State.MIGRATED: "green", State.PENDING: "yellow", State.IGNORED: "dim"}


@click.command(short_help="Show how far the migration is, or why a file is pending.")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--output-format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@ruff_option
def status(paths: tuple[Path, ...], output_format: str, ruff_path: Path | None) -> None:
    """Show how much of a folder is under ruff, and the remaining batches, cheapest first.

    For a file, which need not exist yet, show its state and the config entry behind it.
    """
    for path in paths:
        if not path.exists() and not path.suffix:
            raise click.BadParameter(f"Path {str(path)!r} does not exist.", param_hint="PATHS")
    workspace = Workspace(Preferences(ruff_path=ruff_path), folders_of(paths))
    targets = find_targets(workspace, paths)
    measured, needless = {}, []
    with terminal.progress("Measuring"):
        for project, files in workspace.by_project(targets.files).items():
            project.require_settings()
            measured[project] = measure(files, project.decider, project.linter)
            # These are about the whole project, not about some of its files.
            if any(project.root.is_relative_to(path.resolve()) for path in paths or [Path.cwd()]):
                found = config_review.needless_excludes(workspace, project.root).items()
                needless += [Report.of(config, each, with_edits=False) for config, group in found for each in group]

    if output_format == "json":
        terminal.echo(json.dumps(_as_json(measured, targets.skipped, needless, workspace), indent=2))
    else:
        _print(measured, targets.skipped, paths)
        if needless:
            terminal.echo(
                "\n".join(["", *(text_output.concise(replace(each, fix=None), unsafe=False) for each in needless)])
            )
    if not targets.files and not targets.skipped:
        terminal.warning("no Python files were found")
    warnings = [ruff.mismatch for each in measured.items() for ruff in _ruffs(*each) if ruff.mismatch]
    for warning in dict.fromkeys(warnings + [problem for each in measured.values() for problem in each.problems]):
        terminal.warning(warning)


def _ruffs(project: Project, progress: Progress) -> list[Ruff]:
    one_per_folder = {path.parent: path for path in progress.decisions}.values()
    return list(dict.fromkeys(filter(None, (project.ruff_for(path) for path in one_per_folder))))


def _print(measured: Mapping[Project, Progress], skipped: Mapping[Path, str], paths: tuple[Path, ...]) -> None:
    # Piped output isn't wrapped, so that it can be searched.
    console = Console(highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else 240)
    named = {path.resolve() for path in paths if not path.is_dir()}
    for path, reason in skipped.items():
        console.print(_name(path), Text(State.IGNORED, _STYLES[State.IGNORED]), f"({printable(reason)})")
    for number, (project, progress) in enumerate(measured.items()):
        for path in sorted(named.intersection(progress.decisions)):
            _print_file(console, path, progress.decisions[path], progress.waiting.get(path), project.root)
        if not named.issuperset(progress.decisions):
            if number or named:
                console.print()
            _print_project(console, project, progress, _scope(project.root, paths))


def _scope(root: Path, paths: Sequence[Path]) -> Path:
    """The part of the project that was measured."""
    places = [path.resolve() for path in paths or [Path.cwd()]]
    inside = [place for place in places if place.is_relative_to(root)]
    return root if any(map(root.is_relative_to, places)) or not inside else Path(os.path.commonpath(inside))


def _print_file(console: Console, path: Path, decision: Decision, waiting: Waiting | None, root: Path) -> None:
    console.print(_name(path))
    for job, state, commands in (
        (Job.LINT, decision.lint, decision.plan.lint),
        (Job.FORMAT, decision.format, decision.plan.format),
    ):
        runs = [" ".join([f"ruff {each.ruff.version}", job.subcommand, *each.arguments.words]) for each in commands]
        why = describe(decision.blockers_of(job), root) or "; ".join(runs)
        console.print(f"  {job:<6} ", Text(f"{state:<8} ", _STYLES[state]), printable(why), soft_wrap=True)
    if waiting:
        console.print(f"  {terminal.count(waiting.findings, 'finding')} waiting, {waiting.fixable:,} fixable")


def _print_project(console: Console, project: Project, progress: Progress, scope: Path) -> None:
    ruffs = [f"  ruff {ruff.version} ({terminal.relative(ruff.path)})" for ruff in _ruffs(project, progress)]
    console.print(Text(printable(str(scope)), "bold") + Text(printable("".join(ruffs)), "dim"), soft_wrap=True)
    bars = Table.grid(padding=(0, 2))
    for job in Job:
        bars.add_row(job.value, *_bar(progress.file_share(job), "files"))
        bars.add_row("", *_bar(progress.line_share(job), "lines"))
    console.print("", bars, "")
    if not progress.batches:
        console.print("Every file is migrated." if scope == project.root else "Every file here is migrated.")
    elif not any(decision.adopted for decision in progress.decisions.values()):
        console.print("The project has no ruff config and no ruff hook. `lintfront migrate PATH` starts the migration.")
    else:
        console.print(_batch_table(progress, project.root))


def _bar(share: Share, unit: str) -> tuple[Text, Text, str]:
    # Rounded down, so that 100% means finished.
    percent = 100 * share.migrated // share.total if share.total else 100
    filled = _BAR_WIDTH * percent // 100
    bar = Text.assemble(("█" * filled, "green"), ("░" * (_BAR_WIDTH - filled), "dim"))
    return bar, Text(f"{percent:>3}%", "bold"), f"{share.migrated:,} of {share.total:,} {unit}"


def _batch_table(progress: Progress, root: Path) -> Table:
    places = [batch.blocker.place(root) or "" for batch in progress.batches]
    title, where = "Pending, cheapest first", "Where"
    # Naming the usual single config once leaves room for long patterns.
    configs = {place.rpartition(":")[0] for place in places}
    if len(configs) == 1 and all(places):
        title, where = f"Pending in {configs.pop()}, cheapest first", "Line"
        places = [place.rpartition(":")[2] for place in places]
    numbers = (Column(header, justify="right", no_wrap=True) for header in ("Files", "Findings", "Fixable"))
    names = (Column(Text(printable(header)), overflow="fold") for header in (title, where))
    table = Table(*numbers, *names, box=None, pad_edge=False)
    for batch, place in zip(progress.batches, places, strict=True):
        table.add_row(f"{len(batch.files):,}", *_figures(batch), _label(batch), Text(printable(place), "dim"))
    return table


def _figures(batch: Batch) -> tuple[str, str]:
    if Job.LINT not in batch.jobs:
        return "-", "-"
    return (f"{batch.waiting.findings:,}", f"{batch.waiting.fixable:,}") if batch.waiting else ("?", "?")


def _label(batch: Batch) -> Text:
    blocker = batch.blocker
    named = blocker.entry and blocker.cause in LISTS_OF_EXCLUDED and brief(blocker.entry.pattern)
    only = f" ({batch.jobs[0]} only)" if len(batch.jobs) == 1 else ""
    return Text.assemble(printable(named or blocker.explanation), (only, "dim"))


def _name(path: Path) -> Text:
    return Text(printable(terminal.relative(path)), "bold")


def _as_json(
    measured: Mapping[Project, Progress], skipped: Mapping[Path, str], needless: list[Report], workspace: Workspace
) -> object:
    roots = [project.root for project in measured] or [workspace.project(Path.cwd()).root]
    # With nested or several projects, the folder that holds them all.
    root = Path(os.path.commonpath([*roots, *(path.parent for path in skipped)]))

    def name(path: Path) -> str:
        return path.relative_to(root).as_posix()

    files = [
        {
            "path": name(path),
            "lint": each.lint,
            "format": each.format,
            "reason": each.reason(root),
            "lines": progress.lines[path],
        }
        for progress in measured.values()
        for path, each in progress.decisions.items()
    ]
    batches = [
        {
            "reason": batch.blocker.describe(root),
            "pattern": batch.blocker.entry and batch.blocker.entry.pattern,
            "jobs": batch.jobs,
            "files": [*map(name, batch.files)],
            "lines": batch.lines,
            "findings": batch.waiting and batch.waiting.findings,
            "fixable": batch.waiting and batch.waiting.fixable,
        }
        for batch in sorted((batch for each in measured.values() for batch in each.batches), key=lambda each: each.cost)
    ]
    ignored = [{"path": name(path), "reason": reason} for path, reason in skipped.items()]
    entries = [
        {"code": each.code, "path": name(each.path), "row": each.start.row + 1, "message": each.message}
        for each in needless
    ]
    return {"root": str(root), "files": files, "batches": batches, "ignored": ignored, "needless": entries}
