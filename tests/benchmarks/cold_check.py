"""The logging rules on a whole package from a cold start, beside pylint's."""

import os
import sys
from importlib.util import find_spec

import click

from tests.benchmarks.measuring import Row, alternately, run_to_end
from tests.lsp.wire import SERVER

ROUNDS = 3

CHECK = [SERVER[0], "check", "--select", "LF0"]
PYLINT = [sys.executable, "-m", "pylint", "--rcfile", os.devnull, "--disable=all", "--enable=logging", "-j2"]


def measure(subject):
    if not find_spec("pylint"):
        raise click.ClickException("This benchmark needs its peer: pip install pylint")
    package = str(subject.package)
    ours, theirs = alternately(
        ROUNDS,
        lambda: run_to_end([*CHECK, package], subject.root, exit_codes={0, 1})[0],
        lambda: run_to_end([*PYLINT, "--recursive=y", "--exit-zero", package], subject.root, exit_codes={0})[0],
    )
    yield Row("check --select LF0, cold", ours * 1000, "pylint -j2", theirs * 1000, "ms", at_most=1 / 15)
