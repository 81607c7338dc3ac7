"""A temporary copy of parts of a project, where a program can run on configs and texts that aren't on disk.

No option of ruff takes back every setting, and `--config FILE` changes what relative paths mean. So ruff runs here.
"""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lintfront.errors import LintfrontError, failing_as
from lintfront.text import Source
from lintfront.tools.ruff import Ruff, RuffCommand

_MODULE_SUFFIXES = (".py", ".pyi")


@dataclass(frozen=True)
class Mirror:
    """`folder` stands for `base`. Leaving out what is above keeps the paths short enough for Windows."""

    folder: Path
    base: Path
    _made: set[Path] = field(default_factory=set, compare=False)

    def place(self, path: Path) -> Path:
        """Where a path of the project is in the mirror. One from outside stays as it is."""
        depth = len(self.base.parts)
        return self.folder.joinpath(*path.parts[depth:]) if path.parts[:depth] == self.base.parts else path

    def make_folder(self, folder: Path) -> None:
        if folder not in self._made and folder.is_relative_to(self.base):
            self.place(folder).mkdir(parents=True, exist_ok=True)
            self._made.add(folder)

    def write_bytes(self, path: Path, data: bytes) -> None:
        if (copy := self.place(path)) != path:
            self.make_folder(path.parent)
            copy.write_bytes(data)

    def write(self, sources: Iterable[Source]) -> None:
        """Each stays executable if its file is, which some rules ask."""
        for source in sources:
            self.write_bytes(source.path, source.encode())
            with suppress(FileNotFoundError):
                if source.path.stat().st_mode & 0o100:
                    self.place(source.path).chmod(0o700)

    def write_configs(self, configs: Iterable[Source]) -> None:
        """Their absolute paths lead into the mirror, and any version of ruff will read them."""
        for config in configs:
            text = re.sub(r"(?m)^[ \t]*required-version[ \t]*=[^\r\n]*", "", config.text)
            for quote in "\"'":
                text = text.replace(f"{quote}{self.base.as_posix()}/", f"{quote}{self.folder.as_posix()}/")
            self.write_bytes(config.path, config.with_text(text).encode())

    def lay_out(self, paths: Iterable[Path]) -> None:
        """Their folders, and an empty file for each module: only its being there affects what ruff says of others."""
        for path in paths:
            self.make_folder(path.parent)
            if path.suffix in _MODULE_SUFFIXES:
                self.write_bytes(path, b"")

    @contextmanager
    def naming_real_paths(self) -> Iterator[None]:
        try:
            yield
        except LintfrontError as error:
            error.args = (str(error).replace(str(self.folder), str(self.base).rstrip("/")),)
            raise

    def running(self, command: RuffCommand) -> RuffCommand:
        """The same command, run in the mirror. It takes and reports the real paths."""
        return replace(command, ruff=_RuffInMirror(**vars(command.ruff), mirror=self))


@contextmanager
def mirror(top: Path, configs: Sequence[Source] = ()) -> Iterator[Mirror]:
    """With these configs in it, and nothing else yet. Errors name the real paths."""
    # Up to the outermost config, so that an `extend` from outside the project still resolves.
    configs = [source for source in configs if source.path.anchor == top.anchor]
    base = Path(os.path.commonpath([top, *(source.path.parent for source in configs)]))
    with failing_as("cannot write temporary files", OSError), tempfile.TemporaryDirectory(prefix="lf") as name:
        copy = Mirror(Path(name).resolve() / base.name, base)
        copy.make_folder(top)
        copy.write_configs(configs)
        with copy.naming_real_paths():
            yield copy


@dataclass(frozen=True, kw_only=True)
class _RuffInMirror(Ruff):
    mirror: Mirror

    def run(
        self, arguments: Sequence[str], cwd: Path, *, text: str = "", files: Sequence[Path] = ()
    ) -> subprocess.CompletedProcess[bytes]:
        words, place = [*map(self._argument, arguments)], self.mirror.place
        with self.mirror.naming_real_paths():
            return super().run(words, place(cwd), text=text, files=[*map(place, files)])

    def json(self, arguments: Sequence[str], cwd: Path, *, text: str = "", files: Sequence[Path] = ()) -> Any:
        output = super().json(arguments, cwd, text=text, files=files)
        for found in output if files else ():
            found["filename"] = str(self.mirror.base / Path(found["filename"]).relative_to(self.mirror.folder))
        return output

    def _argument(self, word: str) -> str:
        name, _, value = word.partition("=")
        is_path = name in ("--stdin-filename", "--config") and Path(value).is_absolute()
        return f"{name}={self.mirror.place(Path(value))}" if is_path else word
