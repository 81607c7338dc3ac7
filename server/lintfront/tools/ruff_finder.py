"""Which ruff to run: the one that the project pins, and never one that a folder brought along unasked."""

from __future__ import annotations

import os
import re
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from lintfront.errors import LintfrontError, failing_as
from lintfront.index.disk import Footprint
from lintfront.index.once import Once
from lintfront.tools import process
from lintfront.tools.config_files import Place
from lintfront.tools.environment import Environment, environments_in
from lintfront.tools.ruff import Ruff, run_ruff

OLDEST = "0.6"
# Where pip put the ruff that we depend on. Asked at import, since the first use of `sysconfig` isn't thread-safe.
_OUR_SCRIPTS = [
    Path(sysconfig.get_path("scripts", scheme))
    for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
]

_INSTALL_TIME_LIMIT = 300.0


@dataclass(frozen=True)
class Pin:
    specifier: str
    """As `==0.14.0` or `>=0.8`. Empty where CI installs the newest."""
    origin: Place
    enforced: bool
    """True for `required-version`: any other ruff refuses to run."""

    @classmethod
    def of(cls, version: str, origin: Place, *, enforced: bool = False) -> Pin:
        version = version.replace(" ", "")
        return cls(f"=={version}" if version[:1].isdigit() else version, origin, enforced)


def looseness(specifier: str) -> int:
    """0 for one version, 1 for a range, 2 for any."""
    return 0 if re.fullmatch(r"==[\d.]+", specifier) else 1 if specifier else 2


@dataclass(frozen=True, eq=False)
class RuffFinder:
    footprint: Footprint
    cwd: Path
    named: Path | None
    interpreter: Path | None
    untrusted: Sequence[Path]
    may_install: bool
    _probed: Once[Path, Ruff] = field(default_factory=Once)
    _found: Once[object, Ruff] = field(default_factory=Once)

    def find(self, pins: Sequence[Pin], folders: Sequence[Path]) -> Ruff:
        """`folders` are those that may hold the project's environment, the innermost first."""
        return self._found.get(
            (*pins, *folders), lambda: self._choose(pins, environments_in(folders, self.interpreter, self.footprint))
        )

    def _choose(self, pins: Sequence[Pin], environments: Sequence[Environment]) -> Ruff:
        usable, failures, fitting = [], [], []
        # For a range, CI installs the newest release in it.
        wants_newest = all(looseness(pin.specifier) for pin in pins) and any(not pin.enforced for pin in pins)
        for path in self._candidates(environments, is_pinned=bool(pins)):
            try:
                ruff = self._probed.get(path, partial(self._probe, path))
            except LintfrontError as failure:
                failures.append(failure)
                continue
            if _unmet(ruff.version, pins):
                usable.append(ruff)
            elif wants_newest and all(path.parent != each.scripts for each in environments):
                fitting.append(ruff)
            else:
                return ruff
        if fitting:
            return max(fitting, key=lambda ruff: _numbers(ruff.version))
        wanted = _wanted(pins)
        installable = wanted if pins and not self.named and _is_supported(wanted) else None
        if installable and self.may_install:
            usable.insert(0, self._probe(install(installable)))
            if not _unmet(usable[0].version, pins):
                return usable[0]
        if not usable:
            cure = self._cure(wanted, installable, environments)
            raise failures[0] if failures else LintfrontError(f"ruff was not found. {cure}")

        ruff = min(usable, key=lambda ruff: any(pin.enforced for pin in _unmet(ruff.version, pins)))
        pin = max(_unmet(ruff.version, pins), key=lambda pin: pin.enforced)
        problem = f"{pin.origin.path}:{pin.origin.line} asks for ruff{pin.specifier}, but {ruff.path} is {ruff.version}"
        consequence = "ruff will not run" if pin.enforced else "findings may differ from CI's"
        if _unmet(ruff.version, [replace(pin, specifier=wanted)]):
            cure = self._cure(wanted, installable, environments)
        else:
            cure, installable = f"It conflicts with the pin ruff{wanted}: change one of them.", None
        mismatch = f"{problem}, so {consequence}. {cure}"
        return replace(ruff, mismatch=mismatch, refuses=pin.enforced, installable=installable)

    def _cure(self, specifier: str, installable: str | None, environments: Sequence[Environment]) -> str:
        if not _is_supported(specifier):
            return f"Lintfront needs ruff {OLDEST} or later: raise the pin to agree with CI."
        cure = f'Install it with: pip install "ruff{specifier}"'
        cure += ", or into Lintfront's cache with --install-ruff." if installable else ""
        for environment in environments:
            path = process.executable(environment.scripts, "ruff")
            if path and not self.named and not self._may_run(path, environments):
                return f"{cure} ({path} was not tried: activate its environment, name it or trust the workspace.)"
        return cure

    def _candidates(self, environments: Sequence[Environment], *, is_pinned: bool) -> Iterator[Path]:
        if self.named:
            named = Path(os.path.expanduser(self.named))  # noqa: PTH111 (`Path.expanduser` can raise)
            on_path = process.find_on_path(named.name) if len(named.parts) == 1 else None
            self.footprint.watch(named := on_path or named.absolute())
            yield named
            return
        folders = [*(environment.scripts for environment in environments), *process.search_path(), *_OUR_SCRIPTS]
        for folder in dict.fromkeys(folders):
            path = process.executable(folder, "ruff")
            self.footprint.watch(path or folder / "ruff")
            if path and self._may_run(path, environments):
                yield path
        if is_pinned:
            cached = [*self.footprint.children(_our_cache(), "[0-9]*/ruff*"), *_built_for_hooks(self.footprint)]
            yield from (path for path in cached if self._may_run(path, environments))

    def _may_run(self, path: Path, environments: Sequence[Environment]) -> bool:
        folder = path.parent
        chosen = [environment.scripts for environment in environments if environment.chosen]
        activated_by_path = folder in process.search_path() and (folder.parent / "pyvenv.cfg").is_file()
        if activated_by_path or folder.resolve() in (each.resolve() for each in (*chosen, *_OUR_SCRIPTS)):
            return True
        places = (folder, folder.resolve(), path.resolve())
        return not any(place.is_relative_to(untrusted) for place in places for untrusted in self.untrusted)

    def _probe(self, path: Path) -> Ruff:
        done = run_ruff(path, ["--version"], self.cwd)
        version = re.match(r"ruff (\d+\.\d+\.\d+)", done.stdout.decode(errors="replace"))
        if not version:
            said = (done.stderr or done.stdout).decode(errors="replace").strip()[:200]
            raise LintfrontError(f"{path} is not a working ruff: {said or f'exit code {done.returncode}'}")
        if _numbers(version[1]) < _numbers(OLDEST):
            raise LintfrontError(f'{path} is ruff {version[1]}, which is too old: pip install "ruff>={OLDEST}"')
        return Ruff(path, version[1])


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _unmet(version: str, pins: Sequence[Pin]) -> list[Pin]:
    return [pin for pin in pins if not _allows(pin, version)]


