"""One project under one version of its configs. Paths here are real: links were resolved at the door."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.ci.states import State
from lintfront.config import Settings
from lintfront.errors import LintfrontError
from lintfront.linting.analysis import Analysis
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import ConfigFiles, Disk, signature
from lintfront.tools.declared_python import oldest_python
from lintfront.tools.environment import environments, site_dirs
from lintfront.tools.git import Repository
from lintfront.tools.ruff import Ruff
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace.ci_setup import RunReport, make_decider, report_ci
from lintfront.workspace.discovery import python_files
from lintfront.workspace.linter_setup import make_linter, read_settings
from lintfront.workspace.listings import Listings
from lintfront.workspace.preferences import Preferences


@dataclass(frozen=True)
class FileStatus:
    lint: State
    format: State
    reason: str
    ruff: Ruff | None = None
    error: bool = False
    """Whether a broken config leaves the states unknown. The reason then says what is broken."""


@dataclass(frozen=True)
class FileCi:
    runs: tuple[RunReport, ...] = ()
    assumptions: tuple[str, ...] = ()


class Project:
    def __init__(
        self,
        root: Path,
        repository: Repository | None,
        *,
        is_loose: bool,
        preferences: Preferences,
        folders: Sequence[Path],
        disk: Disk,
        files: ConfigFiles,
        buffers: Mapping[Path, Source],
        listings: Listings | None,
    ) -> None:
        """`is_loose` is for files outside any project: their folder serves as one, but not what lies below it.

        Only a server has `listings`.
        """
        self.root, self.repository = root, repository
        self._is_loose = is_loose
        self._is_installed = "site-packages" in root.parts and not repository and root not in folders
        self.preferences, self._disk, self._buffers = preferences, disk, buffers
        self._git_ignored: dict[Path, bool] = {}
        self._git_index: object = None
        self._listings = listings
        self._files: dict[str, list[Path]] = {}

        self.settings_problem: str | None = None
        try:
            self.settings = read_settings(files, root)
        except LintfrontError as error:
            # The logging rules carry on with the defaults.
            self.settings, self.settings_problem = Settings(), str(error)

        top = repository.root if repository else root
        found = environments(root, top, preferences.interpreter, disk)
        self.decider = make_decider(root, repository, preferences, folders, disk, files)
        analysis = Analysis(
            root,
            project_files=self.files,
            takes_buffer=self._takes_buffer,
            whole_repository=lambda ending: (
                list(python_files(top, repository, ending)) if repository else self._found(ending)
            ),
            top=top,
            oldest_python=_oldest_python(files, root, top),
            is_live=listings is not None,
            buffers=buffers,
            site_dirs=lambda: site_dirs(found),
            loggers={**dict.fromkeys(self._logger_objects(), "auto"), **self.settings.loggers},
            preferred_imports=self.settings.preferred_imports,
        )
        self.linter = make_linter(analysis, self.settings, preferences, self.decider, repository, disk, buffers)

    def files(self, ending: str = "") -> list[Path]:
        """The Python files under the root that aren't ignored."""
        files = self._files
        if ending not in files:
            files[ending] = [path for path in self._found(ending) if not self.why_excluded(path)]
        return files[ending]

    def refresh(self, *, is_relisted: bool) -> set[Path]:
        """Notice changes on disk. Returns the files that git has begun or ceased to ignore."""
        if is_relisted or self._is_loose:
            self._files = {}
        if is_relisted:
            self.linter.ruff_results.forget()
        before = self._git_ignored
        # Git ignores no file that it tracks.
        if before and self._git_index != (git_index := self._git_index_path and signature(self._git_index_path)):
            self._git_index, self._git_ignored = git_index, before | self._ask_git(list(before))
        self.linter.analysis.refresh()
        return {path for path, was_ignored in before.copy().items() if self._git_ignored.get(path) != was_ignored}

    def codebase(self) -> Codebase:
        """For the migration's commands, with the unsaved text of sources and configs."""
        buffers = dict(self._buffers)
        found = sorted(python_files(self.root, self.repository))
        files = [path for path in found if not self.why_excluded(path)]
        decider = self.decider.under(self.decider.files.replacing(buffers))
        return Codebase(decider, self.linter, self.repository, files, found, buffers)

    def why_excluded(self, path: Path) -> str | None:
        """Why a file is ignored, leaving git aside."""
        if name := self.decider.configs.default_exclude(self.root, path):
            return f"ruff excludes `{name}` folders by default"
        if self._is_installed:
            return "it belongs to an installed package"
        pattern = next((each for each in self.settings.exclude if globs.covers(each, self.root, path)), None)
        return None if pattern is None else f'Lintfront\'s `exclude` has "{pattern}"'

    def why_ignored(self, path: Path) -> str | None:
        if (is_ignored := self._git_ignored.get(path)) is None:
            is_ignored = self._git_ignored[path] = self._ask_git([path])[path]
        return self.why_excluded(path) or ("git ignores it" if is_ignored else None)

    def ask_git_about(self, paths: Iterable[Path]) -> None:
        """So that `why_ignored` needn't run git for each."""
        self._git_ignored.update(self._ask_git([path for path in paths if path not in self._git_ignored]))

    def status(self, path: Path) -> FileStatus:
        if reason := self.why_ignored(path):
            return FileStatus(State.IGNORED, State.IGNORED, reason)
        self.require_settings()
        decision = self.decider.decide_one(path)
        return FileStatus(decision.lint, decision.format, decision.reason(self.root), self.ruff_for(path))

    def ci(self, path: Path) -> FileCi:
        """What CI runs around the file."""
        if not self.decider.decide_one(path).adopted:
            return FileCi()
        report = report_ci(self.decider, [path])
        return FileCi(report.runs, report.assumptions)

    def ruff_for(self, path: Path) -> Ruff | None:
        return self.decider.main_command(Job.LINT, path).ruff if self.decider.decide_one(path).adopted else None

    def require_settings(self) -> None:
        """Before changing files: the defaults may take in code that the broken settings exclude."""
        if self.settings_problem:
            raise LintfrontError(self.settings_problem)

    def plan(self, path: Path) -> RuffPlan:
        """What ruff does to the file."""
        return self.decider.decide_one(path).plan if self.preferences.ruff_enabled else RuffPlan()

    @cached_property
    def _git_index_path(self) -> Path | None:
        with suppress(LintfrontError):
            return self.repository.git_path("index") if self.repository else None
        return None

    def _ask_git(self, paths: Sequence[Path]) -> dict[Path, bool]:
        """Whether it ignores each."""
        ignored: set[Path] = set()
        if self.repository and paths:
            top = self.repository.root
            folders = {folder for path in paths for folder in path.parents if folder.is_relative_to(top)}
            self._disk.watch(top / ".git/info/exclude", *(folder / ".gitignore" for folder in folders))
            # Where git is missing or refuses the repository, nothing is known to be ignored.
            with suppress(LintfrontError):
                ignored = self.repository.ignored(paths)
        return {path: path in ignored for path in paths}

    def _found(self, ending: str) -> list[Path]:
        """With those that our settings exclude."""
        if self._is_loose:
            return list(self.root.glob(f"*{ending or '.py'}"))
        if self._listings:
            return [path for path in self._listings.files(self.root, self.repository) if path.name.endswith(ending)]
        return list(python_files(self.root, self.repository, ending))

    def _takes_buffer(self, path: Path) -> bool:
        is_inside = path.parent == self.root if self._is_loose else path.is_relative_to(self.root)
        # A repository inside this one is a project of its own.
        folders = path.parents[: len(path.parts) - len(self.root.parts) - 1] if is_inside else ()
        return (
            is_inside and not any(self._disk.exists(each / ".git") for each in folders) and not self.why_ignored(path)
        )

    def _logger_objects(self) -> list[str]:
        # A broken ruff config is reported where ruff is needed.
        with suppress(LintfrontError):
            if config := self.decider.configs.nearest(self.root):
                return config.logger_objects
        return []


def _oldest_python(files: ConfigFiles, root: Path, top: Path) -> tuple[int, int] | None:
    # A config that doesn't parse is reported where it is needed.
    with suppress(LintfrontError):
        if declared := oldest_python(files, root, top):
            return declared.version
    return None
