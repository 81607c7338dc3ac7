"""Finding the Python files in a folder."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.notebook import NOTEBOOK
from lintfront.tools.git import Repository
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES

PYTHON_SUFFIXES = (".py", ".pyi", ".pyw", NOTEBOOK)
_SHEBANG = re.compile(rb"#![^\n]*[/ ]python[\d.]*\s")


def python_files(folder: Path, repository: Repository | None, ending: str = "") -> Iterator[Path]:
    """Those that git doesn't ignore. Like pre-commit, this passes over links and submodules."""

    def among(names: Iterable[str], base: Path) -> Iterator[Path]:
        return filter(_is_python_file, (base / name for name in names if name.endswith(ending) and may_be_python(name)))

    if repository:
        # Where git is missing, or refuses a repository that another user owns, the folder is still worth checking.
        with suppress(LintfrontError):
            yield from among(dict.fromkeys(repository.files(folder)), repository.root)
            return
    for parent, folders, files in os.walk(folder):
        base = Path(parent)
        folders[:] = [name for name in folders if name not in DEFAULT_EXCLUDES]
        for name in [name for name in folders if os.path.lexists(base / name / ".git")]:
            folders.remove(name)
            yield from python_files(base / name, Repository(base / name), ending)
        yield from among(files, base)


def is_home_or_above(folder: Path) -> bool:
    """Such a folder is where a user happens to be, and no project."""
    return Path(os.path.expanduser("~")).is_relative_to(folder)  # noqa: PTH111 (`Path.home` can raise)


def may_be_python(name: str) -> bool:
    """By its name alone. A file with no suffix may be a script."""
    return name.endswith(PYTHON_SUFFIXES) or "." not in name.rpartition("/")[2]


def _is_python_file(path: Path) -> bool:
    try:
        if not stat.S_ISREG(path.lstat().st_mode):
            return False
        if path.suffix or not os.access(path, os.X_OK):
            return bool(path.suffix)
        with path.open("rb") as file:
            return bool(_SHEBANG.match(file.read(200)))
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        # Reading it will fail too, and be reported.
        return bool(path.suffix)
