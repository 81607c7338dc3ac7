"""Small projects on disk, and the real programs that tests run in them."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from textwrap import dedent

from click.testing import CliRunner

from lintfront.cli import main
from lintfront.text import Source
from lintfront.workspace import Preferences, Workspace

SCRIPTS = Path(sysconfig.get_path("scripts"))
RUFF = SCRIPTS / "ruff"
RUFFS = [RUFF, *(Path(path) for path in os.environ.get("LINTFRONT_TEST_RUFFS", "").split(os.pathsep) if path)]
"""The installed ruff, then any other versions to test with."""

GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.invalid" for role in ("AUTHOR", "COMMITTER")},
}


def ruff_version(ruff):
    return subprocess.run([ruff, "--version"], capture_output=True, text=True, check=True).stdout.split()[1]


class Project:
    """A folder of files, committed to a new git repository unless `git` is false."""

    def __init__(self, root, files=(), *, git=True):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root.resolve()
        self.write(dict(files))
        if git:
            self.git("init", "--quiet", "--initial-branch=main")
            self.commit()

    def __truediv__(self, name):
        return self.root / name

    def write(self, files):
        """Text is dedented. Bytes are written as they are."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())

    def script(self, name, body):
        self.write({name: f"#!/bin/sh\n{body}\n"})
        (self / name).chmod(0o755)
        return self / name

    def read(self, name):
        return (self / name).read_bytes().decode()

    def source(self, name, text=None):
        return Source.read(self / name) if text is None else Source(self / name, text)

    def git(self, *arguments, check=True):
        environment = os.environ | GIT_ENVIRONMENT
        command = ["git", *arguments]
        return subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True, check=check)

    def commit(self, message="Change"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    def workspace(self, **preferences):
        return Workspace(Preferences(**preferences), [self.root])

    def run(self, *arguments, stdin=None, cwd="."):
        """The command line, in this process. The result has `exit_code`, `stdout` and `stderr`."""
        before = Path.cwd()
        os.chdir(self / cwd)
        try:
            return CliRunner().invoke(main, [*map(str, arguments)], input=stdin, catch_exceptions=False)
        finally:
            os.chdir(before)

    def spawn(self, *arguments, **options):
        """The command line, in a process of its own."""
        command = [sys.executable, "-m", "lintfront", *arguments]
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False, **options)

    def findings(self, *arguments):
        """From `check`, as (path, row, code)."""
        result = self.run("check", "--output-format=json", *arguments)
        assert result.exit_code in (0, 1), result.stderr
        return [
            (Path(found["filename"]).relative_to(self.root).as_posix(), found["location"]["row"], found["code"])
            for found in json.loads(result.stdout)
        ]

    def states(self, *arguments):
        """From `status`, as {path: (lint, format)}."""
        result = self.run("status", "--output-format=json", *arguments)
        assert result.exit_code == 0, result.stderr
        return {file["path"]: (file["lint"], file["format"]) for file in json.loads(result.stdout)["files"]}
