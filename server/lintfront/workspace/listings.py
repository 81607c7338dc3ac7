"""Which files are under a folder, which are Python and which git ignores, asked again only after a change."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from identify.extensions import EXTENSIONS, NAMES

from lintfront.errors import LintfrontError
from lintfront.index.disk import Disk, Footprint
from lintfront.index.once import Once
from lintfront.notebook import NOTEBOOK
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.git import Repository
from lintfront.tools.process import Cancellation, cancellable
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES, RUFF_CONFIG_NAMES, RuffConfigs

T = TypeVar("T")

# With all that pre-commit calls Python, such as `.wsgi` and `SConstruct`.
PYTHON_SUFFIXES = (".pyi", ".pyw", NOTEBOOK, *(f".{suffix}" for suffix, tags in EXTENSIONS.items() if "python" in tags))
_PYTHON_NAMES = {name for name, tags in NAMES.items() if "python" in tags}
_NOT_CODE = (".toml", ".md", ".qmd")
_SHEBANG = re.compile(rb"#![^\n]*[/ ]python[\d.]*\s")


class _Scope(NamedTuple):
    folder: Path
    repository: Repository | None
    is_flat: bool
    """Whether subfolders are left out."""


class Listings:
    def __init__(self, disk: Disk, *, is_live: bool) -> None:
        self.disk, self.is_live = disk, is_live
        self.version = 0
        """It grows whenever the set of Python files, or what git ignores, turns out to have changed."""
        self.warnings: dict[Repository | None, str] = {}
        """Why git gave no answer, where it didn't."""
        self._listings: Once[_Scope, Listing] = Once()

    def of(
        self, folder: Path, repository: Repository | None, *, is_fresh: bool = False, is_flat: bool = False
    ) -> Listing:
        """As of the last `refresh`, unless it `is_fresh`."""
        scope = _Scope(folder, repository, is_flat)
        if is_fresh and not self.is_live:
            return Listing(scope, self)
        listing = self._listings.get(scope, lambda: Listing(scope, self))
        return self._renewed(listing) if is_fresh and listing.footprint.look() else listing

    def roots(self) -> set[str]:
        """The folders whose whole tree is in use."""
        listings = self._listings.filled.copy().items()
        return {str(scope.folder) for scope, listing in listings if listing.is_listed and not scope.is_flat}

    def refresh(self) -> None:
        for listing in list(self._listings.filled.values()):
            if listing.footprint.is_stale() or not self.is_live:
                self._renewed(listing)

    def _renewed(self, old: Listing) -> Listing:
        """Readers go on with the old one until the new one is whole."""

        def renew() -> Listing:
            new = Listing(old.scope, self)
            has_news = new.differs_from(old)
            self._listings.filled[old.scope] = new
            self.version += has_news
            return new

        return old.successor.get(None, renew)


