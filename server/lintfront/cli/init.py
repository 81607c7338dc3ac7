"""`lintfront init`: set ruff up from the project's old tools."""

from __future__ import annotations

from pathlib import Path

import click

from lintfront.cli import terminal
from lintfront.cli.plan_output import changed_names, conclude, diff_option
from lintfront.cli.targets import install_ruff_option, ruff_option
from lintfront.workspace import Preferences, Workspace
from lintfront.workspace.migrating import plan_set_up, planned


@click.command(short_help="Set ruff up from flake8, pylint, isort or black, with every file pending.")
@click.option(
    "--format/--no-format",
    "formats",
    default=None,
    help="Adopt ruff's formatter, or don't. By default, only a project that had a formatter gets it.",
)
@diff_option
@ruff_option
@install_ruff_option
def init(formats: bool | None, diff: bool, ruff_path: Path | None, install_ruff: bool) -> None:
    """Write ruff's config from the settings of the tools that it replaces, and run ruff wherever those run.

    Every file starts out pending, so CI stays as it is. What can't be carried over is listed.
    """
    workspace = Workspace(Preferences(ruff_path=ruff_path, install_ruff=install_ruff), [Path.cwd()])
    with terminal.progress("Reading"):
        plan = planned(workspace, Path.cwd(), lambda codebase: plan_set_up(codebase, formats=formats))
    pending = terminal.count(len(plan.files), "file")
    done = f"{'Would write' if diff else 'Wrote'} {changed_names(plan)}, with {pending} pending."
    following = " `lintfront status` suggests a first batch, and `lintfront migrate PATH` migrates it."
    conclude(plan, done + (" CI isn't ready: see `to do`." if plan.manual else following * (not diff)), diff=diff)
