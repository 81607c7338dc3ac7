"""What `init` and `migrate` both print of a plan."""

from __future__ import annotations

import os
import sys
from typing import NoReturn

import click

from lintfront.cli import terminal, text_output
from lintfront.workspace.migrating import Plan

diff_option = click.option(
    "--diff", is_flag=True, help="Print the changes as a diff and write nothing. Exits 1 if there are any."
)


def print_diff(plan: Plan) -> None:
    for change in plan.changes:
        text_output.print_diff(change.before, change.new)


def print_to_dos(plan: Plan, *, err: bool) -> None:
    for instruction in plan.manual:
        terminal.echo(f"{click.style('to do:', fg='red', bold=True)} {terminal.printable(instruction)}", err=err)


def changed_names(plan: Plan) -> str:
    return ", ".join(os.path.relpath(each.new.path) + " (deleted)" * each.is_deletion for each in plan.changes)


def conclude(plan: Plan, summary: str, *, diff: bool) -> NoReturn:
    """Write or show a plan that changes only configs, and exit."""
    if diff:
        print_diff(plan)
    else:
        plan.apply()
    for note in plan.notes + plan.warnings:
        terminal.echo(terminal.printable(note), err=diff)
    print_to_dos(plan, err=diff)
    terminal.echo(terminal.printable(summary), err=diff)
    sys.exit(terminal.FINDINGS if plan.manual or (diff and plan.changes) else terminal.CLEAN)
