"""The open files and their projects. Synchronous and thread-safe; no lock is held while a program runs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from lintfront.ci.states import State
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools.process import Cancellation, cancellable
from lintfront.workspace.discovery import is_home_or_above, python_files
from lintfront.workspace.preferences import Preferences
from lintfront.workspace.project import FileStatus, Project
from lintfront.workspace.projects import Projects


class Workspace:
    def __init__(self, preferences: Preferences, folders: Iterable[Path] = ()) -> None:
        self._buffers: dict[Path, Source] = {}
        self._real_paths: dict[Path, Path] = {}
        """Of the open files, by the path that the driver knows."""
        self.configure(preferences, folders)

    def configure(
        self,
        preferences: Preferences,
        folders: Iterable[Path] = (),
        by_folder: Mapping[Path, Preferences] = MappingProxyType({}),
    ) -> set[Path]:
        """This and the next four return the open files to check again."""
        self._preferences = preferences
        self._by_folder = {real_path(folder): own for folder, own in by_folder.items()}
        self._folders = [folder for folder in map(real_path, folders) if not is_home_or_above(folder)]
        return self._forget_configs()

    def update(self, source: Source) -> set[Path]:
        """A buffer was opened or edited."""
        real = self._real_paths[source.path] = self.real(source.path)
        self._buffers[real] = source if real == source.path else replace(source, path=real)
        return {source.path} | self._dependents(real)

    def close(self, path: Path) -> set[Path]:
        real = self._real_paths.pop(path, path)
        if real not in self._real_paths.copy().values():
            self._buffers.pop(real, None)
        return self._dependents(real)

    def changed(self, path: Path) -> set[Path]:
        """A file was created, changed or deleted on disk."""
        real = self.real(path)
        if self._projects.disk.has_changed(real) or self._projects.disk.has_changed(path):
            return self._forget_configs()
        return self._dependents(real)

    def refresh(self) -> set[Path]:
        """Notice changes on disk without a file watcher."""
        if self._projects.disk.is_stale():
            return self._forget_configs()
        return self._open_among({path for each in self._projects.known() for path in each.linter.analysis.refresh()})

    def take_outdated(self) -> set[Path]:
        """The real paths of the closed files whose findings may have gone with a change to another file."""
        return {path for each in self._projects.known() for path in each.linter.analysis.take_outdated()}

    def project(self, path: Path) -> Project:
        """Of a file or a folder."""
        real = self.real(path)
        return self._projects.of_folder(real if os.path.isdir(real) else real.parent)  # noqa: PTH112

    def by_project(self, paths: Iterable[Path]) -> dict[Project, list[Path]]:
        """For real paths, such as those of `files`."""
        return self._projects.group(paths)

    def files(self, folder: Path) -> list[Path]:
        """The real paths of the Python files in the folder that aren't ignored."""
        folder = real_path(folder)
        groups = self._projects.group(python_files(folder, self._projects.of_folder(folder).repository))
        return sorted(
            path
            for project, paths in groups.items()
            for path in paths
            if not project.why_excluded(path) and not self._excluded_from_outside(project, path)
        )

    def status(self, path: Path, cancel: Cancellation | None = None) -> FileStatus:
        try:
            with cancellable(cancel):
                return self.project(path).status(self.real(path))
        except LintfrontError as error:
            return FileStatus(State.PENDING, State.PENDING, str(error), error=True)

    def codebase(self, path: Path) -> Codebase:
        """What the migration's commands work on, for the project of a file or a folder."""
        project = self.project(path)
        project.require_settings()
        return project.codebase()

    def buffer(self, path: Path) -> Source | None:
        """The unsaved text of a real path, if it is open."""
        return self._buffers.get(path)

    def enter(self, source: Source) -> tuple[Project, Source] | None:
        """The file's project, and the source under its real path. None if the file is ignored."""
        real = self.real(source.path)
        project = self._projects.of_folder(real.parent)
        if project.why_ignored(real):
            return None
        source = source if real == source.path else replace(source, path=real)
        # The analysis reuses its work on the very object that is in the buffer.
        buffer = self._buffers.get(real)
        return project, buffer if buffer and buffer == source else source

    def _excluded_from_outside(self, project: Project, path: Path) -> bool:
        """A vendored project's own settings don't lift the `exclude` of the project around it."""
        if project.repository is None or project.root == project.repository.root:
            return False
        outer = self._projects.of_folder(project.root.parent)
        return project.root not in self._folders and bool(outer.why_excluded(path))

    def real(self, path: Path) -> Path:
        return self._real_paths.get(path) or real_path(path)

    def _forget_configs(self) -> set[Path]:
        self._projects = Projects(self._preferences, self._folders, self._buffers, self._by_folder)
        return set(self._real_paths)

    def _dependents(self, real: Path) -> set[Path]:
        return self._open_among(
            {path for each in self._projects.known() for path in each.linter.analysis.changed(real)}
        )

    def _open_among(self, real_paths: set[Path]) -> set[Path]:
        return {path for path, real in self._real_paths.copy().items() if real in real_paths}


def real_path(path: Path) -> Path:
    # Unlike `Path.resolve` before Python 3.13, this doesn't raise on a loop of links.
    return Path(os.path.realpath(path))
