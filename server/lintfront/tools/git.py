"""Git: which files a repository has, and what they held in a revision."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools import process
from lintfront.tools.config_files import ConfigFiles

_TIME_LIMIT = 120.0
_LINK = "120000"
_MOST_LINKS = 8


@dataclass(frozen=True)
class Repository:
    root: Path

    def run(
        self, *arguments: str, stdin: bytes = b"", ok: Collection[int] = (0,)
    ) -> subprocess.CompletedProcess[bytes]:
        """Raises unless the exit code is in `ok`."""
        git = process.find_on_path("git")
        if git is None:
            raise LintfrontError("git was not found on PATH")
        # Inside a git hook these name the repository being committed to, which need not be this one.
        unset = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
        env = {name: value for name, value in os.environ.items() if name not in unset}
        env |= {"GIT_CEILING_DIRECTORIES": str(self.root.parent), "GIT_OPTIONAL_LOCKS": "0"}
        # `core.fsmonitor` names a program, which a downloaded folder could have set.
        words = ["-c", "core.fsmonitor=false", *arguments]
        done = process.run(git, words, cwd=self.root, env=env, stdin=stdin, time_limit=_TIME_LIMIT)
        if done.returncode not in ok:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise LintfrontError(f"git failed in {self.root}: {cause}")
        return done

    def names(self, *arguments: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return _names(self.run(*arguments).stdout)

    def files(self, folder: Path) -> list[str]:
        """Tracked files and untracked ones that aren't ignored, relative to the root. Some may have been deleted."""
        within = f":(literal){self.relative(folder)}"
        return self.names("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", within)

    def ignored(self, paths: Sequence[Path]) -> set[Path]:
        # "./", so that a name with a leading colon isn't read as pathspec magic.
        listing = b"".join(os.fsencode(f"./{self.relative(path)}") + b"\0" for path in paths)
        done = self.run("check-ignore", "-z", "--stdin", stdin=listing, ok=(0, 1))
        return {self.root / name for name in _names(done.stdout)}

    def commit(self, revision: str) -> str:
        done = self.run("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}", ok=(0, 1))
        if done.returncode:
            raise LintfrontError(f"git knows no revision {revision!r} in {self.root}. Is the clone shallow?")
        return done.stdout.decode().strip()

    def files_at(self, commit: str) -> list[Path]:
        return list(self._modes_at(commit))

    def source_at(self, commit: str, path: Path) -> Source | None:
        """None if the file isn't in that commit, or there is no such commit."""
        done = self.run("cat-file", "blob", f"{commit}:{self.relative(path)}", ok=(0, 128))
        return None if done.returncode else Source.decode(path, done.stdout)

    def configs_at(self, commit: str, outside: ConfigFiles) -> ConfigFiles:
        """The configs of a commit. Those outside the repository have no history, and come from `outside`."""
        modes = self._modes_at(commit)

        def read(path: Path, links_left: int = _MOST_LINKS) -> Source | None:
            if not path.is_relative_to(self.root):
                return outside.source(path)
            source = self.source_at(commit, path) if path in modes and links_left else None
            if source is None or modes[path] != _LINK:
                return source
            # Git stores a link as the name of its target.
            target = read(Path(os.path.normpath(path.parent / source.text)), links_left - 1)
            return target and replace(target, path=path)

        return ConfigFiles(read)

    def git_path(self, name: str) -> Path:
        """Where a file such as `logs/HEAD` is, in a linked work tree too."""
        return self.root / os.fsdecode(self.run("rev-parse", "--git-path", name).stdout).removesuffix("\n")

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def _modes_at(self, commit: str) -> dict[Path, str]:
        lines = self.names("ls-tree", "-r", "-z", commit)
        return {self.root / line.partition("\t")[2]: line.partition(" ")[0] for line in lines}


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
