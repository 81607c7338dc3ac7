"""`lintfront server`."""

from __future__ import annotations

import gc

import click


@click.command()
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Accepted for clients that pass it: the only transport."
)
@click.option("--clientProcessId", hidden=True, expose_value=False)
def server() -> None:
    """Run the language server on standard input and output."""
    # Loading the protocol's types leaves no garbage, and looking for some would add a tenth to the start-up.
    gc.disable()
    from lintfront.lsp.server import serve

    # Nor is it looked through later: a full collection would stall a keystroke for several times its usual cost.
    gc.freeze()
    gc.enable()
    serve()
