"""The hooks in `.pre-commit-config.yaml` that run ruff, and the filters that choose their files."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lintfront.errors import LintfrontError
from lintfront.text import Source, Span
from lintfront.tools.config_files import Entry, Key
from lintfront.tools.ruff_arguments import RuffArguments
from lintfront.tools.ruff_finder import Pin

if TYPE_CHECKING:
    import yaml

PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"

# What ruff's own hook repository declares.
_PUBLISHED_ENTRIES = {
    "ruff": "ruff check --force-exclude",
    "ruff-check": "ruff check --force-exclude",
    "ruff-format": "ruff format --force-exclude",
}
_PUBLISHED_TYPES = ["python", "pyi", "jupyter"]
_KINDS: dict[type, str] = {str: "a string", list: "a list", bool: "true or false"}
_RUFF_WORD = re.compile(r"(?:.*/)?ruff(?:\.exe)?(?:(?:@|==)(?P<version>\d[\d.]*)|@latest)?")
_REQUIREMENT = re.compile(r"ruff\s*(?P<version>[=<>~!][^;]*)")


@dataclass(frozen=True)
class Filter:
    entry: Entry
    regex: re.Pattern[str]

    def rejects(self, name: str) -> bool:
        return bool(self.regex.search(name)) == (self.entry.key[-1] == "exclude")


@dataclass(frozen=True, eq=False)
class Hook:
    entry: Entry
    """The hook's `id`."""
    arguments: RuffArguments
    pin: Pin | None
    filters: tuple[Filter, ...]
    """`files` and `exclude`, from the top of the config and from the hook."""
    types: frozenset[str]
    types_or: frozenset[str]
    exclude_types: frozenset[str]
    passes_filenames: bool

    def rejections(self, path: Path) -> list[Entry]:
        """The entries that make pre-commit withhold this file from the hook."""
        name = path.relative_to(self.entry.source.path.parent).as_posix()
        tags = {"file", "text", {".pyi": "pyi", ".ipynb": "jupyter"}.get(path.suffix, "python")}
        tags.add("non-executable" if path.suffix else "executable")
        fits = self.types <= tags and (not self.types_or or self.types_or & tags) and not self.exclude_types & tags
        return [each.entry for each in self.filters if each.rejects(name)] + ([] if fits else [self.entry])


