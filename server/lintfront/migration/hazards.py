"""Fixes that ruff calls safe, but that would make a module fail when it is imported."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Lock

from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.index.index import Index
from lintfront.migration.codebase import Codebase
from lintfront.semantics import placement, scopes, search
from lintfront.semantics.imports import Import
from lintfront.semantics.limits import PastLimitError
from lintfront.semantics.parsing import Module
from lintfront.semantics.program import Program
from lintfront.semantics.syntax import (
    Attribute,
    Constant,
    Display,
    FunctionDef,
    Name,
    Node,
    String,
    Subscript,
    last_name,
)
from lintfront.text import Source

_UNION_RULES = ("UP007", "UP045")
_UNUSED_IMPORT = "F401"
# Functions that pass for classes, and are often written as types.
_FUNCTIONS = re.compile(
    r"any|callable|iter|numpy\.array|torch\.tensor|threading\.R?Lock"
    r"|(?:torch\.)?multiprocessing\.(?:\w*Queue|R?Lock|Event|Pool|Manager|Pipe|Value|Array|\w*Semaphore|Condition|Barrier)"
)
_LAZY_ANNOTATIONS = re.compile(r"(?m)^from __future__ import[^\"']*?\bannotations\b")
_FROM_IMPORT = re.compile(r"(?m)^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*|(?:\\\r?\n|.)*)")
_IMPORTED_NAME = re.compile(r"#.*|\bas\s+\w+|(\w+)")
_LONGEST_CHAIN = 8


class Hazards:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._index = Index(codebase.linter.analysis.snapshot(), codebase.linter.analysis.as_of({}), is_live=False)
        self._program = Program(self._index)
        self._lock = Lock()

    def among(self, source: Source, findings: Iterable[Finding]) -> dict[Finding, str]:
        """The findings whose fix must be held back, each with the reason."""
        reasons = {}
        with self._lock, suppress(PastLimitError):
            for finding in findings:
                if finding.fixes and finding.code in _UNION_RULES:
                    reasons[finding] = self._broken_union(source, finding)
                elif finding.fixes and finding.code == _UNUSED_IMPORT:
                    reasons[finding] = self._broken_importer(source, finding)
            self._index.trim(())
        return {finding: reason for finding, reason in reasons.items() if reason}

    def _broken_union(self, source: Source, finding: Finding) -> str | None:
        union = placement.expression_at(Module(source), finding.span)
        if not isinstance(union, Subscript) or not _is_evaluated(union):
            return None
        for member in _members(union):
            if kind := self._non_type(member, _LONGEST_CHAIN):
                return (
                    f"`{member.text}` can be {kind} at run time, where `|` raises TypeError. "
                    "Add `from __future__ import annotations` first."
                )
        return None

    def _non_type(self, node: Node, steps: int) -> str | None:
        """What the name may stand for, if that has no `|`."""
        if isinstance(node, Attribute):
            owner = self._import_of(node.owner)
            member = Import(_as_module(owner), node.member.text) if owner else None
            return self._imported_non_type(member, node.module, steps) if member else None
        if not isinstance(node, Name):
            return None
        if variable := scopes.lookup(node.text, node):
            return self._bound_non_type(variable.bindings, node.module, steps)
        return "a function" if _FUNCTIONS.fullmatch(node.text) else None

    def _bound_non_type(self, bindings: Iterable[scopes.Binding], module: Module, steps: int) -> str | None:
        for origin in (binding.origin for binding in bindings) if steps else ():
            kind = None
            if isinstance(origin, FunctionDef):
                kind = "a function"
            elif isinstance(origin, Import):
                kind = self._imported_non_type(origin, module, steps - 1)
            elif isinstance(origin, scopes.Assigned) and (value := origin.value):
                is_literal = isinstance(value, Constant | String | Display)
                kind = f"`{' '.join(value.text.split())}`" if is_literal else self._non_type(value, steps - 1)
            if kind:
                return kind
        return None

    def _imported_non_type(self, imported: Import, importer: Module, steps: int) -> str | None:
        if _FUNCTIONS.fullmatch(f"{imported.module}.{imported.member}"):
            return "a function"
        path = self._file_of(imported.module, importer) if imported.member else None
        module = self._program.load(path) if path else None
        if module is None or imported.member is None:
            return None
        return self._bound_non_type(scopes.exported(module, imported.member), module, steps)

    @staticmethod
    def _import_of(node: Node) -> Import | None:
        variable = scopes.lookup(node.text, node) if isinstance(node, Name) else None
        origins = (binding.origin for binding in (variable.bindings if variable else ()))
        return next((origin for origin in origins if isinstance(origin, Import)), None)

    def _broken_importer(self, source: Source, finding: Finding) -> str | None:
        name, path = source[finding.span], source.path
        stem = path.parent.name if path.stem == "__init__" else path.stem
        for importer_path, dotted in self._importers.get((stem, name), ()):
            importer = self._program.load(importer_path) if importer_path != path else None
            if importer and self._file_of(dotted, importer) == path:
                bindings = scopes.exported(Module(source), name)
                if any(binding.end == finding.span.end for binding in bindings):
                    return f"{self._codebase.name(importer_path)} imports `{name}` from this module."
        return None

    @cached_property
    def _importers(self) -> dict[tuple[str, str], list[tuple[Path, str]]]:
        """By a module's last name and a member, the files that seem to import that, and how they name the module."""
        index = defaultdict(list)
        for path in self._codebase.files:
            with suppress(LintfrontError):
                for dotted, names in _FROM_IMPORT.findall(self._codebase.read(path).text):
                    stem = dotted.rpartition(".")[2] or path.parents[min(len(dotted), len(path.parents)) - 1].name
                    for name in filter(None, _IMPORTED_NAME.findall(names)):
                        index[stem, name].append((path, dotted))
        return index

    def _file_of(self, dotted: str, importer: Module) -> Path | None:
        location = self._program.locate(dotted, importer.path)
        return location.file if location else None


def _as_module(imported: Import) -> str:
    if imported.member is None:
        return imported.module
    return f"{imported.module}{'' if imported.module.endswith('.') else '.'}{imported.member}"


def _members(union: Subscript) -> Iterator[Node]:
    for index in union.indices:
        if isinstance(index, Subscript) and last_name(index.owner) in ("Optional", "Union"):
            yield from _members(index)
        else:
            yield index


def _is_evaluated(expression: Node) -> bool:
    module = expression.module
    if module.path.suffix == ".pyi":
        return False
    if not placement.is_in_annotation(expression):
        return True
    if _LAZY_ANNOTATIONS.search(module.text):
        return False
    # Of the annotations in a function's body, those of its variables are never evaluated.
    function, owner = search.enclosing_function(expression), search.enclosing_class(expression)
    in_body = function is not None and function.body.span.contains(expression.span)
    return not (function and in_body and (owner is None or owner.span.contains(function.span)))
