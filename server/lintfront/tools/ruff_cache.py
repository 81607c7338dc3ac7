"""The ruffs in caches: those that hook runners have built, and those that the user asked us to install."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.index.disk import Footprint
from lintfront.tools import process

_TIME_LIMIT = 300.0


def installed(footprint: Footprint) -> list[Path]:
    return footprint.children(_home(), "[0-9]*/ruff*")


def built_for_hooks(footprint: Footprint) -> list[Path]:
    """Those in the environments that pre-commit and prek have made."""
    from platformdirs import user_cache_path

    # Both follow the XDG convention on macOS too.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    prek = user_cache_path("prek", appauthor=False, opinion=False) if sys.platform == "win32" else cache / "prek"
    program = "Scripts/ruff.exe" if sys.platform == "win32" else "bin/ruff"
    places = (("PRE_COMMIT_HOME", cache / "pre-commit", "repo*/py_env-*"), ("PREK_HOME", prek, "hooks/python-*"))
    homes = ((Path(os.environ.get(variable) or default).absolute(), pattern) for variable, default, pattern in places)
    return [path for home, pattern in homes for path in footprint.children(home, f"{pattern}/{program}")]


def install(specifier: str) -> Path:
    """Installs the newest ruff that fits, as `==0.14.0`, from the user's package index. Returns the program."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        requirement = f"ruff{SpecifierSet(specifier)}"
    except InvalidSpecifier:
        raise LintfrontError(f"cannot install ruff {specifier!r}, which is not a version") from None
    try:
        _home().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="partial-", dir=_home()) as name:
            version, program = _download(requirement, Path(name))
            (_home() / version).mkdir(exist_ok=True)
            # In one step, so that another process never finds half a program.
            return program.replace(_home() / version / program.name)
    except OSError as error:
        raise LintfrontError(f"cannot install {requirement}: {error}") from error


def _download(requirement: str, folder: Path) -> tuple[str, Path]:
    installer, *words = _installer()
    # Wheels only, and away from the project, so that no build script and none of the project's settings take part.
    words += ["--quiet", "--no-deps", "--only-binary=:all:", f"--target={folder}", requirement]
    done = process.run(Path(installer), words, cwd=folder, env=os.environ, time_limit=_TIME_LIMIT)
    program = process.executable(folder / "bin", "ruff") or process.executable(folder / "Scripts", "ruff")
    record = next(folder.glob("ruff-*.dist-info"), None)
    if done.returncode or not program or not record:
        # Without pip's line that lists every release.
        said = " ".join(re.sub(r".*\(from versions:.*", "", done.stderr.decode(errors="replace")).split())
        raise LintfrontError(f"cannot install {requirement}: {said[-300:] or 'the installer gave no program'}")
    return record.stem.removeprefix("ruff-"), program


def _installer() -> list[str]:
    """An environment that uv or pipx made has no pip of its own."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install", "--disable-pip-version-check"]
    if uv := process.find_on_path("uv"):
        return [str(uv), "pip", "install", f"--python={sys.executable}"]
    if pip := process.find_on_path("pip3") or process.find_on_path("pip"):
        return [str(pip), "install", "--disable-pip-version-check"]
    raise LintfrontError("cannot install ruff: neither pip nor uv was found")


def _home() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("lintfront", appauthor=False) / "ruff"
