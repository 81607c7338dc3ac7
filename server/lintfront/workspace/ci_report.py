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
        run, files, pin = self.run, self._files, self._pin
        parts = [run.arguments.command, files and f"on {files}", self._folder != "." and f"in {self._folder}"]
        origin = run.origin.place.describe(self.root) if run.origin else "assumed"
        pinned = f"ruff{pin.specifier} ({pin.origin.describe(self.root)})" if pin else "ruff is not pinned"
        return f"{', '.join(part for part in parts if part)} ({origin}); {pinned}"

    def as_json(self) -> dict[str, object]:
        return {
            "job": self.run.job,
            "command": self.run.arguments.command,
            "folder": self._folder,
            "files": self._files,
            "origin": self._place_as_json(self.run.origin.place) if self.run.origin else None,
            "pin": self._pin and {"version": self._pin.specifier, **self._place_as_json(self._pin.origin)},
            "ruff": self.ruff.version,
        }

    @property
    def _folder(self) -> str:
        return Path(os.path.relpath(self.run.cwd, self.root)).as_posix()

    @property
    def _files(self) -> str | None:
        """Which files are added to the command, if a hook or the like adds some."""
        is_hook = any(isinstance(each, TypeFilter) for each in self.run.filters)
        return ("the hook's files" if is_hook else "listed files") if self.run.names_files else None

    @property
    def _pin(self) -> Pin | None:
        return self.run.pin if self.run.pin and self.run.pin.specifier else None

    def _place_as_json(self, place: Place) -> dict[str, object]:
        return {"path": Path(os.path.relpath(place.path, self.root)).as_posix(), "line": place.line}


@dataclass(frozen=True)
class CiReport:
    runs: tuple[RunReport, ...] = ()
    assumptions: tuple[str, ...] = ()
    """Whole sentences, each naming the setting that settles it."""


def report_ci(decider: Decider, paths: Sequence[Path]) -> CiReport:
    """What CI runs where these files are, whether or not it reaches them."""
    pipeline = decider.pipeline(paths)
    samples = {
        run: path for path in {path.parent: path for path in paths}.values() for run in decider.pipeline([path]).runs
    }
    runs = (RunReport(run, decider.command(run, samples[run]).ruff, decider.root) for run in pipeline.runs)
    return CiReport(tuple(runs), tuple(each.text for each in pipeline.assumptions))
