"""Which project a file belongs to."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.config import OWN_CONFIG
from lintfront.index.once import Once
from lintfront.tools.git import Repository
from lintfront.tools.ruff_config import RUFF_CONFIG_NAMES
from lintfront.workspace.paths import is_home_or_above
from lintfront.workspace.project import Preferences, Project, Shared

CONFIG_NAMES = (*RUFF_CONFIG_NAMES, OWN_CONFIG, *HOOK_CONFIGS, ".gitignore", ".ignore")
_ROOT_MARKERS = (*RUFF_CONFIG_NAMES, *HOOK_CONFIGS, "setup.py", "setup.cfg")


class Projects:
    """Everything that was learnt from configs. When one changes, all of this is thrown away."""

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
