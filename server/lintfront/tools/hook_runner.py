"""Running pre-commit or prek on one file, in a copy of the work tree, and reading which hooks failed."""

from __future__ import annotations

import os
import re
import shutil
import stat
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from click import unstyle

from lintfront.errors import LintfrontError
from lintfront.index.disk import Stamp, stamp
from lintfront.tools import process
from lintfront.tools.git import Repository

_TIME_LIMIT = 1800.0
"""A first run builds the hooks' environments. The user can cancel long before this."""
_OTHER_STAGES = ("manual", "pre-push")
_VERDICT = re.compile(r"^.*\.(?:\(.*\))?(?:Passed|Failed|Skipped)$", re.MULTILINE)
_DETAILS = re.compile(r"\n *- hook id: (?P<hook>.+)(?P<details>(?:\n *- .+)*)")
"""prek indents them in a repository with several configs."""
_REWROTE = "- files were modified by this hook"

_LARGEST_COPIED = 4 << 20
"""A larger file is data, and is linked."""
_OWN_GIT_FILES = ("HEAD", "index", "sharedindex.*")
"""What git keeps for each work tree. The history and the config are shared, as with `git worktree`."""


@dataclass(frozen=True)
class HookFailure:
    hook: str
    output: str


@dataclass(frozen=True)
class HookRunner:
    program: Path
    config: Path
    scripts: Sequence[Path]
    """The project's environments, where hooks that install nothing find their programs."""

    @classmethod
    def find(cls, config: Path, top: Path, scripts: Sequence[Path]) -> HookRunner:
        # Only prek finds a config by another name, or below the top of the repository, by itself.
        names = ["pre-commit", "prek"] if config == top / ".pre-commit-config.yaml" else ["prek", "pre-commit"]
        names = ["prek"] if config.suffix == ".toml" else names
        places = (scripts, process.search_path())
        found = (process.executable(folder, name) for folders in places for name in names for folder in folders)
        if program := next(filter(None, found), None):
            return cls(program, config, scripts)
        raise LintfrontError(f"The hooks in {config} need {' or '.join(names)}, which was not found.")

    def run(self, path: Path, hook: str | None, skip: Sequence[str] = ()) -> list[HookFailure]:
        """One hook, or all that a commit runs. A hook that only rewrote the file has not failed."""
        first_error = None
        for stage in ("pre-commit", *_OTHER_STAGES):
            code, output, errors = self._call(path, hook, stage, skip)
            failures = [failure for report in _VERDICT.split(output) if (failure := _failure(report))]
            if code == 0 or (code == 1 and (failures or _REWROTE in output)):
                return failures
            error = " ".join((errors or _VERDICT.sub("", output)).split())
            first_error = first_error or error
            if not hook or f"`{hook}`" not in error:  # Otherwise, the hook may belong to another stage.
                break
        raise LintfrontError(f"{self.program.name} failed: {first_error}")

    def _call(self, path: Path, hook: str | None, stage: str, skip: Sequence[str]) -> tuple[int, str, str]:
        arguments = ["run", "--color=never", f"--hook-stage={stage}", f"--files={path}"]
        # With `--config`, prek would run a subproject's hooks at the top of the repository.
        arguments += [f"--config={self.config}"] * (self.program.stem == "pre-commit")
        arguments += ["--", hook] if hook else []
        env = os.environ | {
            "PATH": os.pathsep.join(map(str, [*self.scripts, *process.search_path()])),
            "SKIP": ",".join(filter(None, [os.environ.get("SKIP"), *skip])),
        }
        done = process.run(self.program, arguments, cwd=self.config.parent, env=env, time_limit=_TIME_LIMIT)
        return done.returncode, _text(done.stdout), _text(done.stderr)


