"""Writing to a terminal, where the user's text must stay text."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import click

CLEAN, FINDINGS, FAILED = 0, 1, 2

# Control characters, line and paragraph separators, bidirectional overrides, and undecodable bytes of a file name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def is_styled(*, err: bool = False) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stderr if err else sys.stdout).isatty()


def echo(text: str = "", *, err: bool = False) -> None:
    click.echo(text, err=err, color=is_styled(err=err))


def error(message: str) -> None:
    echo(f"{click.style('error:', fg='red', bold=True)} {printable(message)}", err=True)


def warning(*messages: str) -> None:
    """Each once, however many files gave rise to it."""
    for message in dict.fromkeys(messages):
        echo(f"{click.style('warning:', fg='yellow', bold=True)} {printable(message)}", err=True)


@lru_cache(maxsize=1)
def _real_folder(folder: Path) -> Path:
    from lintfront.workspace.paths import real_path  # The server's supervisor must not load the core.

    return real_path(folder)


def relative(path: Path) -> str:
    """From the working directory if the path is inside it."""
    cwd = _real_folder(Path.cwd())
    return str(path.relative_to(cwd) if path.is_relative_to(cwd) else path)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int, int], None]]:
    """A bar on stderr if that is a terminal. Call the result with the number of steps done, and their total."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    columns = description, BarColumn(), TaskProgressColumn("{task.completed}/{task.total}")
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done, total: bar.update(task, completed=done, total=total)
