"""The files whose findings a change can have altered: those that it edits, and those that use what it redefines.

This only picks the files to check, so it goes by words, and picks too many rather than too few.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lintfront.errors import LintfrontError
from lintfront.linting.baseline import Past
from lintfront.linting.comparison import Rewrite
from lintfront.linting.digest import Digest
from lintfront.text import Source

_CALL = re.compile(r"(\w+)\(")
# Its message is written out, and it passes on no `*args`, so it is no part of a wrapper.
_ORDINARY_CALL = re.compile(r"""[\w.]+(?:\(\)[\w.]+)?\(\s*\w*\(?["'](?!.*,\s*\*)""", re.DOTALL)
_PASSED_LOGGER = re.compile(r"[(,=]\s*[\w.]*log(?:ger)?\s*(?:\([^()]*\)\s*)?[,)]", re.IGNORECASE)
_STORED_ATTRIBUTE = re.compile(r"\w+\.(\w+)\s*[:=]")
_PATCH = re.compile(r"LoggerClass|LogRecordFactory|\bLogger(?:Adapter)?(?:\.\w+\s*=|,)|log\w*\.configure\(")
_MOST_DEFINITIONS = 300
"""Following more takes longer than checking every file."""


class _Definition(NamedTuple):
    module: str
    name: str
    member: str
    """Of a class, the one member that matters. Otherwise empty."""


def reached(past: Past, files: Sequence[Path]) -> set[Path]:
    """`files` are all of the project's."""
    found, old_paths = set(past.changes.origins), past.changes.old_paths
    redefined: set[_Definition] = set()
    for path in (each for each in past.changes.paths if each.suffix == ".py"):
        old, new = past.digest(path if path in old_paths else None), _digest(path)
        rewrite = Rewrite(old, new)
        # What is merely added can't be in use in an unchanged file, unless it alters a logger.
        removed = [each for each in rewrite.replaced if _can_be_imported(old, each) or _is_about_logging(old, each)]
        added = [each for each in rewrite.added if _is_about_logging(new, each)]
        texts = [*(old.texts[each] for each in removed), *(new.texts[each] for each in added)]
        if any(map(_PATCH.search, texts)):
            return set(files)
        found.update(_callees(new.source, filter(_PASSED_LOGGER.search, texts), files))
        # A module that comes or goes takes changes to its importers.
        if old.statements and new.statements:
            redefined.update(_definitions(old, removed), _definitions(new, added))
    return found | _users(redefined, files)


def _users(definitions: set[_Definition], files: Sequence[Path]) -> set[Path]:
    """The files that use these, or what another file has made of them."""
    text, digest = cache(_text), cache(_digest)
    found, waiting = set(), list(definitions)
    while waiting:
        if len(definitions) > _MOST_DEFINITIONS:
            return set(files)
        module, name, member = waiting.pop()
        for path in files:
            if (name in text(path) or "import *" in text(path)) and _imports(path, text(path), module, name):
                found.update([path] if member in text(path) else [])
                fresh = set(_passed_on(digest(path), name, member)) - definitions
                definitions |= fresh
                waiting += fresh
    return found


def _imports(path: Path, text: str, module: str, name: str) -> bool:
    # `from . import name` doesn't spell out the package.
    source = rf"(?:{re.escape(module)}|\.)" if module in path.parts else re.escape(module)
    return bool(re.search(rf"{source}(?:\.{name}\b| as | import (?:\*|(?:\([^)]*|(?:\\\s+|.)*)\b{name}\b))", text))


def _passed_on(user: Digest, name: str, member: str) -> Iterator[_Definition]:
    if "import *" in user.source.text:
        yield _Definition(_module(user.source.path), name, member)
    mention = re.compile(rf"\b{name}\b")
    for number in (number for number, text in enumerate(user.texts) if mention.search(text)):
        if _can_be_imported(user, number) or _is_about_logging(user, number):
            yield from (each._replace(member=member or each.member) for each in _definitions(user, [number]))


def _definitions(digest: Digest, numbers: Iterable[int]) -> Iterator[_Definition]:
    for number in numbers:
        statement, stored = digest.statements[number], _STORED_ATTRIBUTE.match(digest.texts[number])
        for name in filter(str.isidentifier, statement.exports):
            # The library calls a logger's own methods, so no user mentions them.
            member = "" if "log" in name.lower() else stored[1] if stored else statement.member
            yield _Definition(_module(digest.source.path), name, member)


def _can_be_imported(digest: Digest, number: int) -> bool:
    """An import, a variable or a class's header, where a logger or a message may get a name."""
    is_prose_or_function = digest.texts[number].startswith(("def ", "async def ", "@", "#", '"', "'"))
    return not (digest.statements[number].in_function or is_prose_or_function)


def _is_about_logging(digest: Digest, number: int) -> bool:
    text, statement = digest.texts[number], digest.statements[number]
    names_it = "log" in "".join([text, *statement.exports, statement.member]).lower()
    return names_it and not text.startswith(("#", '"', "'")) and not _ORDINARY_CALL.match(text)


def _callees(caller: Source, statements: Iterable[str], files: Sequence[Path]) -> list[Path]:
    """A function that is passed a logger makes its calls on that."""
    names = {name for text in statements for name in _CALL.findall(text)}
    words = set(re.findall(r"\w+", caller.text)) if names else set()
    definition = re.compile(rf"\b(?:def|class) (?:{'|'.join(names)})\b")
    return [path for path in files if names and _module(path) in words and definition.search(_text(path))]


def _module(path: Path) -> str:
    return path.parent.name if path.stem == "__init__" else path.stem


def _digest(path: Path) -> Digest:
    return Digest(Source(path, _text(path)))


def _text(path: Path) -> str:
    with suppress(LintfrontError):
        return Source.read(path).text
    return ""
