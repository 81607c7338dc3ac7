"""The logging rules on a whole package from a cold start, beside pylint's or an earlier Lintfront."""

import os
import sys
from functools import partial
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


def measure_against_earlier(subject):
    if subject.earlier:
        commands = ([program, *CHECK[1:], str(subject.package)] for program in (CHECK[0], subject.earlier))
        runs = (partial(_milliseconds, command, subject.root) for command in commands)
        ours, theirs = alternately(ROUNDS, *runs)
        yield Row("check --select LF0, cold", ours, "the earlier version", theirs, "ms", at_most=0.75)


def _milliseconds(command, cwd):
    return run_to_end(command, cwd, exit_codes={0, 1})[0] * 1000
