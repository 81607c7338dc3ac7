"""`lintfront rule`: a rule's documentation."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterable

import click

from lintfront.cli import terminal
from lintfront.config import suggestion
from lintfront.errors import LintfrontError
from lintfront.findings import Rule
from lintfront.workspace.rules import RULES, find_rule, summary


@click.command()
@click.argument("code", required=False)
@click.option("--all", "show_all", is_flag=True, help="Print the documentation of every rule.")
def rule(code: str | None, show_all: bool) -> None:
    """Explain a rule, given its CODE or name, or list them all."""
    if code:
        _print_pages([_find(code)])
    elif show_all:
        _print_pages(RULES)
    else:
        longest = max(len(each.name) for each in RULES)
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
        for each in RULES:
            label = f"{each.code}  {each.name:<{longest}}  "
            terminal.echo(textwrap.fill(summary(each), width, initial_indent=label, subsequent_indent=" " * len(label)))


def _find(code: str) -> Rule:
    if found := find_rule(code):
        return found
    advice = suggestion(code, (each.name for each in RULES))
    raise LintfrontError(f"unknown rule `{code}`.{advice} `lintfront rule` lists ours; `ruff rule` explains ruff's.")


def _print_pages(rules: Iterable[Rule]) -> None:
    text = "\n\n".join(f"# {each.name} ({each.code})\n\n{each.documentation.strip()}" for each in rules)
    if not sys.stdout.isatty():
        terminal.echo(text)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console()
    console.print(Markdown(text, code_theme="ansi_dark"), width=min(console.width, 100))
