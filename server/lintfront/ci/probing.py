"""Asks ruff which files it would touch, by running CI's command in a mirror with a faulty file at each path.

So ruff's own matching gives the answer, for thousands of paths in one run, whether or not they exist, and under
configs that aren't on disk.
"""

from __future__ import annotations

import glob
import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from lintfront.grouping import grouped
from lintfront.text import Source
from lintfront.tools.mirror import Mirror
from lintfront.tools.ruff import REPORT_ONLY, Ruff, RuffCommand, reported_name
from lintfront.tools.ruff_arguments import Job

SENTINEL = "YTT101"
"""A rule that we turn on and the probe file breaks."""

# It is badly formatted, and also breaks each of G001 to G004.
PROBE = """\
import logging,sys
logging.error("{}".format(sys.version[:3]))
logging.error("%s" % sys.prefix)
logging.error("at " + sys.prefix)
logging.error(f"at {sys.prefix}")
"""
_UNPARSABLE = "def (\n"
"""No setting hides a syntax error."""


class Prober:
    def __init__(self, mirror: Mirror, configs: Collection[Path]) -> None:
        self._mirror, self._mirrored, self._configs = mirror, mirror.place, configs
        self._written: dict[Path, bytes] = {}

    def touched_by(
        self, command: RuffCommand, paths: Sequence[Path], silenced: Collection[Path], *, are_named: bool
    ) -> dict[Path, set[str]]:
        """Those of the paths that the command touches, each with the codes that it reported there.

        If they `are_named`, they are passed on the command line, as pre-commit does. For the `silenced`, a per-file
        ignore turns off the sentinel.
        """
        self._mirror.make_folder(command.cwd)
        configs = [path for path in paths if path.suffix == ".toml"]
        for path in paths:
            if path not in self._configs:
                self._write(path, _probe_at(path, PROBE))
        if not self._targets(command, paths, are_named):
            return {}
        if command.arguments.job is Job.FORMAT:
            return {path: set() for path in self._formatted(command, paths, are_named)}
        touched = self._reported(command, paths, are_named)
        if unsure := [path for path in silenced if path not in touched]:
            for path in unsure:
                self._write(path, _probe_at(path, _UNPARSABLE))
            touched |= {path: set() for path in self._reported(command, unsure, are_named)}
        if configs:
            # A config has to stay as it is, so it can't be made faulty.
            listed = self._run(command, configs, are_named, "--show-files").decode(errors="replace").splitlines()
            touched |= {path: set() for path in configs if reported_name(self._mirrored(path)) in listed}
        return touched

    def _formatted(self, command: RuffCommand, paths: Sequence[Path], are_named: bool) -> list[Path]:
        self._run(command, paths, are_named)
        changed = {path for path, data in self._written.items() if self._mirrored(path).stat().st_size != len(data)}
        self._written = {path: data for path, data in self._written.items() if path not in changed}
        return [path for path in paths if path in changed]

    def _reported(self, command: RuffCommand, paths: Sequence[Path], are_named: bool) -> dict[Path, set[str]]:
        ruff, words, cwd = self._parts(command, f"--extend-select={SENTINEL}", *REPORT_ONLY)
        findings = ruff.json(words, cwd, files=self._targets(command, paths, are_named))
        codes = grouped((each["filename"], each["code"]) for each in findings)
        return {path: set(reported) for path in paths if (reported := codes.get(reported_name(self._mirrored(path))))}

    def _run(self, command: RuffCommand, paths: Sequence[Path], are_named: bool, *options: str) -> bytes:
        ruff, words, cwd = self._parts(command, *options)
        return ruff.run(words, cwd, files=self._targets(command, paths, are_named)).stdout

    def _parts(self, command: RuffCommand, *options: str) -> tuple[Ruff, list[str], Path]:
        words = [command.arguments.job.subcommand, *command.arguments.words, "--no-cache", *options]
        return replace(command.ruff, refuses=False), words, self._mirrored(command.cwd)

    def _targets(self, command: RuffCommand, paths: Sequence[Path], are_named: bool) -> list[Path]:
        if are_named:
            return [*map(self._mirrored, paths)]
        cwd = self._mirrored(command.cwd)
        # The shell expands a glob before ruff sees it.
        names = (name for each in command.arguments.paths for name in glob.glob(each, root_dir=cwd))  # noqa: PTH207
        return [Path(os.path.normpath(cwd / name)) for name in names]

    def _write(self, path: Path, data: bytes) -> None:
        if self._written.get(path) != data:
            self._mirror.write_bytes(path, data)
            self._written[path] = data


def _probe_at(path: Path, code: str) -> bytes:
    text = {".md": f"```python\n{code}```\n", ".toml": ""}.get(path.suffix, code)
    return Source(path, text).encode()
