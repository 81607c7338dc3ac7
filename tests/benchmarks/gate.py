"""The gate's cost on a repository's own commits: `python -m tests.benchmarks.gate REPOSITORY [COMMIT...]`.

Each commit is gated against its parent, in a clone. Time is the processor's, child processes included.
"""

import resource
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from tests.benchmarks.measuring import Row, alternately, run_to_end
from tests.lsp.wire import SERVER

ONE_FILE, ANY_COMMIT = 1 / 3, 1.3
"""The targets, as shares of a full check."""


@click.command(help=__doc__)
@click.argument("repository", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("commits", nargs=-1)
@click.option("--last", default=20, help="How many of the latest commits that change Python to take as well.")
@click.option("--rounds", default=1, help="How often to run each side. The median counts.")
@click.option("--lintfront", default=SERVER[0], help="Another `lintfront` to measure.")
def main(repository, commits, last, rounds, lintfront):
    latest = _git(repository, "log", "--no-merges", f"--max-count={last}", "--format=%h", "--", "*.py")
    table = Table("Commit", "The gate", "Compared with", "Ratio", "Target", "Met")
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, repository.name)
        _git(repository, "clone", "--quiet", "--shared", "--no-checkout", ".", clone)
        gate, full = (
            partial(_seconds, [lintfront, "check", option], clone) for option in ("--baseline=HEAD^", "--no-baseline")
        )
        for commit in [*commits, *latest]:
            click.echo(f"Measuring {commit}...", err=True)
            _git(clone, "checkout", "--quiet", "--detach", commit)
            files = len(_git(clone, "diff", "--name-only", "HEAD^"))
            ours, theirs = alternately(rounds, gate, full)
            target = ONE_FILE if files == 1 else ANY_COMMIT
            table.add_row(*Row(f"{commit}, {files} changed", ours, "a full check", theirs, "s", target).cells())
    Console(markup=False, width=160).print(table)


def _git(folder, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True).splitlines()


def _seconds(command, cwd):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_to_end(command, cwd, exit_codes={0, 1})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


main()
