"""`lintfront migrate`: move files under ruff."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from lintfront.cli import terminal, text_output
from lintfront.cli.reports import Report
from lintfront.cli.targets import find_targets, folders_of, ruff_option
from lintfront.errors import LintfrontError
from lintfront.workspace import Preferences, Workspace
from lintfront.workspace.migrating import Plan, globs, plan_migration


@click.command(short_help="Move files, folders or globs under ruff.")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--diff", is_flag=True, help="Print the changes as a diff and write nothing. Exits 1 if there are any.")
@click.option("--add-noqa", is_flag=True, help="Suppress the findings that are left, instead of listing them.")
@click.option("--unsafe-fixes", "unsafe", is_flag=True, help="Include the fixes that may change behaviour.")
@ruff_option
def migrate(paths: tuple[Path, ...], diff: bool, add_noqa: bool, unsafe: bool, ruff_path: Path | None) -> None:
    """Take PATHS off the exclude lists, apply ruff's fixes and formatter, and break long strings and comments.

    Either everything is written or nothing is. What is left for a person is listed, and makes the exit code 1.
    """
    workspace = Workspace(Preferences(ruff_path=ruff_path), folders_of(paths))
    projects = workspace.by_project(_files(workspace, paths))
    if len(projects) > 1:
        roots = " and ".join(str(project.root) for project in projects)
        raise LintfrontError(f"the paths are in several projects ({roots}). Migrate one at a time.")
    [files] = projects.values()
    with terminal.steps("Migrating") as progress:
        codebase = workspace.codebase(files[0])
        plan = plan_migration(codebase, files, unsafe=unsafe, add_noqa=add_noqa, progress=progress)
    if diff:
        for change in plan.changes:
            old = change.old or change.new.with_text("")
            click.echo(text_output.diff(old, change.new, for_terminal=terminal.is_styled()), nl=False)
    else:
        plan.apply()
    _report(plan, is_preview=diff)
    sys.exit(terminal.FINDINGS if plan.left or plan.manual or (diff and plan.changes) else terminal.CLEAN)


def _files(workspace: Workspace, paths: Sequence[Path]) -> list[Path]:
    """A shell's `old/*` also names files of other kinds, so those are skipped. A path that doesn't exist is a typo."""
    files, skipped = set(), []
    for path in paths:
        if not path.exists():
            files.update(_matching(workspace, path))
            continue
        targets = find_targets(workspace, [path])
        # A project inside the folder has its own migration.
        files.update(workspace.by_project(targets.files).get(workspace.project(path), targets.files))
        if not targets.files:
            reason = next(iter(targets.skipped.values()), "it holds no Python file that isn't ignored")
            skipped.append(f"cannot migrate {path}: {reason}")
    if not files:
        raise LintfrontError(skipped[0])
    for message in skipped:
        terminal.warning(message)
    return sorted(files)


def _matching(workspace: Workspace, glob: Path) -> list[Path]:
    folder = next(parent for parent in glob.resolve().parents if parent.is_dir())
    pattern = glob.resolve().relative_to(folder).as_posix()
    candidates = workspace.files(folder) if globs.escape(pattern) != pattern else []
    found = [file for file in candidates if globs.covers(f"./{pattern}", folder, file)]
    if not found:
        raise LintfrontError(f"cannot migrate {glob}: it does not exist, and matches no Python file")
    return found


def _report(plan: Plan, *, is_preview: bool) -> None:
    """Beside a diff, it goes to stderr."""
    # Without the marks that would promise a fix from `--fix`.
    reports = [
        Report.of(source, replace(found, fixes=()), with_edits=False)
        for source, findings in plan.left
        for found in findings
    ]
    for report in reports:
        terminal.echo(text_output.concise(report, unsafe=False), err=is_preview)
    for instruction in plan.manual:
        terminal.echo(f"{click.style('to do:', fg='red', bold=True)} {terminal.printable(instruction)}", err=is_preview)
    for note in plan.notes + plan.warnings:
        terminal.warning(note)
    verb = "Would migrate" if is_preview else "Prepared" if plan.manual else "Migrated"
    terminal.echo(f"{verb} {terminal.printable(plan.summary)}", err=is_preview)
    if reports:
        terminal.echo("Fix what is left by hand, or suppress it with `--add-noqa`.", err=is_preview)
    if plan.unsafely_fixable:
        terminal.echo(
            f"`--unsafe-fixes` would fix {plan.unsafely_fixable:,}, but may change behaviour.", err=is_preview
        )
