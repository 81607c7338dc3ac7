"""A ruff command line as CI spells it, reduced to what decides its files and its findings."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

_RULE_OPTIONS = {"--select", "--ignore", "--extend-select", "--extend-ignore"}
_KEPT_WITH_VALUE = _RULE_OPTIONS | {
    "--config", "--dummy-variable-rgx", "--exclude", "--extend-exclude", "--extend-fixable",
    "--extend-per-file-ignores", "--extension", "--fixable", "--line-length", "--per-file-ignores",
    "--target-version", "--unfixable",
}  # fmt: skip
_KEPT_FLAGS = {
    "--force-exclude", "--ignore-noqa", "--isolated", "--no-force-exclude", "--no-preview", "--no-respect-gitignore",
    "--preview", "--respect-gitignore",
}  # fmt: skip
# Any other option is about output or fixing, which are ours to choose. These take a value, which isn't a path.
_DROPPED_WITH_VALUE = {"--cache-dir", "--color", "--format", "--output-file", "--output-format", "--range", "-o"}
_SUBCOMMANDS_WITHOUT_JOB = {"analyze", "clean", "config", "help", "linter", "rule", "server", "version"}
_WORDS_WITHOUT_JOB = {"--version", "-V", "--help", "-h", "--show-files", "--show-settings", "-"}


class Job(StrEnum):
    LINT = "lint"
    FORMAT = "format"

    @property
    def subcommand(self) -> str:
        return "check" if self is Job.LINT else "format"


@dataclass(frozen=True)
class RuffArguments:
    job: Job
    options: tuple[tuple[str, str | None], ...] = ()
    paths: tuple[str, ...] = ()

    @classmethod
    def parse(cls, words: Sequence[str]) -> RuffArguments | None:
        """From the words after `ruff`. None unless they lint or format."""
        options, paths = [], []
        for name, value in _pairs(iter(words)):
            if not name.startswith("-"):
                paths.append(name)
            elif name in _KEPT_WITH_VALUE or name in _KEPT_FLAGS:
                options.append((name, value))
        first = paths[0] if paths else ""
        if first in _SUBCOMMANDS_WITHOUT_JOB or _WORDS_WITHOUT_JOB & set(words):
            return None
        # Before 0.5, `check` could be left out.
        paths = paths[1:] if first in ("check", "format") else paths
        return cls(Job.FORMAT if first == "format" else Job.LINT, tuple(options), tuple(paths))

    @property
    def words(self) -> list[str]:
        return [name if value is None else f"{name}={value}" for name, value in self.options]

    @property
    def command(self) -> str:
        """As it is typed."""
        return shlex.join(["ruff", self.job.subcommand, *self.words, *self.paths])

    @property
    def config_file(self) -> str | None:
        """`--config` takes either a file or a `key = value` pair."""
        return next((value for value in self.values("--config") if not re.match(r"[\w.\"' -]+=", value)), None)

    def has(self, name: str) -> bool:
        return any(option == name for option, _ in self.options)

    def values(self, name: str) -> list[str]:
        return [value for option, value in self.options if option == name and value is not None]

    def adding(self, name: str, value: str | None = None) -> RuffArguments:
        """Ruff refuses a flag that is given twice."""
        return self if value is None and self.has(name) else replace(self, options=(*self.options, (name, value)))

    def without(self, *names: str) -> RuffArguments:
        return replace(self, options=tuple(option for option in self.options if option[0] not in names))

    def selecting(self, codes: Sequence[str]) -> RuffArguments:
        return self.without(*_RULE_OPTIONS).adding("--select", ",".join(codes))


def _pairs(words: Iterator[str]) -> Iterator[tuple[str, str | None]]:
    for word in words:
        name, equals, value = word.partition("=")
        if name in _KEPT_WITH_VALUE or name in _DROPPED_WITH_VALUE:
            yield name, value if equals else next(words, "")
        else:
            yield word, None
