"""The files that the old tools leave out on purpose, which ruff must go on leaving out."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.lists.patterns import outline
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.uses import Use
from lintfront.tools import globs
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES


@dataclass(frozen=True)
class LeftOut:
    root: Path
    files: Mapping[str, frozenset[Path]]
    """By the glob, as ruff's `extend-exclude` takes it."""

    @property
    def all_files(self) -> frozenset[Path]:
        return frozenset().union(*self.files.values())

    def file_globs(self, glob: str) -> list[str]:
        """For the settings in which a folder's name doesn't stand for its files."""
        files = self.files[glob]
        itself = {path for path in files if globs.matches(glob, self.root, path)}
        if files == itself and (files or glob.endswith(("*", ".py", ".pyi"))):
            return [glob]
        return [glob] * bool(itself) + [f"{glob}/**" if "/" in glob else f"**/{glob}/**"]


def left_out_by(codebase: Codebase, uses: Sequence[Use], paths: Collection[Path]) -> LeftOut:
    """What none of the uses checks. The tool's own globs are kept, so that they hold for tomorrow's files too."""
    root = codebase.root
    skipped = {path for path in paths if uses and not any(use.takes(path) and not use.excludes(path) for use in uses)}
    own = dict.fromkeys(glob for use in uses for glob in use.excluded_globs if glob not in DEFAULT_EXCLUDES)
    covered = {glob: frozenset(path for path in paths if globs.covers(glob, root, path)) for glob in own}
    files = {glob: found for glob, found in covered.items() if found <= skipped}
    rest = skipped.difference(*files.values())
    for place in outline(rest, set(paths) - skipped, root):
        name = globs.escape(place.relative_to(root).as_posix())
        glob = f"{name}/**" if place not in rest else name if "/" in name else f"./{name}"
        files[glob] = frozenset(path for path in rest if path.is_relative_to(place))
    return LeftOut(root, files)
