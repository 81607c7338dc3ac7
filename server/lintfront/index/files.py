"""The project's files as the analysis sees them: unsaved buffers first, then the disk."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.index.disk import Disk
from lintfront.semantics.project.package_dirs import package_dirs
from lintfront.text import Source

_IMPORT_SUFFIXES = (".py", ".pth", ".toml", ".cfg")


@dataclass(frozen=True)
class Layout:
    """Where a project's code is. The functions are called again after each change on disk, so keep them cheap."""

    root: Path
    disk: Disk
    project_files: Callable[[str], Sequence[Path]]
    """The saved Python files whose names end so. Listing a few is much quicker than listing all."""
    takes_buffer: Callable[[Path], bool]
    """Whether an open file would be among those if it were saved."""
    site_dirs: Callable[[], Sequence[Path]] = tuple
    all_files: Callable[[], Sequence[Path]] = tuple
    """Of every kind."""


class Files:
    """Each file and folder stays as it was first read, until `reread` or `relist` is called for it."""

    def __init__(self, layout: Layout, buffers: Mapping[Path, Source], hidden: Set[Path] = frozenset()) -> None:
        """The `hidden` files count as missing, as for a revision from before they were added."""
        self.layout = layout
        self.trials: dict[Path, Source] = {}
        """Texts that take the place of buffers for a moment."""
        self._buffers, self._hidden = buffers, hidden
        self._sources: dict[Path, Source | None] = {}
        self._folders: dict[Path, frozenset[str]] = {}
        self._listings: dict[str, frozenset[Path]] = {}

    def read(self, path: Path) -> Source | None:
        """None if it can't be read. That is reported when the file is checked itself."""
        if path not in self._sources:
            self._sources[path] = self.trials.get(path) or self._buffers.get(path) or self._saved(path)
        return self._sources[path]

    def reread(self, path: Path) -> tuple[Source | None, Source | None]:
        """The file as it was and as it is. Both are None for one that was never read."""
        return (self._sources.pop(path), self.read(path)) if path in self._sources else (None, None)

    def saved_meanwhile(self) -> Iterator[Source]:
        """Reread the saved files, and give those that something has written since."""
        for path in [
            path for path, old in self._sources.items() if not self.is_unsaved(path) and self._saved(path) is not old
        ]:
            yield from filter(None, self.reread(path)[1:])

    def is_unsaved(self, path: Path) -> bool:
        return path in self.trials or path in self._buffers

    def entries(self, folder: Path) -> frozenset[str]:
        """The names in a folder that matter to imports; none if it isn't a folder."""
        if folder not in self._folders:
            unsaved = (path for path in self._unsaved() if path.is_relative_to(folder) and path != folder)
            names = {path.parts[len(folder.parts)] for path in unsaved}
            names.update(self.layout.disk.names(folder))
            names -= {path.name for path in self._hidden if path.parent == folder}
            self._folders[folder] = frozenset(n for n in names if n.isidentifier() or n.endswith(_IMPORT_SUFFIXES))
        return self._folders[folder]

    def relist(self, folder: Path) -> tuple[frozenset[str], frozenset[str]]:
        """The entries as they were and as they are. Both are empty for a folder that was never listed."""
        if folder not in self._folders:
            return frozenset(), frozenset()
        return self._folders.pop(folder), self.entries(folder)

    def members(self, ending: str = "") -> frozenset[Path]:
        """The project's Python files whose names end so, saved or not."""
        if ending not in self._listings:
            # Nothing imports a notebook, and what it patches ends with it.
            saved = frozenset(path for path in self.layout.project_files(ending) if not path.name.endswith(".ipynb"))
            unsaved = (path for path in self._unsaved() if path.name.endswith(ending or ".py") and path not in saved)
            self._listings[ending] = saved.union(filter(self.layout.takes_buffer, unsaved)) - self._hidden
        return self._listings[ending]

    def recount(self) -> set[Path]:
        """The files that have joined or left the project."""
        before, self._listings = self._listings, {}
        return {path for ending, paths in before.items() for path in paths ^ self.members(ending)}

    def installed_roots(self) -> tuple[Path, ...]:
        return tuple(root for site in self.layout.site_dirs() for root in (site, *self._linked(site)))

    def _unsaved(self) -> list[Path]:
        return [*self.trials, *list(self._buffers)]

    def _saved(self, path: Path) -> Source | None:
        with suppress(LintfrontError):
            return None if path in self._hidden else self.layout.disk.read(path)
        return None

    def _linked(self, site: Path) -> Iterable[Path]:
        """The folders that editable installs add. The `import` lines of `.pth` files are code, and aren't run."""
        for name in sorted(self.entries(site)):
            if name.endswith(".pth") and (source := self.read(site / name)):
                lines = (line.strip() for line in source.text.splitlines())
                yield from (site / line for line in lines if line and not line.startswith(("#", "import ", "import\t")))
            elif name.startswith("__editable__") and (source := self.read(site / name)):
                # For a flat layout, setuptools writes a finder with a table of the packages' folders.
                yield from (Path(folder).parent for folder in package_dirs(name, source.text).values())
