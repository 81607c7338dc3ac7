"""Reading what a project's CI runs, with the ruffs that this user may run."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.runs import Run, TypeFilter
from lintfront.index.disk import Footprint
from lintfront.tools import ruff_cache
from lintfront.tools.config_files import ConfigFiles, Place
from lintfront.tools.git import Repository
from lintfront.tools.ruff import Ruff
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_finder import Pin, RuffFinder
from lintfront.workspace.discovery import is_home_or_above
from lintfront.workspace.preferences import Preferences


def make_decider(
    root: Path,
    repository: Repository | None,
    preferences: Preferences,
    folders: Sequence[Path],
    footprint: Footprint,
    files: ConfigFiles,
) -> Decider:
    top = repository.root if repository else root
    untrusted = [] if preferences.trusted else [each for each in (top, *folders) if not is_home_or_above(each)]
    finder = RuffFinder(
        footprint,
        top,
        named=preferences.ruff_path,
        interpreter=preferences.interpreter,
        untrusted=untrusted,
        may_install=preferences.install_ruff,
    )
    return Decider(root, repository, files, finder, folders)


@dataclass(frozen=True)
class RunReport:
    """One of CI's runs, as it is shown. Paths are relative to the folder that was asked for."""

    job: Job
    command: str
    folder: str
    files: str | None
    """Which files are added to the command, if a hook or the like adds some."""
    origin: Place | None
    """None if the run is assumed."""
    pin: Pin | None
    ruff: Ruff
    """The one that we run in its place."""
    root: Path

    def describe(self) -> str:
        """As `ruff check src, in api (Makefile:12); ruff==0.14.0 (uv.lock:340)`."""
        parts = [self.command, self.files and f"on {self.files}", self.folder != "." and f"in {self.folder}"]
        origin = self.origin.describe(self.root) if self.origin else "assumed"
        pin = f"ruff{self.pin.specifier} ({self.pin.origin.describe(self.root)})" if self.pin else "ruff is not pinned"
        return f"{', '.join(part for part in parts if part)} ({origin}); {pin}"

    def as_json(self) -> dict[str, object]:
        return {
            "job": self.job,
            "command": self.command,
            "folder": self.folder,
            "files": self.files,
            "origin": self._place_as_json(self.origin) if self.origin else None,
            "pin": self.pin and {"version": self.pin.specifier, **self._place_as_json(self.pin.origin)},
            "ruff": self.ruff.version,
        }

    def _place_as_json(self, place: Place) -> dict[str, object]:
        return {"path": Path(os.path.relpath(place.path, self.root)).as_posix(), "line": place.line}


@dataclass(frozen=True)
class CiReport:
    runs: tuple[RunReport, ...]
    assumptions: tuple[str, ...]
    """Whole sentences, each naming the setting that settles it."""

    @property
    def installable(self) -> list[str]:
        """The missing versions, as `install_ruff` takes them."""
        return list(dict.fromkeys(run.ruff.installable for run in self.runs if run.ruff.installable))


def report_ci(decider: Decider, paths: Iterable[Path], root: Path | None = None) -> CiReport:
    """What CI runs where these files are, whether or not it reaches them."""
    root, paths = root or decider.root, list(paths)
    pipeline = decider.pipeline(paths)
    samples = {
        run: path for path in {path.parent: path for path in paths}.values() for run in decider.pipeline([path]).runs
    }
    runs = (_report(run, decider.ruff_of(run, samples[run]), root) for run in pipeline.runs)
    return CiReport(tuple(runs), tuple(each.text for each in pipeline.assumptions))


def _report(run: Run, ruff: Ruff, root: Path) -> RunReport:
    is_hook = any(isinstance(each, TypeFilter) for each in run.filters)
    return RunReport(
        job=run.job,
        command=run.arguments.command,
        folder=Path(os.path.relpath(run.cwd, root)).as_posix(),
        files=("the hook's files" if is_hook else "listed files") if run.names_files else None,
        origin=run.origin.place if run.origin else None,
        pin=run.pin if run.pin and run.pin.specifier else None,
        ruff=ruff,
        root=root,
    )


def install_ruff(specifier: str) -> Path:
    """Into our cache, where the next `Workspace.refresh` finds it. Only call this when the user has asked."""
    return ruff_cache.install(specifier)
