"""Which ruff to run: the one that the project pins, and never one that a folder brought along unasked."""

from __future__ import annotations

import re
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.tools import process, ruff_cache
from lintfront.tools.config_files import Disk, Place
from lintfront.tools.environment import Environment
from lintfront.tools.ruff import Ruff, run_ruff

OLDEST = "0.6"
# Where pip put the ruff that we depend on. Asked at import, since the first use of `sysconfig` isn't thread-safe.
_OUR_SCRIPTS = [
    Path(sysconfig.get_path("scripts", scheme))
    for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
]


@dataclass(frozen=True)
class Pin:
    specifier: str
    """As `==0.14.0` or `>=0.8`."""
    origin: Place
    enforced: bool
    """True for `required-version`: any other ruff refuses to run."""

    @classmethod
    def of(cls, version: str, origin: Place, *, enforced: bool = False) -> Pin:
        version = version.replace(" ", "")
        return cls(f"=={version}" if version[:1].isdigit() else version, origin, enforced)


class RuffFinder:
    def __init__(
        self,
        disk: Disk,
        cwd: Path,
        *,
        named: Path | None,
        environments: Sequence[Environment],
        untrusted: Sequence[Path],
        may_install: bool,
    ) -> None:
        self._disk, self._cwd, self._named = disk, cwd, named
        self._environments, self._untrusted, self._may_install = environments, untrusted, may_install
        self._probed: dict[Path, Ruff] = {}
        self._found: dict[tuple[Pin, ...], Ruff] = {}

    def find(self, pins: Sequence[Pin]) -> Ruff:
        key = tuple(pins)
        if key not in self._found:
            self._found[key] = self._choose(key)
        return self._found[key]

    def _choose(self, pins: tuple[Pin, ...]) -> Ruff:
        usable, failures = [], []
        for path in self._candidates():
            try:
                ruff = self._probe(path)
            except LintfrontError as failure:
                failures.append(failure)
                continue
            if not _unmet(ruff, pins):
                return ruff
            usable.append(ruff)
        if not usable:
            raise failures[0] if failures else LintfrontError(f"ruff was not found. {self._cure(pins)}")

        ruff = min(usable, key=lambda ruff: any(pin.enforced for pin in _unmet(ruff, pins)))
        pin = max(_unmet(ruff, pins), key=lambda pin: pin.enforced)
        if self._may_install and not self._named:
            return self._probe(ruff_cache.install(pin.specifier))
        consequence = "ruff will not run" if pin.enforced else "findings may differ from CI's"
        mismatch = (
            f"{pin.origin.path} asks for ruff{pin.specifier}, but {ruff.path} is {ruff.version}, so {consequence}. "
            f"{self._cure([pin])}"
        )
        return replace(
            ruff, mismatch=mismatch, refuses=pin.enforced, installable=None if self._named else pin.specifier
        )

    def _cure(self, pins: Sequence[Pin]) -> str:
        cure = f'Install it with: pip install "ruff{pins[0].specifier if pins else ""}"'
        for environment in self._environments:
            path = process.executable(environment.scripts, "ruff")
            if path and not self._named and not self._may_run(path):
                return f"{cure} ({path} was not tried: activate its environment, name it or trust the workspace.)"
        return cure

    def _candidates(self) -> Iterator[Path]:
        if self._named:
            named = self._named.expanduser()
            on_path = process.find_on_path(named.name) if len(named.parts) == 1 else None
            self._disk.watch(named := on_path or named.absolute())
            yield named
            return
        folders = [*(environment.scripts for environment in self._environments), *process.search_path(), *_OUR_SCRIPTS]
        for folder in dict.fromkeys(folders):
            path = process.executable(folder, "ruff")
            self._disk.watch(path or folder / "ruff")
            if path and self._may_run(path):
                yield path
        yield from ruff_cache.installed(self._disk)

    def _may_run(self, path: Path) -> bool:
        folder = path.parent
        chosen = [environment.scripts for environment in self._environments if environment.chosen]
        activated_by_path = folder in process.search_path() and (folder.parent / "pyvenv.cfg").is_file()
        if activated_by_path or folder.resolve() in (each.resolve() for each in (*chosen, *_OUR_SCRIPTS)):
            return True
        places = (folder, folder.resolve(), path.resolve())
        return not any(place.is_relative_to(untrusted) for place in places for untrusted in self._untrusted)

    def _probe(self, path: Path) -> Ruff:
        if path not in self._probed:
            done = run_ruff(path, ["--version"], self._cwd)
            version = re.match(r"ruff (\d+\.\d+\.\d+)", done.stdout.decode(errors="replace"))
            if not version:
                said = (done.stderr or done.stdout).decode(errors="replace").strip()[:200]
                raise LintfrontError(f"{path} is not a working ruff: {said or f'exit code {done.returncode}'}")
            if _numbers(version[1]) < _numbers(OLDEST):
                raise LintfrontError(f'{path} is ruff {version[1]}, which is too old: pip install "ruff>={OLDEST}"')
            self._probed[path] = Ruff(path, version[1])
        return self._probed[path]


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _unmet(ruff: Ruff, pins: Sequence[Pin]) -> list[Pin]:
    return [pin for pin in pins if not _allows(pin, ruff.version)]


def _allows(pin: Pin, version: str) -> bool:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        return version in SpecifierSet(pin.specifier)
    except InvalidSpecifier:
        raise LintfrontError(f"{pin.origin.path} asks for ruff {pin.specifier!r}, which is not a version") from None