class Listing:
    """Each answer is worked out when it is first needed."""

    def __init__(self, scope: _Scope, listings: Listings) -> None:
        self.scope, self._listings = scope, listings
        self.folder, self.repository, self._is_flat = scope
        self.footprint = Footprint(listings.disk)
        self.successor: Once[None, Listing] = Once()
        self._names: Once[None, list[str]] = Once()
        self._paths: Once[None, list[Path]] = Once()
        self._python: Once[str, list[Path]] = Once()
        self._ignored: Once[Path, bool] = Once()
        self._watched: Once[Repository, None] = Once()

    @property
    def is_listed(self) -> bool:
        return bool(self._names.asked_for())

    def names(self) -> list[str]:
        """Of every kind of file that git doesn't ignore, relative to the folder. Some may have been deleted."""
        # It is kept for later checks, so it isn't cut short with the one that asked.
        with cancellable(Cancellation()):
            return self._names.get(None, lambda: list(dict.fromkeys(self._names_in(self.folder, self.repository))))

    def paths(self) -> list[Path]:
        return self._paths.get(None, lambda: [self.folder / name for name in self.names()])

    def python_files(self, ending: str = "") -> list[Path]:
        top = self.repository.root if self.repository else None
        return self._python.get(ending, lambda: python_files(self.names(), self.folder, self.footprint, top, ending))

    def ignores(self, paths: Iterable[Path]) -> dict[Path, bool]:
        """Whether git ignores each. They need not exist."""
        return self._ignored.get_many(paths, self._ask_git)

    def differs_from(self, old: Listing) -> bool:
        """This asks again all that the old one was asked."""
        if old.is_listed:
            self.names()
        paths, endings = old._ignored.asked_for(), old._python.asked_for()
        differences = [self.python_files(ending) != old.python_files(ending) for ending in endings]
        return self.ignores(paths) != old.ignores(paths) or any(differences)

    def _names_in(self, folder: Path, repository: Repository | None) -> Iterable[str]:
        def from_git(repository: Repository) -> list[str]:
            if self._listings.is_live:  # A file may appear in any folder that git doesn't ignore.
                list(self._walk(folder, repository.ignored_folders()))
            above = len(repository.relative(folder)) + 1 if folder != repository.root else 0
            return [name[above:] for name in repository.files(folder)]

        names = self._asking(repository, [folder], from_git)
        return sorted(self._walk(folder, None) if names is None else names)

    def _walk(self, top: Path, ignored: set[Path] | None) -> Iterator[str]:
        """Without git's `ignored` folders, a repository that is met on the way lists its own files."""
        pending = [(top, "")]
        while pending:
            folder, prefix = pending.pop()
            names = self.footprint.names(folder)
            if ".git" in names and prefix:
                inner = self._names_in(folder, Repository(folder)) if ignored is None else ()
                yield from (prefix + name for name in inner)
                continue
            if ".gitignore" in names:
                self.footprint.watch(folder / ".gitignore")
            for name, is_folder in names.items():
                if not is_folder:
                    yield prefix + name
                elif not (self._is_flat or name in DEFAULT_EXCLUDES or folder / name in (ignored or ())):
                    pending.append((folder / name, f"{prefix}{name}/"))

    def _ask_git(self, paths: list[Path]) -> dict[Path, bool]:
        ignored = self._asking(self.repository, {path.parent for path in paths}, lambda git: git.ignored(paths))
        return {path: path in (ignored or ()) for path in paths}

    def _asking(
        self, repository: Repository | None, folders: Iterable[Path], ask: Callable[[Repository], T]
    ) -> T | None:
        """Where git is missing, or refuses the repository, the files are still worth checking."""
        if repository is None:
            return None
        try:
            if self._listings.is_live:
                around = {each for folder in folders for each in (folder, *folder.parents)}
                self.footprint.watch(*(each / ".gitignore" for each in around if each.is_relative_to(repository.root)))
                self._watched.get(repository, lambda: repository.watch_ignore_rules(self.footprint.watch))
            answer = ask(repository)
        except LintfrontError as error:
            self._listings.warnings[repository] = f"Files that git ignores are checked too, since {error}"
            return None
        self._listings.warnings.pop(repository, None)
        return answer


def python_files(names: Collection[str], base: Path, footprint: Footprint, top: Path | None, ending: str) -> list[Path]:
    """Those among the names that are Python. Like pre-commit, this passes over links and submodules."""
    paths = (base / name for name in names if name.endswith(ending) and may_be_python(name))
    found = [path for path in paths if _is_python_file(path, footprint)]
    configs = RuffConfigs(ConfigFiles.on_disk(footprint), top)
    return found if ending else list(dict.fromkeys([*found, *_included(names, base, configs)]))


def may_be_python(name: str) -> bool:
    """By its name alone. A file with no suffix may be a script."""
    return name.endswith(PYTHON_SUFFIXES) or "." not in name.rpartition("/")[2]


def _included(names: Collection[str], base: Path, configs: RuffConfigs) -> Iterator[Path]:
    """The files of other names that `include` or `extend-include` has ruff take for Python."""
    folders = {base, *((base / name).parent for name in names if name.endswith(RUFF_CONFIG_NAMES))}
    with suppress(LintfrontError):
        includes = {glob for config in filter(None, map(configs.nearest, folders)) for glob in config.added_includes}
        if unusual := [glob for glob in includes if not glob.entry.pattern.endswith(PYTHON_SUFFIXES + _NOT_CODE)]:
            paths = (base / name for name in names if not name.endswith(_NOT_CODE))
            matching = (path for path in paths if any(glob.matches(path) for glob in unusual))
            yield from (path for path in matching if path.is_file() and not path.is_symlink())


def _is_python_file(path: Path, footprint: Footprint) -> bool:
    try:
        if not stat.S_ISREG(path.lstat().st_mode):
            return False
        if path.suffix or path.name in _PYTHON_NAMES:
            return True
        footprint.watch(path)  # It may become a script.
        if not os.access(path, os.X_OK):
            return False
        with path.open("rb") as file:
            return bool(_SHEBANG.match(file.read(200)))
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        # Reading it will fail too, and be reported.
        return bool(path.suffix)
