"""`lintfront audit`: the edits in a migration that the tools did not make."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from lintfront.cli import terminal, text_output
from lintfront.cli.targets import folders_of, ruff_option
from lintfront.workspace import Preferences, Workspace
from lintfront.workspace.migrating import replay_since, version_warnings


@click.command(short_help="Show the edits in newly migrated files that the tools did not make.")
@click.argument("revision", metavar="REV")
@click.option("--unsafe-fixes", "unsafe", is_flag=True, help="Replay the unsafe fixes too, instead of showing them.")
@ruff_option
def audit(revision: str, unsafe: bool, ruff_path: Path | None) -> None:
    """Replay the migration on REV's version of each file migrated since, and print what differs from the work tree.

    Exits 0 if the migration was purely mechanical, and 1 if there are edits to review.
    """
    workspace = Workspace(Preferences(ruff_path=ruff_path), folders_of([]))
    with terminal.progress("Replaying") as progress:
        files = replay_since(workspace.codebase(Path.cwd()), revision, progress, unsafe=unsafe)
    edited = [file for file in files if not file.is_mechanical]
    for file in edited:
        text_output.print_diff(file.replayed, file.actual)
    terminal.warning(*version_warnings(*(file.plan for file in files)))
    since = f"migrated since {terminal.printable(revision)}"
    verdict = f"{len(edited):,} also edited by hand" if edited else "none edited by hand"
    summary = f"{terminal.count(len(files), 'file')} {since}, {verdict}." if files else f"No file was {since}."
    terminal.echo(summary, err=True)
    sys.exit(terminal.FINDINGS if edited else terminal.CLEAN)
