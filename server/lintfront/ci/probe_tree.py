"""Asks ruff which files it would touch, by running CI's command in a probe tree.

That is a temporary copy of the configs, with a faulty probe file at each path. So ruff's own matching gives the
answer, for thousands of paths in one run, whether or not they exist, and under configs that aren't on disk.
"""

from __future__ import annotations

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.ruff import REPORT_ONLY, RuffCommand, reported_name
from lintfront.tools.ruff_arguments import Job

SENTINEL = "YTT101"
"""A rule that we turn on and the probe file breaks. No project ignores it per file, except along with all others."""

# It is badly formatted, and also breaks each of G001 to G004.
PROBE = """\
import logging,sys
logging.error("{}".format(sys.version[:3]))
logging.error("%s" % sys.prefix)
logging.error("at " + sys.prefix)
logging.error(f"at {sys.prefix}")
"""


class ProbeTree:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._made: set[Path] = set()
        self._probes: set[Path] = set()

    def add_configs(self, sources: Iterable[Source]) -> None:
        for source in sources:
            # Which files are skipped can be answered by a ruff of the wrong version too.
            text = re.sub(r"(?m)^[ \t]*required-version[ \t]*=[^\r\n]*", "", source.text)
            self._write(source.path, source.with_text(text).encode())

    def add_repository(self, root: Path) -> None:
        """Ruff reads `.gitignore` only inside one."""
        self._mirrored(root / ".git").mkdir(parents=True, exist_ok=True)

    def touched_by(self, command: RuffCommand, paths: Sequence[Path], *, named: Sequence[Path]) -> dict[Path, set[str]]:
        """Those of the paths that the command touches, each with the codes that it reported there.

        The `named` paths are passed on the command line, as pre-commit does.
        """
        for path in set(paths) - self._probes:
            self._write(path, Source(path, PROBE).encode())
        self._probes.update(paths)
        arguments = command.arguments
        walked = [Path(os.path.normpath(command.cwd / path)) for path in arguments.paths]
        targets = [*map(self._mirrored, named), *filter(Path.exists, map(self._mirrored, walked))]
        if not targets:
            return {}

        ruff, cwd = replace(command.ruff, refuses=False), self._mirrored(command.cwd)
        words = [arguments.job.subcommand, *arguments.words, "--no-cache"]
        if arguments.job is Job.FORMAT:
            ruff.run(words, cwd, files=targets)
            formatted = {
                path
                for path in self._probes
                if self._mirrored(path).stat().st_size != len(Source(path, PROBE).encode())
            }
            self._probes -= formatted
            return {path: set() for path in paths if path in formatted}
        codes = defaultdict(set)
        for found in ruff.json([*words, f"--extend-select={SENTINEL}", *REPORT_ONLY], cwd, files=targets):
            codes[found["filename"]].add(found["code"])
        return {path: reported for path in paths if (reported := codes.get(reported_name(self._mirrored(path))))}

    def _mirrored(self, path: Path) -> Path:
        # The whole path is mirrored, so that an `extend` from outside the project still resolves.
        return self._folder.joinpath(*path.parts[1:])

    def _write(self, path: Path, data: bytes) -> None:
        mirrored = self._mirrored(path)
        if mirrored.parent not in self._made:
            mirrored.parent.mkdir(parents=True, exist_ok=True)
            self._made.add(mirrored.parent)
        mirrored.write_bytes(data)


@contextmanager
def probe_tree() -> Iterator[ProbeTree]:
    try:
        with tempfile.TemporaryDirectory(prefix="lintfront-") as name:
            folder = Path(name).resolve()
            try:
                yield ProbeTree(folder)
            except LintfrontError as error:
                raise LintfrontError(str(error).replace(str(folder), "")) from error
    except OSError as error:
        raise LintfrontError(f"cannot write temporary files: {error}") from error
