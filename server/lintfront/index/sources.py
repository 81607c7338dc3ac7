"""The project's files as the analysis sees them: unsaved buffers first, then the disk."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.semantics.limits import MAX_CHARACTERS
from lintfront.semantics.program import FILE_LISTING, Patterns
from lintfront.text import Source, single_edit

Stamp = tuple[int, int] | None

_IMPORT_SUFFIXES = (".py", ".pth", ".toml", ".cfg")
# No search has a match that is longer than this.
_MATCH_REACH = 500


class ProjectSources:
    def __init__(
        self,
        root: Path,
        buffers: Mapping[Path, Source],
        project_files: Callable[[str], Sequence[Path]],
        site_dirs: Callable[[], Sequence[Path]],
    ) -> None:
        self.root = root
        self._buffers = buffers
        self._list_project = project_files
        self._list_site_dirs = site_dirs
        self._project_files: dict[str, Sequence[Path]] = {}
        self._installed_roots: Sequence[Path] | None = None
        self._folders: dict[Path, frozenset[str]] = {}
        self._searches: dict[Patterns, set[Path]] = {}
        self._last_seen: dict[Path, Source] = {}
        self._stamps: dict[Path, Stamp] = {}

    def read(self, path: Path) -> Source | None:
        if buffer := self._buffers.get(path):
            return buffer
        self._stamps[path] = stamp = _stamp(path)
        # A module that can't be read is reported when it is checked itself. To its importers it is just unknown.
        with suppress(LintfrontError):
            return Source.read(path) if stamp and stamp[1] <= MAX_CHARACTERS else None
        return None

    def entries(self, folder: Path) -> frozenset[str]:
        if folder not in self._folders:
            self._stamps[folder] = _stamp(folder)
            self._folders[folder] = self._list(folder)
        return self._folders[folder]

    def project_files(self, ending: str = "") -> Sequence[Path]:
        if ending not in self._project_files:
            self._project_files[ending] = self._list_project(ending)
        return self._project_files[ending]

    def installed_roots(self) -> Sequence[Path]:
        if self._installed_roots is None:
            self._installed_roots = [root for site in self._list_site_dirs() for root in (site, *self._linked(site))]
        return self._installed_roots

    def search(self, patterns: Patterns) -> Sequence[Path]:
        if patterns not in self._searches:
            paths = {*self.project_files(), *(path for path in list(self._buffers) if path.suffix == ".py")}
            self._searches[patterns] = {path for path in paths if self._matches(patterns, path)}
        return sorted(self._searches[patterns])

    def changed(self, path: Path) -> set[Hashable]:
        """Take note of a change, and say which of the analysis's inputs it touches."""
        inputs: set[Hashable] = {path}
        for folder in (path, *path.parents[:3]):
            if folder in self._folders and self._is_relisted(folder, path):
                inputs.add(FILE_LISTING)
        if FILE_LISTING in inputs:
            self._project_files, self._installed_roots = {}, None
        edited = self._around_edit(path)
        for patterns, matching in self._searches.items() if path.suffix == ".py" else ():
            may_differ = edited is None or any(pattern.search(text) for pattern in patterns for text in edited)
            if may_differ and (path in matching) != self._matches(patterns, path):
                matching ^= {path}
                inputs.add(patterns)
        return inputs

    def changed_on_disk(self) -> list[Path]:
        """The files and folders that were read and have changed since, and the files that are new in those folders."""
        changed = [path for path, stamp in self._stamps.items() if _stamp(path) != stamp]
        self._stamps.update({path: _stamp(path) for path in changed})
        folders = [path for path in changed if path in self._folders]
        return [*changed, *(folder / name for folder in folders for name in self._list(folder) - self._folders[folder])]

    def _around_edit(self, path: Path) -> tuple[str, str] | None:
        """The text around a buffer's latest edit, before and after it. Searching it all would slow each keystroke."""
        old, new = self._last_seen.pop(path, None), self._buffers.get(path)
        if new:
            self._last_seen[path] = new
        if not (old and new):
            return None
        start, end = single_edit(old.text, new.text).span
        start, end = max(start - _MATCH_REACH, 0), end + _MATCH_REACH
        return old.text[start:end], new.text[start : end + len(new.text) - len(old.text)]

    def _is_relisted(self, folder: Path, changed: Path) -> bool:
        # This runs on every keystroke, and an open file that is already listed can't have changed the listing.
        if changed in self._buffers and changed.relative_to(folder).parts[0] in self._folders[folder]:
            return False
        before, self._folders[folder] = self._folders[folder], self._list(folder)
        return before != self._folders[folder]

    def _list(self, folder: Path) -> frozenset[str]:
        names = {path.name for path in list(self._buffers) if path.parent == folder}
        with suppress(OSError):
            names.update(os.listdir(folder))  # noqa: PTH208 - only the names are needed, and this is on a hot path
        return frozenset(name for name in names if name.isidentifier() or name.endswith(_IMPORT_SUFFIXES))

    def _matches(self, patterns: Patterns, path: Path) -> bool:
        source = self.read(path)
        return source is not None and any(pattern.search(source.text) for pattern in patterns)

    def _linked(self, site: Path) -> Iterable[Path]:
        """The folders that `.pth` files add, as editable installs do. Their `import` lines are code, and aren't run."""
        for name in sorted(self.entries(site)):
            if name.endswith(".pth") and (source := self.read(site / name)):
                lines = (line.strip() for line in source.text.splitlines())
                yield from (site / line for line in lines if line and not line.startswith(("#", "import ", "import\t")))


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
