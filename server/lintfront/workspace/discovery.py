"""Finding the Python files in a folder."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from identify.extensions import EXTENSIONS, NAMES

from lintfront.errors import LintfrontError
from lintfront.index.disk import Footprint
from lintfront.notebook import NOTEBOOK
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.ruff_config import RUFF_CONFIG_NAMES, RuffConfigs

# With all that pre-commit calls Python, such as `.wsgi` and `SConstruct`.
PYTHON_SUFFIXES = (".pyi", ".pyw", NOTEBOOK, *(f".{suffix}" for suffix, tags in EXTENSIONS.items() if "python" in tags))
_PYTHON_NAMES = {name for name, tags in NAMES.items() if "python" in tags}
_NOT_CODE = (".toml", ".md", ".qmd")
_SHEBANG = re.compile(rb"#![^\n]*[/ ]python[\d.]*\s")


def python_files(names: Collection[str], base: Path, footprint: Footprint, top: Path | None, ending: str) -> list[Path]:
    """Those among the names that are Python. Like pre-commit, this passes over links and submodules."""
    paths = (base / name for name in names if name.endswith(ending) and may_be_python(name))
    found = [path for path in paths if _is_python_file(path, footprint)]
    configs = RuffConfigs(ConfigFiles.on_disk(footprint), top)
    return found if ending else list(dict.fromkeys([*found, *_included(names, base, configs)]))


def is_home_or_above(folder: Path) -> bool:
    """Such a folder is where a user happens to be, and no project."""
    return Path(os.path.expanduser("~")).is_relative_to(folder)  # noqa: PTH111 (`Path.home` can raise)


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
