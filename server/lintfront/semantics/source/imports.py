"""Import statements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Raw, code_children, span_of
from lintfront.text import Span

_STAR_IMPORT = re.compile(r"import\s*\*")
_STATEMENTS = ("import_statement", "import_from_statement")


@dataclass(frozen=True)
class Import:
    """What a name is bound to: a module, or its member. A relative module starts with dots."""

    module: str
    member: str | None = None


@dataclass(frozen=True)
class ImportedModule:
    """A module, where an import statement names it."""

    name: str
    span: Span
    statement: Span
    alias: str | None
    is_from: bool
    members: tuple[tuple[str, str], ...]
    """What a `from` import takes from it, each with the name that it is bound to."""


def import_binding(module: Module, ancestors: list[Raw], name: Raw) -> Import | None:
    """What this identifier is bound to, if it is a name that an import statement binds."""
    is_alias = ancestors[-1].type == "aliased_import"
    statement, imported = ancestors[-2], ancestors[-1].children[0] if is_alias else ancestors[-1]
    if statement.type not in _STATEMENTS:
        return None
    source = statement.child_by_field_name("module_name")
    if source is not None:
        return None if source == imported else Import(_dotted(module, source), _dotted(module, imported))
    return Import(_dotted(module, imported if is_alias else name))


def star_imports(module: Module) -> list[str]:
    return module.search(_star_imports, "*")


def _star_imports(module: Module, star: str, within: Span) -> list[str]:
    ends = (match.end() for match in _STAR_IMPORT.finditer(module.text, *within))
    stars = (module.root.descendant_for_byte_range(end - 1, end) for end in ends)
    statements = (module.ancestors(raw)[-2] for raw in stars if raw is not None and raw.type == star)
    sources = (statement.child_by_field_name("module_name") for statement in statements)
    return [_dotted(module, source) for source in sources if source is not None]


def imports_of(module: Module, package: str) -> Iterator[ImportedModule]:
    """Each absolute import of the top-level package or of one of its modules."""
    for offset in module.word_offsets(package):
        raw = module.identifier_at(offset, len(package))
        if raw is None or (dotted := raw.parent) is None or dotted.type != "dotted_name" or dotted.start_byte != offset:
            continue
        outer, holder = [dotted, *module.ancestors(dotted)][-2:]
        statement = outer if holder.type == "aliased_import" else holder
        is_from = statement.child_by_field_name("module_name") == dotted
        if (is_from or statement.type == "import_statement") and not statement.has_error:
            alias = _dotted(module, code_children(holder)[-1]) if holder.type == "aliased_import" else None
            names = statement.children_by_field_name("name") if is_from else []
            parts = [code_children(name) if name.type == "aliased_import" else [name] for name in names]
            members = tuple((_dotted(module, part[0]), _dotted(module, part[-1])) for part in parts)
            yield ImportedModule(_dotted(module, dotted), span_of(dotted), span_of(statement), alias, is_from, members)


def _dotted(module: Module, raw: Raw) -> str:
    return "".join(module.source[span_of(raw)].replace("\\", "").split())