def _wanted(pins: Sequence[Pin]) -> str:
    """What to install: one version if every pin allows it, or else what ruff itself insists on."""
    exact = (pin for pin in pins if not looseness(pin.specifier) and not _unmet(pin.specifier[2:], pins))
    return next((pin.specifier for pin in [*exact, *sorted(pins, key=lambda pin: not pin.enforced)]), "")


def _is_supported(specifier: str) -> bool:
    """Unless it has an upper bound below the oldest version."""
    bounds = re.findall(r"(==|~=|<=?)(\d+(?:\.\d+)*)", specifier)
    oldest = _numbers(f"{OLDEST}.0")
    limits = ((operator, _numbers(f"{version}.0.0")[:3]) for operator, version in bounds)
    return all(limit > oldest or (limit == oldest and operator != "<") for operator, limit in limits)


def _allows(pin: Pin, version: str) -> bool:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        return version in SpecifierSet(pin.specifier)
    except InvalidSpecifier:
        raise LintfrontError(f"{pin.origin.path} asks for ruff {pin.specifier!r}, which is not a version") from None


def _built_for_hooks(footprint: Footprint) -> list[Path]:
    """The ruffs in the environments that pre-commit and prek have made."""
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
    with failing_as(f"cannot install {requirement} in {_our_cache()}", OSError):
        _our_cache().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="partial-", dir=_our_cache()) as name:
            version, program = _download(requirement, Path(name))
            (_our_cache() / version).mkdir(exist_ok=True)
            # In one step, so that another process never finds half a program.
            return program.replace(_our_cache() / version / program.name)


def _download(requirement: str, folder: Path) -> tuple[str, Path]:
    installer, *words = _installer()
    # Wheels only, and away from the project, so that no build script and none of the project's settings take part.
    words += ["--quiet", "--no-deps", "--only-binary=:all:", f"--target={folder}", requirement]
    done = process.run(Path(installer), words, cwd=folder, env=os.environ, time_limit=_INSTALL_TIME_LIMIT)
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


def _our_cache() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("lintfront", appauthor=False) / "ruff"
