"""CI as data: the runs of ruff that it makes. Everything downstream of the readers sees only this."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from lintfront.tools.config_files import Place
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.ruff_finder import Pin


@dataclass(frozen=True, eq=False)
class Run:
    """One command of CI that starts ruff."""

    arguments: RuffArguments
    cwd: Path
    origin: Place | None
    """Where the command is written. None if it is assumed."""
    pin: Pin | None = None

    @property
    def job(self) -> Job:
        return self.arguments.job

    @property
    def command(self) -> str:
        """As typed in `cwd`, less the options for output and fixing."""
        return shlex.join(["ruff", self.job.subcommand, *self.arguments.words, *self.arguments.paths])

    def folder(self, root: Path) -> str:
        return Path(os.path.relpath(self.cwd, root)).as_posix()


@dataclass(frozen=True)
class Pipeline:
    runs: tuple[Run, ...] = ()
    assumptions: tuple[str, ...] = ()
    """Whole sentences. Each says what couldn't be read, what was assumed, and which setting settles it."""
