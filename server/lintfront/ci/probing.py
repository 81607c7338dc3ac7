"""Asks ruff which files it would touch, by running CI's command in a mirror with a faulty file at each path.

So ruff's own matching gives the answer, for thousands of paths in one run, whether or not they exist, and under
configs that aren't on disk.
"""

from __future__ import annotations

import glob
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from lintfront.grouping import grouped
from lintfront.text import Source
from lintfront.tools.mirror import Mirror
from lintfront.tools.ruff import REPORT_ONLY, RuffCommand, reported_name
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
        self._mirror, self._configs = mirror, configs
        self._written: dict[Path, bytes] = {}

    def touched_by(
        self, command: RuffCommand, paths: Sequence[Path], silenced: Collection[Path], *, are_named: bool
    ) -> dict[Path, set[str]]:
        """Those of the paths that the command touches, each with the codes that it reported there.

        If they `are_named`, they are passed on the command line, as pre-commit does. For the `silenced`, a per-file
        ignore turns off the sentinel.
        """
        place, job, ruff = self._mirror.place, command.arguments.job, replace(command.ruff, refuses=False)
        words, cwd = [job.subcommand, *command.arguments.words, "--no-cache"], place(command.cwd)
        self._mirror.make_folder(command.cwd)
        self._write((path for path in paths if path not in self._configs), PROBE)
        # The shell expands a glob before ruff sees it.
        names = [name for each in command.arguments.paths for name in glob.glob(each, root_dir=cwd)]  # noqa: PTH207

        def targets(named: Iterable[Path]) -> list[Path]:
            return [*map(place, named)] if are_named else [Path(os.path.normpath(cwd / name)) for name in names]

        def reported(named: Sequence[Path]) -> dict[Path, set[str]]:
            findings = ruff.json([*words, f"--extend-select={SENTINEL}", *REPORT_ONLY], cwd, files=targets(named))
            codes = grouped((each["filename"], each["code"]) for each in findings)
            return {path: set(own) for path in named if (own := codes.get(reported_name(place(path))))}

        if not are_named and not names:
            return {}
        if job is Job.FORMAT:
            ruff.run(words, cwd, files=targets(paths))
            changed = {path for path, data in self._written.items() if place(path).stat().st_size != len(data)}
            self._written = {path: data for path, data in self._written.items() if path not in changed}
            return {path: set() for path in paths if path in changed}
        touched = reported(paths)
        if unsure := [path for path in silenced if path not in touched]:
            self._write(unsure, _UNPARSABLE)
            touched |= {path: set() for path in reported(unsure)}
        if configs := [path for path in paths if path.suffix == ".toml"]:
            # A config has to stay as it is, so it can't be made faulty.
            shown = ruff.run([*words, "--show-files"], cwd, files=targets(configs)).stdout.decode(errors="replace")
            touched |= {path: set() for path in configs if reported_name(place(path)) in shown.splitlines()}
        return touched

    def _write(self, paths: Iterable[Path], code: str) -> None:
        for path in paths:
            data = Source(path, {".md": f"```python\n{code}```\n", ".toml": ""}.get(path.suffix, code)).encode()
            if self._written.get(path) != data:
                self._mirror.write_bytes(path, data)
                self._written[path] = data
