"""The files whose findings a change can have altered: those that it edits, and those that use what it redefines.

This only picks the files to check, so it goes by words, and picks too many rather than too few.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.linting.baseline import Past
from lintfront.linting.comparison import Rewrite
from lintfront.linting.outline import Outline
from lintfront.text import Source

_WORD = re.compile(r"\w+")
_CALL = re.compile(r"(\w+)\(")
# Its message is written out, and it passes on no `*args`, so it is no part of a wrapper.
_ORDINARY_CALL = re.compile(r"""[\w.]+(?:\(\)[\w.]+)?\(\s*\w*\(?["'](?!.*,\s*\*)""", re.DOTALL)
_LOGGER_CLASS = re.compile(r"LoggerClass|LogRecordFactory|\bLogger(?:Adapter)?\.\w+\s*=|setattr\(|\.configure\(")


def reached(past: Past, files: Sequence[Path]) -> set[Path]:
    """`files` are all of the project's."""
    found, uses = set(past.changes.origins), []
    for path in sorted(each for each in past.changes.paths if each.suffix == ".py"):
        rewrite = Rewrite(past.outline(path if path in past.changes.old_paths else None), _outline(path))
        removed, added = [*_telling(rewrite.old, rewrite.replaced)], [*_about_logging(rewrite.new, rewrite.added)]
        texts = [rewrite.old.texts[each] for each in _about_logging(rewrite.old, removed)]
        texts += [rewrite.new.texts[each] for each in added]
        if any(map(_LOGGER_CLASS.search, texts)):
            return set(files)
        # A logger that is passed to a function makes that function's calls.
        found.update(_defining(files, rewrite.new.source, {name for text in texts for name in _CALL.findall(text)}))
        uses += [(_module(path), name) for name in _exports(rewrite.old, removed) | _exports(rewrite.new, added)]
    return found | _users(uses, files)


def _users(uses: list[tuple[str, str]], files: Sequence[Path]) -> set[Path]:
    """The files that mention one of these pairs of module and name, and the users of what they make of it."""

    @cache
    def importers(module: str) -> dict[Path, set[str]]:
        texts = ((path, text(path)) for path in files)
        return {path: set(_WORD.findall(text)) for path, text in texts if _may_import(path, text, module)}

    text, outline = cache(_text), cache(_outline)
    found, seen = set(), set(uses)
    while uses:
        module, name = uses.pop()
        for path, words in importers(module).items():
            if name not in words and "import *" not in text(path):
                continue
            found.add(path)
            user = outline(path)
            mentions = (number for number, code in enumerate(user.texts) if name in code)
            passed_on = _exports(user, _telling(user, mentions)) | ({name} if "import *" in text(path) else set())
            fresh = {(_module(path), each) for each in passed_on} - seen
            seen |= fresh
            uses += fresh
    return found


def _telling(outline: Outline, numbers: Iterable[int]) -> Iterator[int]:
    """Those of the statements that can tell other files something about a logger or a message."""
    for number in numbers:
        is_function = outline.texts[number].startswith(("def ", "async def "))
        if not (outline.statements[number].in_function or is_function) or any(_about_logging(outline, [number])):
            yield number


def _about_logging(outline: Outline, numbers: Iterable[int]) -> Iterator[int]:
    for number in numbers:
        text = outline.texts[number]
        names_it = "log" in "".join([text, *outline.statements[number].exports]).lower()
        if names_it and not text.startswith(("#", '"', "'")) and not _ORDINARY_CALL.match(text):
            yield number


def _exports(outline: Outline, numbers: Iterable[int]) -> set[str]:
    return {name for number in numbers for name in outline.statements[number].exports}


def _defining(files: Sequence[Path], caller: Source, names: set[str]) -> Iterator[Path]:
    words = set(_WORD.findall(caller.text)) if names else set()
    definition = re.compile(rf"\b(?:def|class) (?:{'|'.join(names)})\b")
    return (path for path in files if _module(path) in words and definition.search(_text(path)))


def _may_import(path: Path, text: str, module: str) -> bool:
    """`from . import name` doesn't spell out the package."""
    return module in text or module in path.parts


def _module(path: Path) -> str:
    return path.parent.name if path.stem == "__init__" else path.stem


def _outline(path: Path) -> Outline:
    return Outline(Source(path, _text(path)))


def _text(path: Path) -> str:
    with suppress(LintfrontError):
        return Source.read(path).text
    return ""
