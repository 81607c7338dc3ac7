"""`lintfront resolve`: settle the merge conflicts that a migration caused."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

import click

from lintfront.cli import terminal
from lintfront.cli.targets import folders_of, ruff_option
from lintfront.workspace import Preferences, Workspace
from lintfront.workspace.resolving import Result, Settled, resolve_and_continue
from lintfront.workspace.resolving import resolve as resolve_once

_LABELS = {
    Result.RESOLVED: ("resolved", "green"),
    Result.CONFLICTS_REMAIN: ("conflict", "red"),
    Result.LEFT_ALONE: ("left alone", "yellow"),
    Result.MIGRATED: ("migrated", "green"),
    Result.BROKEN: ("broken", "red"),
    Result.FAILED: ("failed", "red"),
}


@click.command(short_help="Settle the merge conflicts that a migration caused.")
@click.option("--continue", "goes_on", is_flag=True, help="Go on until the operation ends or needs a person.")
@ruff_option
def resolve(goes_on: bool, ruff_path: Path | None) -> None:
    """During a conflicted merge, rebase or cherry-pick, migrate all three versions of each file, and merge again.

    Exclude lists are merged as sets. Settled files are staged. Real conflicts keep their markers, and a file that you
    have begun to resolve is left alone. Files that git merged cleanly are checked for names that one side removed.
    Exits 0 if nothing is left to mend.
    """
    workspace = partial(Workspace, Preferences(ruff_path=ruff_path), folders_of([]))
    here, results, warnings = Path.cwd(), [], list[str]()
    for event in resolve_and_continue(workspace, here) if goes_on else resolve_once(workspace(), here):
        if isinstance(event, Settled):
            label, color = _LABELS[event.result]
            line = terminal.printable(terminal.relative(event.path) + (f": {event.detail}" if event.detail else ""))
            terminal.echo(f"{click.style(f'{label:<10}', fg=color)}  {line}", err=event.result is Result.FAILED)
            results.append(event.result)
            warnings += event.warnings
        else:
            terminal.echo(event)
    terminal.warning(*warnings)
    resolved, conflicted = results.count(Result.RESOLVED), len(results) - results.count(Result.BROKEN)
    if not goes_on:
        summary = f"Resolved and staged {resolved:,} of {terminal.count(conflicted, 'conflicted file')}."
        terminal.echo(summary if conflicted else "No file is in conflict.")
    if Result.FAILED in results:
        sys.exit(terminal.FAILED)
    sys.exit(terminal.CLEAN if set(results) <= {Result.RESOLVED, Result.MIGRATED} else terminal.FINDINGS)
