"""What a project's CI runs, as `status` and the editor show it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.runs import Run, TypeFilter
from lintfront.tools.config_files import Place
from lintfront.tools.ruff import Ruff
from lintfront.tools.ruff_finder import Pin


@dataclass(frozen=True)
class RunReport:
    """One of CI's runs, as it is shown. Paths are relative to the folder that was asked for."""

    run: Run
    ruff: Ruff
    """The one that we run in its place."""
    root: Path

    def describe(self) -> str:
        """As `ruff check src, in api (Makefile:12); ruff==0.14.0 (uv.lock:340)`."""
        run, files, pin, folder = self.run, self._files, self._pin, self._name(self.run.cwd)
        parts = [run.arguments.command, files and f"on {files}", folder != "." and f"in {folder}"]
        origin = run.origin.place.describe(self.root) if run.origin else "assumed"
        pinned = f"ruff{pin.specifier} ({pin.origin.describe(self.root)})" if pin else "ruff is not pinned"
        return f"{', '.join(part for part in parts if part)} ({origin}); {pinned}"

    def as_json(self) -> dict[str, object]:
        def place(at: Place) -> dict[str, object]:
            return {"path": self._name(at.path), "line": at.line}

        return {
            "job": self.run.job,
            "command": self.run.arguments.command,
            "folder": self._name(self.run.cwd),
            "files": self._files,
            "origin": place(self.run.origin.place) if self.run.origin else None,
            "pin": self._pin and {"version": self._pin.specifier, **place(self._pin.origin)},
            "ruff": self.ruff.version,
        }

    @property
    def _files(self) -> str | None:
        """Which files are added to the command, if a hook or the like adds some."""
        is_hook = any(isinstance(each, TypeFilter) for each in self.run.filters)
        return ("the hook's files" if is_hook else "listed files") if self.run.names_files else None

    @property
    def _pin(self) -> Pin | None:
        return self.run.pin if self.run.pin and self.run.pin.specifier else None

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()


@dataclass(frozen=True)
class CiReport:
    runs: tuple[RunReport, ...] = ()
    assumptions: tuple[str, ...] = ()
    """Whole sentences, each naming the setting that settles it."""


def report_ci(decider: Decider, paths: Sequence[Path]) -> CiReport:
    """What CI runs where these files are, whether or not it reaches them."""
    pipeline = decider.pipeline(paths)
    one_per_folder = {path.parent: path for path in paths}.values()
    samples = {run: path for path in one_per_folder for run in decider.pipeline([path]).runs}
    runs = (RunReport(run, decider.command(run, samples[run]).ruff, decider.root) for run in pipeline.runs)
    return CiReport(tuple(runs), tuple(each.text for each in pipeline.assumptions))
