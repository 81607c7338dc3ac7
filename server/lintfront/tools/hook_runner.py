"""Running pre-commit or prek on one file, and reading which hooks failed."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from click import unstyle

from lintfront.errors import LintfrontError
from lintfront.tools import process

_TIME_LIMIT = 1800.0
"""A first run builds the hooks' environments. The user can cancel long before this."""
_OTHER_STAGES = ("manual", "pre-push")
_VERDICT = re.compile(r"^.*\.(?:\(.*\))?(?:Passed|Failed|Skipped)$", re.MULTILINE)
_DETAILS = re.compile(r"\n *- hook id: (?P<hook>.+)(?P<details>(?:\n *- .+)*)")
"""prek indents them in a repository with several configs."""
_REWROTE = "- files were modified by this hook"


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


def _failure(report: str) -> HookFailure | None:
    header = _DETAILS.match(report)
    if header and "- exit code:" in header["details"]:
        return HookFailure(header["hook"], report[header.end() :].strip())
    return None


def _text(output: bytes) -> str:
    return unstyle(output.decode(errors="replace")).replace("\r\n", "\n")
