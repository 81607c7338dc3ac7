"""Git: which files a repository has, and what they held in a revision.

A downloaded folder can bring its own git config, so only in `run_as_user` may git run a program that a config names.
"""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools import process
from lintfront.tools.config_files import ConfigFiles

_TIME_LIMIT = 120.0
_LINK = "120000"
_MOST_LINKS = 8

_PROGRAMS_OFF = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false")
_SECTION_OFF = ("clean=", "smudge=", "process=", "required=false", "enabled=false")
# A submodule has a config of its own, which git would obey when it looks inside.
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
_PLAIN_OPTIONS = {
    **dict.fromkeys(("diff", "diff-files", "diff-index", "diff-tree", "log", "show"), _PLAIN_DIFF),
    "status": ("--ignore-submodules=all",),
}
# Fetching a missing object runs the remote's programs. A git too old for the first is left with no transport.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_NO_FETCHING = "Lintfront fetches nothing into a partial clone. Run `git diff` with that revision first, which does."


@dataclass(frozen=True)
class Repository:
    root: Path

    def run(
        self, command: str, *arguments: str, stdin: bytes = b"", ok: Collection[int] = (0,)
    ) -> subprocess.CompletedProcess[bytes]:
        """Raises unless the exit code is in `ok`. Files are compared and read without their filters."""
        words = (command, *_PLAIN_OPTIONS.get(command, ()), *arguments)
        return self._run(*words, stdin=stdin, ok=ok, settings=self._without_programs())

    def run_as_user(self, *arguments: str, stdin: bytes | None = None, attended: bool = False) -> None:
        """With the user's hooks, filters and signing, so only for a commit that they have asked for.

        If it is `attended`, it has the terminal, for an editor and for what hooks say.
        """
        output = None if attended else subprocess.PIPE
        env = os.environ if attended else {**os.environ, "GIT_EDITOR": ":"}
        command = [str(_git()), *arguments]
        done = subprocess.run(command, cwd=self.root, env=env, input=stdin, stdout=output, stderr=output, check=False)
        if done.returncode:
            said = " ".join(((done.stdout or b"") + (done.stderr or b"")).decode(errors="replace").split())
            raise LintfrontError(f"`git {arguments[0]}` failed" + (f": {said}" if said else ""))

    def names(self, *arguments: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return _names(self.run(*arguments).stdout)

    def files(self, folder: Path) -> list[str]:
        """Tracked files and untracked ones that aren't ignored, relative to the root. Some may have been deleted."""
        within = f":(literal){self.relative(folder)}"
        return _names(self._run("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", within).stdout)

    def ignored(self, paths: Sequence[Path]) -> set[Path]:
        # "./", so that a name with a leading colon isn't read as pathspec magic.
        listing = b"".join(os.fsencode(f"./{self.relative(path)}") + b"\0" for path in paths)
        done = self._run("check-ignore", "-z", "--stdin", stdin=listing, ok=(0, 1))
        return {self.root / name for name in _names(done.stdout)}

    def ignored_folders(self) -> set[Path]:
        listed = self._run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").stdout
        # The list also has folders that merely hold nothing but ignored files.
        folders = [self.root / name for name in _names(listed) if name.endswith("/")]
        return self.ignored(folders) if folders else set()

    def watch_ignore_rules(self, watch: Callable[..., None]) -> None:
        """The files that decide what is ignored, `.gitignore` aside, and whether git trusts the owner."""
        personal = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")  # noqa: PTH111
        watch(personal / "config", personal / "ignore", Path(os.path.expanduser("~/.gitconfig")))  # noqa: PTH111
        named = self._run("config", "-z", "--path", "core.excludesFile", ok=(0, 1)).stdout
        watch(*self.git_paths("index", "info/exclude"), *(self.root / name for name in _names(named)))

    def resolved(self, revision: str) -> str:
        """The hash of its commit. Empty if git knows none."""
        done = self._run("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}", ok=(0, 1))
        return done.stdout.decode().strip()

    def commit(self, revision: str) -> str:
        if commit := self.resolved(revision):
            return commit
        raise LintfrontError(f"git knows no revision {revision!r} in {self.root}. Is the clone shallow?")

    def source_at(self, commit: str, path: Path) -> Source | None:
        """None if the file isn't in that commit, or there is no such commit."""
        name = f"{commit}:{self.relative(path)}"
        done = self._run("cat-file", "blob", name, ok=(0, 128))
        if done.returncode and self._is_in(commit, path):
            raise LintfrontError(f"git cannot read {name} in {self.root}. {_NO_FETCHING}")
        return None if done.returncode else Source.decode(path, done.stdout)

    def filter_of(self, path: Path) -> str | None:
        """The name of the filter that git would put the file through, as git-crypt has one."""
        name = _names(self._run("check-attr", "-z", "filter", "--", self.relative(path)).stdout)[-1]
        return name if f"filter.{name}" in self._program_sections() else None

    def configs_at(self, commit: str, outside: ConfigFiles) -> ConfigFiles:
        """The configs of a commit. Those outside the repository have no history, and come from `outside`."""
        modes = self.modes_at(commit)

        def read(path: Path, links_left: int = _MOST_LINKS) -> Source | None:
            if not path.is_relative_to(self.root):
                return outside.source(path)
            source = self.source_at(commit, path) if path in modes and links_left else None
            if source is None or modes[path] != _LINK:
                return source
            # Git stores a link as the name of its target.
            target = read(Path(os.path.normpath(path.parent / source.text)), links_left - 1)
            return target and replace(target, path=path)

        @cache
        def mentioning(text: str) -> set[Path]:
            done = self._run("grep", "--no-recurse-submodules", "-zlIF", "-e", text, commit, "--", ok=(0, 1))
            return {self.root / name.removeprefix(f"{commit}:") for name in _names(done.stdout)}

        def children(folder: Path, pattern: str) -> list[Path]:
            inside = (path for path in modes if str(path).startswith(str(folder)))  # Far quicker than the rest.
            return [path for path in inside if path.match(pattern) and path.parents[pattern.count("/")] == folder]

        return ConfigFiles(read, children, lambda path, text: path in mentioning(text))

    def git_path(self, name: str) -> Path:
        """Where a file such as `logs/HEAD` is, in a linked work tree too."""
        return self.git_paths(name)[0]

    def git_paths(self, *names: str) -> list[Path]:
        listed = self._run("rev-parse", *(word for name in names for word in ("--git-path", name))).stdout
        return [self.root / name for name in os.fsdecode(listed).split("\n")[:-1]]

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def modes_at(self, commit: str) -> dict[Path, str]:
        lines = _names(self._run("ls-tree", "-r", "-z", commit).stdout)
        return {self.root / line.partition("\t")[2]: line.partition(" ")[0] for line in lines}

    def _is_in(self, commit: str, path: Path) -> bool:
        return b" blob " in self._run("ls-tree", commit, "--", f":(literal){self.relative(path)}", ok=(0, 128)).stdout

    def _program_sections(self) -> set[str]:
        """Such as `filter.lfs`. The user's own count too, since those can take orders from the folder's config."""
        listed = self._run("config", "-z", "--name-only", "--get-regexp", r"^(filter|hook)\..*\.", ok=(0, 1))
        return {key.rpartition(".")[0] for key in _names(listed.stdout)}

    def _without_programs(self) -> list[str]:
        sections = sorted(self._program_sections())
        if odd := next((section for section in sections if "=" in section), None):
            raise LintfrontError(f"git was not run in {self.root}: `{odd}` in its config cannot be switched off")
        return [f"{section}.{setting}" for section in sections for setting in _SECTION_OFF]

    def _run(
        self, *arguments: str, stdin: bytes = b"", ok: Collection[int] = (0,), settings: Sequence[str] = ()
    ) -> subprocess.CompletedProcess[bytes]:
        """As it is, only for commands that neither convert a file nor write anything."""
        # Inside a git hook these name the repository being committed to, which need not be this one.
        unset = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
        env = {name: value for name, value in os.environ.items() if name not in unset}
        env |= {"GIT_CEILING_DIRECTORIES": str(self.root.parent), "GIT_OPTIONAL_LOCKS": "0", **_OFFLINE}
        words = [*(word for setting in (*_PROGRAMS_OFF, *settings) for word in ("-c", setting)), *arguments]
        done = process.run(_git(), words, cwd=self.root, env=env, stdin=stdin, time_limit=_TIME_LIMIT)
        if done.returncode not in ok:
            complaint = done.stderr.decode(errors="replace").strip()
            cause = _NO_FETCHING if "promisor" in complaint else complaint.partition("\n")[0].removeprefix("fatal: ")
            if "safe.directory" in complaint:
                cure = f"git config --global --add safe.directory {shlex.quote(self.root.as_posix())}"
                cause = f"it distrusts the folder's owner. To trust it, run: {cure}"
            raise LintfrontError(f"git failed in {self.root}: {cause}")
        return done


def _git() -> Path:
    if git := process.find_on_path("git"):
        return git
    raise LintfrontError("git was not found on PATH")


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