class HookCheckout:
    """A temporary copy of a work tree, in which hooks can rewrite files without touching the user's."""

    def __init__(self, repository: Repository, root: Path) -> None:
        self._repository, self.root = repository, root
        self._copied: dict[str, tuple[Stamp | None, Stamp | None]] = {}
        """The stamps of each original and its copy, as of the copying."""
        self._linked: set[str] = set()
        self._folders: set[str] = set()

    def place(self, path: Path) -> Path:
        return self.root / path.relative_to(self._repository.root)

    def update(self, target: Path) -> None:
        """The target is a real copy, whatever its size, and even where git ignores it."""
        self._copy_files(self._repository.relative(target))
        self._copy_git_files()

    def _copy_files(self, target: str) -> None:
        top = self._repository.root
        ignored = self._repository.names("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        listed = (*self._repository.files(top), *ignored, target)
        names = {name.removesuffix("/") for name in listed if os.path.lexists(top / name)}
        # A link is made only to a whole folder, such as `.venv` or a submodule, that holds nothing listed.
        folders = {parent.as_posix() for name in names for parent in Path(name).parents}
        copied = {name for name in names - folders if name == target or _is_copied(top / name)}
        for name in self._linked | (self._copied.keys() - copied):
            self._copied.pop(name, None)
            with suppress(OSError):
                (self.root / name).unlink()
        for name in self._folders - folders:
            shutil.rmtree(self.root / name, ignore_errors=True)
        self._linked, self._folders = names - folders - copied, folders
        for name in folders:
            (self.root / name).mkdir(parents=True, exist_ok=True)
        for name in copied:
            process.raise_if_cancelled()
            seen, copy = stamp(top / name), self.root / name
            if name == target or self._copied.get(name) != (seen, stamp(copy)):
                copy.unlink(missing_ok=True)
                self._copied[name] = seen, stamp(shutil.copy2(top / name, copy))
        for name in self._linked:
            self._link(top / name)

    def _link(self, original: Path) -> None:
        real = Path(os.path.realpath(original))
        # The repository's own links lead to the copies.
        leads_inside = real != original and real.is_relative_to(self._repository.root)
        with suppress(OSError):  # A hook has made its own cache there, or Windows allows this user no links.
            self.place(original).symlink_to(self.place(real) if leads_inside else real, real.is_dir())

    def _copy_git_files(self) -> None:
        original, own = self._repository.git_path("HEAD").parent, self.root / ".git"
        shutil.rmtree(own, ignore_errors=True)
        own.mkdir()
        (own / "commondir").write_bytes(os.fsencode(self._repository.git_path("config").parent))
        for path in (path for pattern in _OWN_GIT_FILES for path in original.glob(pattern)):
            shutil.copy2(path, own)
        if (original / "reftable").is_dir():
            shutil.copytree(original / "reftable", own / "reftable")


class HookCheckouts:
    """One for each repository. It is kept, so that only changed files are copied again and hooks' caches stay warm."""

    def __init__(self) -> None:
        self._folders = ExitStack()
        self._checkouts: dict[Path, HookCheckout] = {}
        self._lock = threading.Lock()

    @contextmanager
    def holding(self, repository: Repository, target: Path) -> Iterator[HookCheckout]:
        """Up to date, and for one run at a time."""
        with self._lock:
            try:
                if repository.root not in self._checkouts:
                    folder = tempfile.TemporaryDirectory(prefix="lintfront-", ignore_cleanup_errors=True)
                    root = Path(self._folders.enter_context(folder)).resolve() / repository.root.name
                    self._checkouts[repository.root] = HookCheckout(repository, root)
                self._checkouts[repository.root].update(target)
            except OSError as error:
                raise LintfrontError(f"cannot copy the repository for its hooks: {error}") from error
            yield self._checkouts[repository.root]

    def remove(self) -> None:
        self._folders.close()


def _is_copied(path: Path) -> bool:
    seen = stamp(path)
    return seen is not None and stat.S_ISREG(seen[0]) and seen[1] <= _LARGEST_COPIED and not path.is_symlink()


def _failure(report: str) -> HookFailure | None:
    header = _DETAILS.match(report)
    if header and "- exit code:" in header["details"]:
        return HookFailure(header["hook"], report[header.end() :].strip())
    return None


def _text(output: bytes) -> str:
    return unstyle(output.decode(errors="replace")).replace("\r\n", "\n")
