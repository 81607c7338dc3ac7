"""What a reader knows of its program. Any other flag or key on the way to ruff becomes an assumption."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from lintfront.ci.readers.commands import UNKNOWN, Command
from lintfront.ci.runs import Doubt
from lintfront.ci.sites import Site
from lintfront.text import Source
from lintfront.tools.documents import DataFile


@dataclass(frozen=True)
class Options:
    """A command line, split up."""

    values: Mapping[str, list[str]]
    rest: list[str]
    doubts: tuple[Doubt, ...] = ()
    """About what isn't understood of it."""

    def doubts_about(self, config: Source) -> list[Doubt]:
        """They may hide a run as well as change one, if the program's config names ruff."""
        return [replace(each, is_risky=False) for each in self.doubts if "ruff" in config.text]

    @property
    def before_dashes(self) -> list[str]:
        return list(takewhile(lambda word: word != "--", self.rest))

    @property
    def after_dashes(self) -> list[str]:
        return self.rest[len(self.before_dashes) + 1 :]

    def all(self, *names: str) -> list[str]:
        return [value for name in names for value in self.values.get(name, ())]

    def last(self, *names: str) -> str | None:
        return next(reversed(self.all(*names)), None)

    def has(self, *names: str) -> bool:
        return any(name in self.values for name in names)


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
        """The first word that is no option ends the options, unless they may stand `anywhere`."""
        values, rest, remaining = defaultdict[str, list[str]](list), list[str](), deque(words)
        while remaining:
            word = remaining.popleft()
            name, equals, value = word.partition("=")
            if word == "--" or not (word.startswith("-") or anywhere):
                rest += [word, *remaining][word == "--" and not anywhere :]
                break
            if not word.startswith("-"):
                rest.append(word)
            elif name not in self.names and word[:2] in self._valued | self._listing:
                values[word[:2]].append(word[2:])
            elif name not in self.names and word[:2] in self.names and word[2:3].isalpha():
                # A cluster, as in `-vve lint`.
                remaining.extendleft([f"-{word[2:]}", word[:2]])
            else:
                values[name].append(remaining.popleft() if name in self._valued and remaining and not equals else value)
                while name in self._listing and remaining and not remaining[0].startswith("-"):
                    values[name].append(remaining.popleft())
        return Options(dict(values), rest)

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

    def keys(self, command: Command, table: DataFile) -> Command:
        for name in (each for each in table.table() if str(each) not in self.names):
            command = self.check(command, [str(name)], table.at(name))
        return command

    def check(self, command: Command, names: Iterable[str], where: Site | DataFile | None = None) -> Command:
        for name in (each for each in names if each not in self.names):
            command = command.doubting(f"has `{name}`, which isn't understood and is assumed not to matter", where)
        return command
