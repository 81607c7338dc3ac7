"""Running ruff under configs that aren't on disk.

No option of ruff takes back every setting, and `--config FILE` changes what relative paths mean. So ruff runs in a
temporary copy of the project. Its Python files are empty unless written, since only their being there affects others.
"""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lintfront.ci.decision import Decider
from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT
from lintfront.tools.ruff import Ruff, RuffCommand


@dataclass(frozen=True)
class ProjectCopy:
    folder: Path

    def write(self, sources: Iterable[Source]) -> None:
        for source in sources:
            copy = self.place(source.path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(source.encode())
            with suppress(FileNotFoundError):
                copy.chmod(source.path.stat().st_mode | 0o600)  # Some rules ask whether a file is executable.

    def redirect(self, plan: RuffPlan) -> RuffPlan:
        """The same commands, run in the copy. They take and report the real paths."""

        def moved(command: RuffCommand) -> RuffCommand:
            return replace(command, ruff=_RuffInCopy(**vars(command.ruff), copy=self))

        return replace(plan, lint=tuple(map(moved, plan.lint)), format=tuple(map(moved, plan.format)))

    def place(self, path: Path) -> Path:
        # The whole path is mirrored, so that an `extend` from outside the project still resolves.
        return self.folder.joinpath(*path.parts[1:])


@contextmanager
def project_copy(codebase: Codebase, decider: Decider, paths: Sequence[Path]) -> Iterator[ProjectCopy]:
    """With the configs that the decider has for these paths."""
    configs = dict.fromkeys(decider.configs_affecting(paths))
    # Ruff takes the Python version from the one beside its config.
    pyprojects = filter(None, (decider.files.source(config.path.with_name(PYPROJECT)) for config in configs))
    try:
        with tempfile.TemporaryDirectory(prefix="lintfront-") as name:
            copy = ProjectCopy(Path(name).resolve())
            for folder in {path.parent for path in codebase.all_files | codebase.python_sources}:
                copy.place(folder).mkdir(parents=True, exist_ok=True)
            for path in codebase.python_sources:
                copy.place(path).touch()
            copy.write([*configs, *pyprojects])
            yield copy
    except OSError as error:
        raise LintfrontError(f"cannot write temporary files: {error}") from error


@dataclass(frozen=True, kw_only=True)
class _RuffInCopy(Ruff):
    copy: ProjectCopy

    def run(
        self, arguments: Sequence[str], cwd: Path, *, text: str = "", files: Sequence[Path] = ()
    ) -> subprocess.CompletedProcess[bytes]:
        words, place = [*map(self._argument, arguments)], self.copy.place
        try:
            return super().run(words, place(cwd), text=text, files=[*map(place, files)])
        except LintfrontError as error:
            raise type(error)(str(error).replace(str(self.copy.folder), "")) from error

    def json(self, arguments: Sequence[str], cwd: Path, *, text: str = "", files: Sequence[Path] = ()) -> Any:
        output = super().json(arguments, cwd, text=text, files=files)
        for found in output if files else ():
            found["filename"] = str(Path(cwd.anchor, Path(found["filename"]).relative_to(self.copy.folder)))
        return output

    def _argument(self, word: str) -> str:
        name, _, value = word.partition("=")
        is_path = name in ("--stdin-filename", "--config") and Path(value).is_absolute()
        return f"{name}={self.copy.place(Path(value))}" if is_path else word
