"""`lintfront status`: how far the migration is, and why a file is pending."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from lintfront.cli import terminal, text_output
from lintfront.cli.reports import Report
from lintfront.cli.status_text import print_status
from lintfront.cli.targets import find_targets, folders_of, install_ruff_option, ruff_option
from lintfront.workspace import Preferences, Workspace
from lintfront.workspace.backlog import Backlog, Workload
from lintfront.workspace.paths import real_path

_MOST_NEEDLESS_LISTED = 3


@click.command(short_help="Show how far the migration is, or why a file is pending.")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--by",
    type=click.Choice(["path", "rule"]),
    default="path",
    show_default=True,
    help="List the backlog by exclude entry and folder, or by the rules that ignores and headers hide.",
)
@click.option("--output-format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@ruff_option
@install_ruff_option
def status(paths: tuple[Path, ...], by: str, output_format: str, ruff_path: Path | None, install_ruff: bool) -> None:
    """Show what CI runs, how much of a folder is under ruff, and the remaining batches, cheapest first.

    For a file, which need not exist yet, show its state and the config entry behind it.
    """
    for path in paths:
        if not path.exists() and not path.suffix:
            raise click.BadParameter(f"Path {str(path)!r} does not exist.", param_hint="PATHS")
    workspace = Workspace(Preferences(ruff_path=ruff_path, install_ruff=install_ruff), folders_of(paths))
    files, skipped = find_targets(workspace, paths)
    places = [*map(real_path, paths or [Path.cwd()])]
    with terminal.progress("Measuring"):
        measured = [
            Backlog(workspace.codebase(project.root), own, places, with_rules=by == "rule")
            for project, own in workspace.by_project(files).items()
        ]
    entries = (entry for each in measured for entry in each.needless.items())
    needless = [Report.of(source, finding) for source, findings in entries for finding in findings]

    if output_format == "json":
        roots = [each.root for each in measured] or [workspace.project(Path.cwd()).root]
        # With nested or several projects, the folder that holds them all.
        root = Path(os.path.commonpath([*roots, *(path.parent for path in skipped)]))
        terminal.echo(json.dumps(_as_json(measured, skipped, needless, root), indent=2))
    else:
        print_status(measured, skipped, places)
        if len(needless) > _MOST_NEEDLESS_LISTED:
            terminal.echo(f"\n{len(needless):,} excludes, ignores and headers hide nothing (LF304).")
            terminal.echo("`lintfront check --select LF304` lists them, and with `--fix` removes them.")
        elif needless:
            lines = (text_output.concise(replace(each, fix=None), unsafe=False) for each in needless)
            terminal.echo("\n".join(["", *lines]))
    if not files and not skipped:
        terminal.warning("no Python files were found")
    terminal.warning(*(warning for each in measured for warning in each.warnings))


def _as_json(measured: Sequence[Backlog], skipped: Mapping[Path, str], needless: list[Report], root: Path) -> object:
    def name(path: Path) -> str:
        return Path(os.path.relpath(path, root)).as_posix()

    def figures(work: Workload) -> dict[str, object]:
        return {
            "files": [*map(name, work.files)],
            "lines": work.lines,
            "findings": work.waiting and work.waiting.findings,
            "fixable": work.waiting and work.waiting.fixable,
        }

    files = [
        {
            "path": name(path),
            "lint": decision.lint,
            "format": decision.format,
            "reason": decision.reason(root),
            "lines": each.progress.lines[path],
        }
        for each in measured
        for path, decision in each.progress.decisions.items()
    ]
    batches = [
        {
            "reason": batch.blocker.describe(root),
            "pattern": batch.blocker.entry and batch.blocker.entry.pattern,
            "jobs": batch.jobs,
            **figures(batch.work),
            "folders": [{"path": name(folder.path), **figures(folder.work)} for folder in batch.folders],
        }
        for batch in sorted((x for each in measured for x in each.progress.batches), key=lambda x: x.work.cost)
    ]
    rules = [
        {
            "code": rule.code,
            "name": rule.name,
            "findings": rule.hidden.findings,
            "fixable": rule.hidden.fixable,
            "files": [*map(name, rule.files)],
            "hidden_by": rule.hidden_by,
            "pending": rule.pending,
        }
        for each in measured
        for rule in each.rules or ()
    ]
    return {
        "root": str(root),
        "files": files,
        "batches": batches,
        "ignored": [{"path": name(path), "reason": reason} for path, reason in skipped.items()],
        "needless": [
            {"code": each.code, "path": name(each.path), "row": each.start.row + 1, "message": each.message}
            for each in needless
        ],
        "runs": [replace(run, root=root).as_json() for each in measured for run in each.ci.runs],
        "assumptions": [text for each in measured for text in each.ci.assumptions],
        **({"rules": rules} if any(each.rules is not None for each in measured) else {}),
    }
