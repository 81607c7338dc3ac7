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
    places = [(top, "*"), (top, "*/*"), (root.parent, "*")] if root != top else []
    children = Footprint(disk).children
    configs = (path for base, glob in places for name in BUILD_CONFIGS for path in children(base, f"{glob}/{name}"))
    return [each for folder in dict.fromkeys(path.parent for path in configs) for each in (folder, folder / "src")]


def _active(variable: str) -> list[Environment]:
    prefix = os.environ.get(variable)
    return [Environment(Path(prefix).absolute(), chosen=True)] if prefix else []
