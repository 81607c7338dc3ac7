"""The open files and their projects. Synchronous and thread-safe; no lock is held while a program runs."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from threading import RLock
from types import MappingProxyType
from typing import TypeVar

from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.ci.states import State
from lintfront.config import OWN_CONFIG
from lintfront.errors import LintfrontError
from lintfront.grouping import grouped
from lintfront.index.disk import Disk, Footprint
from lintfront.index.once import Once
from lintfront.linting.results import Checked
from lintfront.linting.turns import Keystroke, keystroke_in
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools.git import Repository
from lintfront.tools.process import Cancellation, cancellable, dismiss_waiting, raise_if_cancelled
from lintfront.tools.ruff_config import RUFF_CONFIG_NAMES
from lintfront.workspace import checking
from lintfront.workspace.file import File
from lintfront.workspace.listings import Listings
from lintfront.workspace.paths import is_home_or_above, real_path
from lintfront.workspace.project import FileStatus, Preferences, Project, Shared

T = TypeVar("T")

_MOST_PLANS = 6
_LOOK_SECONDS = 0.02

CONFIG_NAMES = (*RUFF_CONFIG_NAMES, OWN_CONFIG, *HOOK_CONFIGS, ".gitignore", ".ignore")
_ROOT_MARKERS = (*RUFF_CONFIG_NAMES, *HOOK_CONFIGS, "setup.py", "setup.cfg")


@dataclass(frozen=True)
class Outdated:
    """The files whose findings may have changed, other than by an edit to their buffer."""

    real_paths: set[Path]
    open_files: set[Path]
    """By the paths that the driver knows."""
    is_everything: bool
    """Whether the configs or the set of files have changed."""


class Workspace:
    def __init__(self, preferences: Preferences, folders: Iterable[Path] = (), *, is_live: bool = False) -> None:
        """Only if it `is_live`, as in a server, does it keep track of what each finding rests on."""
        self._buffers: dict[Path, Source] = {}
        self._real_paths: dict[Path, Path] = {}
        """Of the open files, by the path that the driver knows."""
        self.disk = Disk()
        self.listings = Listings(self.disk, is_live=is_live)
        self._listed_version = self._batches = 0
        self._lock = RLock()
        self._outdated: set[Path] = set()
        self._is_all_outdated = False
        self.configure(preferences, folders)

    def configure(
        self,
        preferences: Preferences,
        folders: Iterable[Path] = (),
        by_folder: Mapping[Path, Preferences] = MappingProxyType({}),
    ) -> None:
        with self._lock:
            self._preferences = preferences
            self._by_folder = {real_path(folder): own for folder, own in by_folder.items()}
            self._folders = [folder for folder in map(real_path, folders) if not is_home_or_above(folder)]
            self._forget_configs()

    def update(self, source: Source) -> None:
        """A buffer was opened or edited."""
        real = self._real_paths[source.path] = self.real(source.path)
        self._buffers[real] = _under(real, source)
        self._tell_projects(real)

    @contextmanager
    def typing_in(self, source: Source) -> Iterator[Keystroke]:
        """Update the buffer. Checks inside the block go ahead of all others, and leave out what would take long."""
        with keystroke_in(self.real(source.path)) as keystroke:
            self.update(source)
            yield keystroke

    def prepare(self, path: Path) -> None:
        """Do in the background what the first keystroke in this file would otherwise have to put off."""
        project = self.project(path)
        if not project.why_ignored(self.real(path)):
            project.linter.analysis.prepare()

    def close(self, path: Path) -> None:
        real = self._real_paths.pop(path, path)
        if real not in self._real_paths.copy().values():
            self._buffers.pop(real, None)
        self._tell_projects(real)

    def refresh(self) -> bool:
        """Look at the disk, and take in all that has changed there as one batch. Gives whether anything has."""
        self.disk.look()
        if self._projects.shared.footprint.is_stale():
            self._forget_configs()
        self.listings.refresh()
        # Each change is handed out once, so a batch is always finished, and whoever looks next waits for that.
        with self._lock, cancellable(Cancellation()):
            changed, version = self.disk.take_changes(), self.listings.version
            is_relisted, self._listed_version = version != self._listed_version, version
            for project in self._projects.known() if changed or is_relisted else ():
                if is_relisted:
                    project.linter.ruff_results.forget()
                project.linter.analysis.refresh(changed)
            self._outdated |= changed
            self._is_all_outdated |= is_relisted
            self._batches += bool(changed)
        return bool(changed)

    def plan(self, planner: Callable[[], T], path: Path | None = None) -> T:
        """Work out edits, and again if the disk was not as they took it to be. Nothing to edit is a false result.

        Edits to one file give its `path`, so that a save with nothing to do looks at few configs.
        """
        near = path and self.real(path)
        batches, edits = self._batches, self._on_settled_configs(planner, near)
        if edits and self.listings.is_live and (self.refresh() or batches != self._batches):
            return self._on_settled_configs(planner, near)
        return edits

    def take_outdated(self) -> Outdated:
        """Since the last call."""
        paths = {path for project in self._projects.known() for path in project.linter.analysis.take_outdated()}
        with self._lock:
            paths, is_all = paths | self._outdated, self._is_all_outdated
            self._outdated, self._is_all_outdated = set(), False
        open_files = {path for path, real in self._real_paths.copy().items() if is_all or real in paths}
        return Outdated(paths, open_files, is_all)

    def project(self, path: Path) -> Project:
        """Of a file or a folder."""
        real = self.real(path)
        return self._projects.of_folder(real if os.path.isdir(real) else real.parent)  # noqa: PTH112

    def by_project(self, paths: Iterable[Path]) -> dict[Project, list[Path]]:
        """For real paths, such as those of `files`."""
        projects = self._projects
        return grouped((projects.of_folder(path.parent), path) for path in paths)

    def files(self, folder: Path) -> list[Path]:
        """The real paths of the Python files in the folder that aren't ignored."""
        folder = real_path(folder)
        listing = self.listings.of(folder, self._projects.of_folder(folder).repository, is_fresh=True)
        groups = self.by_project(listing.python_files())
        return sorted(
            path
            for project, paths in groups.items()
            for path in paths
            if not project.why_excluded(path) and not self._excluded_from_outside(project, path)
        )

    def status(self, path: Path) -> FileStatus:
        try:
            return self.project(path).status(self.real(path))
        except LintfrontError as error:
            return FileStatus(State.PENDING, State.PENDING, str(error), error=True)

    def codebase(self, path: Path) -> Codebase:
        """What the migration's commands work on, for the project of a file or a folder."""
        project = self.project(path)
        project.require_settings()
        return project.codebase()

    def file(self, source: Source) -> File:
        real = self.real(source.path)
        project = self._projects.of_folder(real.parent)
        return File(project, _under(real, source), bool(project.why_ignored(real)))

    def check(self, paths: Iterable[Path]) -> Iterator[tuple[Source, Checked]]:
        """All findings of saved files from `files`."""
        for project, group in self.by_project(paths).items():
            yield from checking.check_saved(project, group)

    def _excluded_from_outside(self, project: Project, path: Path) -> bool:
        """A vendored project's own settings don't lift the `exclude` of the project around it."""
        if project.repository is None or project.root == project.repository.root:
            return False
        outer = self._projects.of_folder(project.root.parent)
        return project.root not in self._folders and bool(outer.why_excluded(path))

    def real(self, path: Path) -> Path:
        return self._real_paths.get(path) or real_path(path)

    def _on_settled_configs(self, planner: Callable[[], T], near: Path | None) -> T:
        """A config that is being saved may be empty or half written, for us and for ruff, which reads it itself."""

        def has_held(footprint: Footprint) -> bool:
            while not footprint.look(near):
                if not footprint.is_settling():
                    return True
                raise_if_cancelled()
                time.sleep(_LOOK_SECONDS)
            if footprint is self._projects.shared.footprint:
                self._forget_configs()
            return False

        for _ in range(_MOST_PLANS):
            before = self._projects.shared.footprint
            try:
                result = planner()
            except LintfrontError:
                if has_held(before):
                    raise
            else:
                if has_held(before) and before is self._projects.shared.footprint:
                    return result
        raise LintfrontError("The project's configs keep changing, so nothing was edited. Try again.")

    def _forget_configs(self) -> None:
        with self._lock:
            shared = Shared(self._folders, self._buffers, self.listings)
            self._projects = Projects(self._preferences, self._by_folder, shared)
            self._is_all_outdated = True
        dismiss_waiting()

    def _tell_projects(self, real: Path) -> None:
        for project in self._projects.known():
            project.linter.analysis.changed(real)