def ruff_hooks(source: Source) -> list[Hook]:
    import yaml

    try:
        tree = yaml.compose(source.text, yaml.SafeLoader)
        # The values need no positions, so they can come from the quicker loader that pre-commit itself uses.
        document = yaml.load(source.text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return list(_Reader(source, document, tree).hooks())
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise LintfrontError(f"cannot parse {source.path}: {error.problem}{line}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise LintfrontError(f"cannot parse {source.path}: {error}") from error


@dataclass(frozen=True)
class _Reader:
    source: Source
    document: object
    tree: yaml.Node | None

    def hooks(self) -> Iterator[Hook]:
        for index in range(len(self._get(("repos",), list, []))):
            repo = ("repos", index)
            for number in range(len(self._get((*repo, "hooks"), list, []))):
                yield from self._hooks_at(repo, (*repo, "hooks", number))

    def _hooks_at(self, repo: Key, hook: Key) -> Iterator[Hook]:
        """Several, if the entry is a shell command that runs ruff more than once."""
        identifier = str(self._get((*hook, "id"), object, ""))
        published = self._get((*repo, "repo"), str, "") != "local" and identifier in _PUBLISHED_ENTRIES
        entry = self._get((*hook, "entry"), str, _PUBLISHED_ENTRIES[identifier] if published else "")
        arguments = self._strings((*hook, "args"), [])
        if "ruff" not in " ".join([entry, *arguments]):
            return
        for words, receives_files in _commands([*shlex.split(entry), *arguments]):
            # The last, as in `uv run --with ruff ruff check`.
            position = max((at for at in range(len(words)) if _starts_ruff(words, at)), default=None)
            if position is None or not (parsed := RuffArguments.parse(words[position + 1 :])):
                continue
            version = self._rev(repo) if published else None
            version = version or self._pinned_in([*words, *self._strings((*hook, "additional_dependencies"), [])])
            yield Hook(
                entry=self._entry((*hook, "id"), identifier),
                arguments=parsed,
                pin=Pin.of(version, self._entry((*repo, "rev") if published else hook, "").place) if version else None,
                filters=(*self._filters(()), *self._filters(hook)),
                types=frozenset(self._strings((*hook, "types"), [])),
                types_or=frozenset(self._strings((*hook, "types_or"), _PUBLISHED_TYPES if published else [])),
                exclude_types=frozenset(self._strings((*hook, "exclude_types"), [])),
                passes_filenames=receives_files and self._get((*hook, "pass_filenames"), bool, True),
            )

    def _rev(self, repo: Key) -> str | None:
        """A tag, or the comment that `pre-commit autoupdate --freeze` puts after a commit's hash."""
        rev, span = str(self._get((*repo, "rev"), object, "")), self._span((*repo, "rev"))
        line = self.source.line_span(self.source.position(span.end).row)
        comment = self.source[Span(span.end, line.end)]
        version = re.fullmatch(r"v?(\d+\.\d+\.\d+)", rev) or re.search(r"#.*?(\d+\.\d+\.\d+)", comment)
        return version[1] if version else None

    @staticmethod
    def _pinned_in(words: list[str]) -> str | None:
        found = (_RUFF_WORD.fullmatch(word) or _REQUIREMENT.match(word) for word in words)
        return next((match["version"] for match in found if match and match["version"]), None)

    def _filters(self, owner: Key) -> Iterator[Filter]:
        for key in ((*owner, "files"), (*owner, "exclude")):
            if (pattern := self._get(key, str, None)) is not None:
                try:
                    yield Filter(self._entry(key, pattern), re.compile(pattern))
                except re.error as error:
                    raise self._invalid(key, f"is not a valid regular expression: {error}") from error

    def _strings(self, key: Key, default: list[str]) -> list[str]:
        return [str(item) for item in self._get(key, list, default)]

    def _get(self, key: Key, kind: type, default: object) -> Any:
        value: Any = self.document
        for depth, step in enumerate(key):
            if isinstance(step, str) and not isinstance(value, dict):
                raise self._invalid(key[:depth], "must be a mapping")
            if isinstance(step, str) and step not in value:
                return default
            value = value[step]
        if not isinstance(value, kind):
            raise self._invalid(key, f"must be {_KINDS[kind]}")
        return value

    def _invalid(self, key: Key, problem: str) -> LintfrontError:
        name = f"`{key[-1]}`" if key and isinstance(key[-1], str) else "the item" if key else "the document"
        row = self.source.position(self._span(key).start).row + 1
        return LintfrontError(f"invalid {self.source.path}: {name} at line {row} {problem}")

    def _entry(self, key: Key, pattern: str) -> Entry:
        return Entry(self.source, key, pattern, lambda: self._span(key))

    def _span(self, key: Key) -> Span:
        """Of the value, or of its mapping where that merged the key in with `<<`."""
        node = self.tree
        if node is None:
            return Span(0, 0)
        for step in key:
            children = enumerate(node.value) if isinstance(step, int) else ((k.value, v) for k, v in node.value)
            if (child := next((value for name, value in children if name == step), None)) is None:
                break
            node = child
        return Span(node.start_mark.index, node.end_mark.index)


def _starts_ruff(words: list[str], at: int) -> bool:
    """Is this word the program, rather than a package to install or an argument of some other tool?"""
    if not _RUFF_WORD.fullmatch(words[at]):
        return False
    return at == 0 or words[at + 1 : at + 2] in (["check"], ["format"]) or words[at - 1] in ("run", "-m", "uvx")


def _commands(words: list[str]) -> Iterator[tuple[list[str], bool]]:
    """Each command that the words run, and whether pre-commit's file names reach it."""
    if not (len(words) > 2 and Path(words[0]).name in ("sh", "bash", "zsh") and re.fullmatch(r"-\w*c", words[1])):
        yield words, True
        return
    lexer = shlex.shlex(words[2].replace("\\\n", " "), posix=True, punctuation_chars="&|;\n")
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    for separator, group in groupby(lexer, key=lambda word: not word.strip("&|;\n")):
        if not separator:
            command = list(group)
            yield [word for word in command if "$" not in word], any(word in ("$@", "$*", "${@}") for word in command)
