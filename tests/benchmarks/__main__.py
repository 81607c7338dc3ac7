"""Time Lintfront beside its peers on any checkout: `python -m tests.benchmarks CHECKOUT`.

The two sides of each row take turns, so that a busy machine slows both alike. Nothing in the checkout is changed.
"""

import re
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from tests.benchmarks import cold_check, following, keystrokes, memory, scaling, startup
from tests.benchmarks.measuring import Subject
from tests.projects import RUFF

BENCHMARKS = {
    "keystrokes": keystrokes.measure,
    "check": cold_check.measure,
    "earlier": cold_check.measure_against_earlier,
    "startup": startup.measure,
    "memory": memory.measure,
    "workspace": memory.measure_workspace,
    "scaling": scaling.measure,
    "idle": following.measure_idle,
    "switch": following.measure_branch_switch,
}


@click.command(help=__doc__)
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--package", default=".", help="The folder to check, within the checkout.")
@click.option("--file", help="The file to type in, within the checkout. By default the package's largest that logs.")
@click.option("--ruff", type=click.Path(exists=True, resolve_path=True), help="The ruff for both sides to use.")
@click.option("--seed", default=0, help="Picks the lines that are typed.")
@click.option("--earlier", type=click.Path(exists=True), help="Another `lintfront` to compare a cold check with.")
@click.option("--only", multiple=True, type=click.Choice(list(BENCHMARKS)), help="Run just these.")
def main(checkout, package, file, ruff, seed, earlier, only):
    folder = checkout / package
    logging_files = (path for path in folder.rglob("*.py") if re.search(rb" (logger|LOG)\.", path.read_bytes()))
    typed_in = checkout / file if file else max(logging_files, key=lambda path: path.stat().st_size, default=None)
    if typed_in is None:
        raise click.UsageError(f"No file in {folder} calls a `logger`.")
    subject = Subject(checkout, folder, typed_in, ruff or str(RUFF), seed, earlier)
    table = Table("Work", "Lintfront", "Compared with", "Ratio", "Target", "Met")
    try:
        for name in only or BENCHMARKS:
            click.echo(f"Measuring {name}...", err=True)
            for row in BENCHMARKS[name](subject):
                table.add_row(*row.cells())
    finally:
        Console(markup=False, width=160).print(table)


main()
