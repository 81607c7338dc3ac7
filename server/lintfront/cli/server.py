"""`lintfront server`."""

from __future__ import annotations

import click


@click.command()
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Accepted for clients that pass it: the only transport."
)
@click.option("--clientProcessId", hidden=True, expose_value=False)
def server() -> None:
    """Run the language server on standard input and output."""
    from lintfront.lsp.supervisor.relay import Supervisor

    Supervisor().run()
