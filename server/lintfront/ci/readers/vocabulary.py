"""What a reader knows of its program. Any other flag or key on the way to ruff becomes an assumption."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lintfront.ci.readers.commands import UNKNOWN, Command, Options
from lintfront.ci.sites import Site
from lintfront.tools.documents import DataFile


class Vocabulary:
    def __init__(self, source: str, read: str = "", harmless: str = "", variables: str = "(?!)") -> None:
        """The names that the reader understands, and those of no consequence to what ruff checks, as in `source`.

        A flag that ends in `=` takes a value, and one in `*` takes several. `variables` matches those of the
        environment that can stand for any other flag.
        """
        declared = f"{read} {harmless}".split()
        self.source, self.names = source, {name.rstrip("=*") for name in declared}
        self._valued = {name[:-1] for name in declared if name.endswith("=")}
        self._listing = {name[:-1] for name in declared if name.endswith("*")}
        self._variables = re.compile(variables)

    def split(self, words: Sequence[str], *, anywhere: bool = False) -> Options:
        return Options.of(words, self._valued, self._listing, self.names, anywhere=anywhere)

    def options(
        self, command: Command, words: Sequence[str] | None = None, *, anywhere: bool = False
    ) -> tuple[Command, Options]:
        """Of the command's arguments, or of some other words."""
        options = self.split(command.arguments if words is None else words, anywhere=anywhere)
        before = len(command.doubts)
        if UNKNOWN in (*options.before_dashes[: None if anywhere else 1], *options.all(*self._listing, "-e")):
            command = command.doubting(f"computes an argument of `{command.program}`, which is assumed not to matter")
        # As in `-j4`.
        flags = (re.sub(r"(?<=[a-zA-Z])\d+$", "", name) for name in options.values)
        command = self.check(command, [*flags, *filter(self._variables.fullmatch, command.variables)])
        return command, replace(options, doubts=command.doubts[before:])

    def keys(self, command: Command, document: DataFile, *key: str | int) -> Command:
        for name in (each for each in document.table(*key) if str(each) not in self.names):
            command = self.check(command, [str(name)], Site.of_value(document, *key, name))
        return command

    def check(self, command: Command, names: Iterable[str], site: Site | None = None) -> Command:
        for name in (each for each in names if each not in self.names):
            command = command.doubting(f"has `{name}`, which isn't understood and is assumed not to matter", site)
        return command
