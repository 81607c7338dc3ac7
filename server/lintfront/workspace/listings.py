"""The Python files under a folder, listed once and then again only when files have come or gone."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock

from lintfront.errors import LintfrontError
from lintfront.index.stamps import Stamps
from lintfront.tools.config_files import signature
from lintfront.tools.git import Repository
from lintfront.tools.process import Cancellation, cancellable
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES
from lintfront.workspace.discovery import python_files


class Listings:
    def __init__(self) -> None:
        self._listings: dict[tuple[Path, Repository | None], _Listing] = {}
        self._lock = Lock()

    def files(self, folder: Path, repository: Repository | None) -> frozenset[Path]:
        key = (folder, repository)
        if key not in self._listings:
            self._listings.setdefault(key, _Listing(*key))
        return self._listings[key].files

    def refresh(self) -> bool:
        """Whether any of the lists has changed."""
        with self._lock:
            before = self._listings.copy()
            fresh = {key: _Listing(*key) for key, listing in before.items() if listing.may_be_stale()}
            self._listings.update(fresh)
            return any(listing.files != before[key].files for key, listing in fresh.items())


class _Listing:
    def __init__(self, folder: Path, repository: Repository | None) -> None:
        self._stamps = Stamps()
        self._names: dict[Path, frozenset[str]] = {}
        self._git_files: dict[Path, object] = {}
        # It is kept for later checks, so it isn't cut short with the one that asked.
        with cancellable(Cancellation()):
            self._watch(folder, repository)
            self.files = frozenset(python_files(folder, repository))

    def may_be_stale(self) -> bool:
        # Saving by renaming changes a folder's stamp, but not its names.
        is_relisted = any(_names(folder) != self._names[folder] for folder in self._stamps.suspects())
        return is_relisted or any(signature(path) != seen for path, seen in self._git_files.items())

    def _watch(self, top: Path, repository: Repository | None) -> None:
        """Every folder that git doesn't ignore, since a file may appear in any."""
        ignored: set[Path] = set()
        if repository:
            with suppress(LintfrontError):
                self._watch_git(repository.git_path("index"), repository.git_path("info/exclude"))
                self._watch_git(*(each / ".gitignore" for each in top.parents if each.is_relative_to(repository.root)))
                ignored = _ignored_folders(repository)
        pending = [top]
        while pending:
            folder = pending.pop()
            self._stamps.take(folder)
            names = self._names[folder] = _names(folder)
            if ".gitignore" in names:
                self._watch_git(folder / ".gitignore")
            for child in (child for child in _subfolders(folder) if child not in ignored):
                if repository is None and os.path.lexists(child / ".git"):
                    self._watch(child, Repository(child))
                else:
                    pending.append(child)

    def _watch_git(self, *paths: Path) -> None:
        self._git_files.update({path: signature(path) for path in paths})


def _ignored_folders(repository: Repository) -> set[Path]:
    names = repository.names("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    # The list also has folders that merely hold nothing but ignored files.
    folders = [repository.root / name for name in names if name.endswith("/")]
    return repository.ignored(folders) if folders else set()


def _names(folder: Path) -> frozenset[str]:
    with suppress(OSError):
        return frozenset(os.listdir(folder))  # noqa: PTH208 - only the names are needed
    return frozenset()


def _subfolders(folder: Path) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name not in DEFAULT_EXCLUDES and entry.is_dir(follow_symlinks=False):
                yield folder / entry.name
