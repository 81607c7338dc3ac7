"""The project's Python environments, found and read without running any interpreter."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.index.disk import Disk, Footprint
from lintfront.semantics.project.package_dirs import BUILD_CONFIGS

_LOCAL_NAMES = (".venv", "venv", "env", ".env")
_NOT_DISTRIBUTIONS = (".git", "node_modules", *_LOCAL_NAMES)
_SITE_DIRS = (
    "lib/python3*/site-packages",
    "Lib/site-packages",
    "local/lib/python3*/dist-packages",
    "lib/python3/dist-packages",
)


@dataclass(frozen=True)
class Environment:
    prefix: Path
    chosen: bool
    """The user named or activated it, so its programs may be run wherever it lies."""

    @property
    def scripts(self) -> Path:
        return self.prefix / ("Scripts" if sys.platform == "win32" else "bin")


def environments_in(folders: Sequence[Path], interpreter: Path | None, footprint: Footprint) -> list[Environment]:
    """The likeliest first."""
    if interpreter:
        # Not resolved: a virtual environment's interpreter is a link out of it.
        folder = interpreter if interpreter.is_dir() else interpreter.parent
        return [Environment(folder.parent if folder.name in ("bin", "Scripts") else folder, chosen=True)]
    local = [
        Environment(folder / name, chosen=False)
        for folder in dict.fromkeys(folders)
        for name in _LOCAL_NAMES
        if footprint.exists(folder / name / "pyvenv.cfg")
    ]
    # Conda's base environment is often active by default, which says little about this project.
    return [*_active("VIRTUAL_ENV"), *local, *_active("CONDA_PREFIX")]


def site_dirs(found: list[Environment], footprint: Footprint) -> list[Path]:
    """Without another environment, the project's packages are probably installed beside ours."""
    found = found or [Environment(Path(sys.prefix), chosen=True)]
    folders = (
        folder for each in found for pattern in _SITE_DIRS for folder in footprint.children(each.prefix, pattern)
    )
    return list(dict.fromkeys(folder.resolve() for folder in folders))


def sibling_roots(root: Path, top: Path, disk: Disk) -> list[Path]:
    """Where the repository's other distributions keep their packages, if the project is only a part of it."""

    def inside(folder: Path) -> list[Path]:
        names = disk.names(folder).items()
        return sorted(folder / name for name, is_folder in names if is_folder and name not in _NOT_DISTRIBUTIONS)

    outer = inside(top) if root != top else []
    folders = [*outer, *(each for folder in outer for each in inside(folder)), *(inside(root.parent) if outer else ())]
    built = (folder for folder in dict.fromkeys(folders) if not disk.names(folder).keys().isdisjoint(BUILD_CONFIGS))
    return [each for folder in built for each in (folder, folder / "src")]


def _active(variable: str) -> list[Environment]:
    prefix = os.environ.get(variable)
    return [Environment(Path(prefix).absolute(), chosen=True)] if prefix else []
