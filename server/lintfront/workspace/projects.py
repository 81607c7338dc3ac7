"""Which project a file belongs to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.config import OWN_CONFIG
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.config_files import ConfigFiles, Disk
from lintfront.tools.git import Repository
from lintfront.tools.ruff_config import RUFF_CONFIG_NAMES
from lintfront.workspace.discovery import is_home_or_above
from lintfront.workspace.listings import Listings
from lintfront.workspace.preferences import Preferences
from lintfront.workspace.project import Project

CONFIG_NAMES = (*RUFF_CONFIG_NAMES, OWN_CONFIG, *HOOK_CONFIGS, ".gitignore", ".ignore")
CI_PATTERNS = (
    "**/.github/**/*.{yml,yaml}",
    "**/{.gitlab-ci.yml,Makefile,justfile,Justfile,tox.ini,tox.toml,hatch.toml,.lintrunner.toml,setup.cfg,pyvenv.cfg}",
    "**/{uv,poetry,pdm}.lock",
    "**/*requirements*.txt",
    "**/*.sh",
)
"""For a file watcher: the usual files that CI's runs are read from. A change to any other shows at the next refresh."""
_ROOT_MARKERS = (*RUFF_CONFIG_NAMES, *HOOK_CONFIGS, "setup.py", "setup.cfg")


class Projects:
    """Everything that was learnt from configs. When one changes, all of this is thrown away."""

    def __init__(
        self,
        preferences: Preferences,
        folders: Sequence[Path],
        buffers: Mapping[Path, Source],
        by_folder: Mapping[Path, Preferences] | None = None,
        listings: Listings | None = None,
    ) -> None:
        """`by_folder` has the preferences of the workspace folders that have their own."""
        self.disk = Disk()
        self._files = ConfigFiles(self.disk.read, self.disk.children, self.disk.mentions, self.disk.glance)
        self._preferences, self._folders, self._buffers = preferences, folders, buffers
        self._own_preferences, self._listings = by_folder or {}, listings
        self._by_root: dict[tuple[Path, Path | None], Project] = {}
        self._by_folder: dict[Path, Project] = {}
        self._ignored_folders: dict[Path, bool] = {}

    def known(self) -> list[Project]:
        return list(self._by_root.values())

    def of_folder(self, folder: Path) -> Project:
        if folder not in self._by_folder:
            root, repository = self._locate(folder)
            opened = self._opened_apart(folder, root or folder)
            project = self._by_root.get((root or folder, opened)) or Project(
                root or folder,
                repository,
                is_loose=root is None,
                preferences=self._preferences_in(folder),
                folders=self._folders,
                disk=self.disk,
                files=self._files,
                buffers=self._buffers,
                listings=self._listings,
            )
            # If two threads got here, both take the first one's.
            self._by_folder[folder] = self._by_root.setdefault((project.root, opened), project)
        return self._by_folder[folder]

    def group(self, paths: Iterable[Path]) -> dict[Project, list[Path]]:
        groups = defaultdict(list)
        for path in paths:
            groups[self.of_folder(path.parent)].append(path)
        return groups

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
        top = next((each for each in above if self.disk.exists(each / ".git")), None)
        repository = Repository(top) if top else None
        if top and repository:
            above = above[: above.index(top) + 1]
            opened = (each for each in reversed(above[:-1]) if each in self._folders)
            # A folder that the user opened or named is checked, even if a repository around it ignores it.
            if ignored := next((each for each in opened if self._is_ignored(each, repository)), None):
                above, repository = above[: above.index(ignored) + 1], None
        if root := next((each for each in above if self._has_settings(each)), None):
            return root, repository
        if repository:
            return repository.root, repository
        return self._root_without_git(above), None

    def _has_settings(self, folder: Path) -> bool:
        return bool(self._files.source(folder / OWN_CONFIG)) or self._files.configures(folder, "lintfront")

    def _root_without_git(self, above: list[Path]) -> Path | None:
        """The outermost sign of a project inside the opened folder, or else the nearest one above it."""
        marked = [each for each in above if any(self.disk.exists(each / name) for name in _ROOT_MARKERS)]
        marked = [each for each in marked if not is_home_or_above(each)]
        opened = next((each for each in reversed(above) if each in self._folders), None)
        inside = [each for each in marked if opened and each.is_relative_to(opened)]
        return inside[-1] if inside else marked[0] if marked else opened

    def _is_ignored(self, folder: Path, repository: Repository) -> bool:
        if folder not in self._ignored_folders:
            self._ignored_folders[folder] = False
            with suppress(LintfrontError):
                self._ignored_folders[folder] = bool(repository.ignored([folder]))
        return self._ignored_folders[folder]
