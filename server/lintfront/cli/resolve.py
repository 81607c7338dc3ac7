"""`lintfront resolve`: settle the merge conflicts that a migration caused."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from lintfront.cli import terminal
from lintfront.cli.targets import folders_of, ruff_option
from lintfront.workspace import Preferences, Workspace
from lintfront.workspace.resolving import Result, resolve_conflicts

_LABELS = {
    Result.RESOLVED: ("resolved", "green"),
    Result.CONFLICTS_REMAIN: ("conflict", "red"),
    Result.LEFT_ALONE: ("left alone", "yellow"),
    Result.FAILED: ("failed", "red"),
}


@click.command(short_help="Settle the merge conflicts that a migration caused.")
@ruff_option
def resolve(ruff_path: Path | None) -> None:
    """During a conflicted merge, rebase or cherry-pick, migrate all three versions of each file, and merge again.

    Exclude lists are merged as sets. Settled files are staged. Real conflicts keep their markers, and a file that you
    have begun to resolve is left alone. Exits 0 if no conflict is left.
    """
    workspace = Workspace(Preferences(ruff_path=ruff_path), folders_of([]))
    results, warnings = [], set[str]()
    for settled in resolve_conflicts(workspace, Path.cwd()):
        label, color = _LABELS[settled.result]
        line = terminal.printable(terminal.relative(settled.path) + (f": {settled.detail}" if settled.detail else ""))
        terminal.echo(f"{click.style(f'{label:<10}', fg=color)}  {line}", err=settled.result is Result.FAILED)
        results.append(settled.result)
        warnings.update(settled.warnings)
    for warning in warnings:
        terminal.warning(warning)
    resolved = results.count(Result.RESOLVED)
    if results:
        terminal.echo(f"Resolved and staged {resolved:,} of {terminal.count(len(results), 'conflicted file')}.")
    else:
        terminal.echo("No file is in conflict.")
    if Result.FAILED in results:
        sys.exit(terminal.FAILED)
    sys.exit(terminal.CLEAN if resolved == len(results) else terminal.FINDINGS)
