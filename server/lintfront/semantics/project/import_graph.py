"""Who imports whom. Import statements are picked out of the text, since parsing every file would take too long.

An import in a string counts too, so the graph has too many edges rather than too few.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from lintfront.semantics.project.program import Program

T = TypeVar("T", bound=Hashable)

# It starts with plain letters, which makes searching many times faster.
_IMPORT = re.compile(r"import(?<!\wimport)\b[ \t]*(?:\(((?:[^#)]++|#.*+)*+)|((?:[\w.,* \t]++|\\\r?\n)++))")
_FROM = re.compile(r"\bfrom\b([\w. \t]+)(?:\\\s*)?$")
_NAME = re.compile(r"#.*|\bas\s+\w+|([\w.]+|\*)")
_LONGEST_FROM = 200


def closure(starts: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> set[T]:
    """The starts, and all that can be reached from them."""
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        fresh = set(neighbours(waiting.pop())) - reached
        reached |= fresh
        waiting += fresh
    return reached


def imported_names(text: str) -> set[str]:
    """Each dotted name that the text imports. `from .a import b` gives `.a.b`, whether or not `b` is a module."""
    names: set[str] = set()
    for found in _IMPORT.finditer(text):
        line_start = text.rfind("\n", 0, max(found.start() - _LONGEST_FROM, 0)) + 1
        at = text.rfind("from", line_start, found.start())
        source = _FROM.match(text[at : found.start()]) if at >= 0 else None
        package = "".join(source[1].split()) if source else ""
        prefix = package if package.endswith(".") or not package else f"{package}."
        names.update(prefix + name for name in _NAME.findall(found[1] or found[2] or "") if name)
    return names


def imported_words(text: str) -> set[str]:
    """The parts of those names. A relative import gives the empty word too."""
    return {word for name in imported_names(text) for word in name.split(".")}


def module_name(path: Path) -> str:
    """The last part of it."""
    return path.parent.name if path.stem == "__init__" else path.stem


class ImportGraph:
    def __init__(self, program: Program, texts: Mapping[Path, str]) -> None:
        self._program = program
        self._by_word: dict[str, list[tuple[Path, str]]] = defaultdict(list)
        self._leads_to: dict[tuple[str, Path], Path | None] = {}
        for path, text in texts.items():
            for name in imported_names(text):
                # `from . import x` names the package without spelling it out.
                dots = len(name) - len(name.lstrip("."))
                package = path.parts[-1 - dots : -dots] if dots else ()
                for word in {*name.split("."), *package}:
                    self._by_word[word].append((path, name))

    def naming(self, word: str) -> set[Path]:
        """The files with an import that has this word in it, wherever that leads."""
        return {path for path, _ in self._by_word.get(word, ())}

    def importers(self, module: Path, besides: Container[Path] = ()) -> set[Path]:
        """The files whose own import statements run this one."""
        word = module_name(module)
        named = (each for each in self._by_word.get(word, ()) if each[0] not in besides)
        return {path for path, name in named if self._runs(name, word, path, module)}

    def dependents(self, modules: Collection[Path]) -> set[Path]:
        """The modules, and each file that imports one of them, however indirectly."""
        reached, waiting = set(modules), list(modules)
        while waiting:
            fresh = self.importers(waiting.pop(), besides=reached)
            reached |= fresh
            waiting += fresh
        return reached

    def _runs(self, name: str, word: str, importer: Path, module: Path) -> bool:
        parts = name.split(".")
        heads = [".".join(parts[: number + 1]) for number, part in enumerate(parts) if part == word]
        if name.startswith("."):
            heads.append(name[: len(name) - len(name.lstrip("."))])
        return any(self._file(head, importer) == module for head in heads)

    def _file(self, name: str, importer: Path) -> Path | None:
        # Files of one folder import alike, but for one that has the very name that it imports.
        key = name, importer if name.startswith(importer.stem) else importer.parent
        if key not in self._leads_to:
            location = self._program.locate(name, importer)
            self._leads_to[key] = location.file if location else None
        return self._leads_to[key]