class Projects:
    """Which project a file belongs to. It is all learnt from configs, and thrown away when one changes."""

    def __init__(self, preferences: Preferences, by_folder: Mapping[Path, Preferences], shared: Shared) -> None:
        """`by_folder` has the preferences of the workspace folders that have their own."""
        self._preferences, self._own_preferences, self.shared = preferences, by_folder, shared
        self._by_root: Once[tuple[Path, Path | None], Project] = Once()
        self._by_folder: Once[Path, Project] = Once()

    def known(self) -> list[Project]:
        return list(self._by_root.filled.values())

    def of_folder(self, folder: Path) -> Project:
        return self._by_folder.get(folder, lambda: self._project_at(folder, *self._locate(folder)))

    def _project_at(self, folder: Path, root: Path | None, repository: Repository | None) -> Project:
        return self._by_root.get(
            (root or folder, self._opened_apart(folder, root or folder)),
            lambda: Project(root or folder, repository, self._preferences_in(folder), self.shared, is_loose=not root),
        )

    def _preferences_in(self, folder: Path) -> Preferences:
        found = (self._own_preferences.get(each) for each in (folder, *folder.parents))
        return next(filter(None, found), self._preferences)

    def _opened_apart(self, folder: Path, root: Path) -> Path | None:
        """The workspace folder around this one, if its preferences differ from those at the project's root."""
        if self._preferences_in(folder) == self._preferences_in(root):
            return None
        return next(each for each in (folder, *folder.parents) if each in self._own_preferences)

    def _locate(self, folder: Path) -> tuple[Path | None, Repository | None]:
        """The root is the nearest folder with our settings, or else the top of the repository."""
        above = [folder, *folder.parents]
        top = next((each for each in above if self.shared.footprint.exists(each / ".git")), None)
        repository = Repository(top) if top else None
        if top and repository:
            above = above[: above.index(top) + 1]
            opened = (each for each in reversed(above[:-1]) if each in self.shared.folders)
            # A folder that the user opened or named is checked, even if a repository around it ignores it.
            if ignored := next((each for each in opened if self._is_ignored(each, repository)), None):
                above, repository = above[: above.index(ignored) + 1], None
        if root := next((each for each in above if self._has_settings(each)), None):
            return root, repository
        if repository:
            return repository.root, repository
        return self._root_without_git(above), None

    def _has_settings(self, folder: Path) -> bool:
        configs = self.shared.configs
        return bool(configs.source(folder / OWN_CONFIG)) or configs.configures(folder, "lintfront")

    def _root_without_git(self, above: list[Path]) -> Path | None:
        """The outermost sign of a project inside the opened folder, or else the nearest one above it."""
        marked = [each for each in above if any(self.shared.footprint.exists(each / name) for name in _ROOT_MARKERS)]
        marked = [each for each in marked if not is_home_or_above(each)]
        opened = next((each for each in reversed(above) if each in self.shared.folders), None)
        inside = [each for each in marked if opened and each.is_relative_to(opened)]
        return inside[-1] if inside else marked[0] if marked else opened

    def _is_ignored(self, folder: Path, repository: Repository) -> bool:
        return self.shared.listings.of(repository.root, repository).ignores([folder])[folder]


def _under(real: Path, source: Source) -> Source:
    # As text, since on Windows `c:/a` equals `C:/A`.
    return source if str(real) == str(source.path) else replace(source, path=real)
