"""What a directive protected before a fix, it protects after it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.nodes import imports_among
from lintfront.fixing.structure.protection import Protection
from lintfront.semantics.source.directives import Directive
from lintfront.tools.python_parser import syntax_tree

_UNUSED_IMPORT = ("F401", "unused-import", "W0611", "reportUnusedImport", "all")
_IMPORT_ORDER = ("wrong-import-order", "C0411", "ungrouped-imports", "C0412")
# Without a list of rules, these tools' directives may mean that an import is there on purpose.
_LINTERS = ("ruff", "pylint", "noinspection", "lgtm", "codeql", "skipcq", "nosonar")


def harms(proposal: Proposal) -> Iterator[Harm]:
    old, new = proposal.old.protection, proposal.new.protection
    gone = proposal.lost_imports
    for directive in old.directives:
        keeps = gone and directive.covers(*_UNUSED_IMPORT) and (directive.names or directive.tool in _LINTERS)
        for name in sorted(gone & _names_under(old, directive)) if keeps else ():
            yield Harm(f"`{old.source[directive.span]}` keeps `{name}`", name)
        if directive.tool == "type" and directive.verb != "ignore":
            comment = old.source.line(old.source.position(directive.span.start).row).partition("type:")[2]
            yield from (
                Harm(f"a type comment uses `{name}`", name) for name in re.findall(r"\w+", comment) if name in gone
            )
        if directive.names and directive.covers(*_IMPORT_ORDER):
            names, moves = _names_under(old, directive), proposal.overtaken_imports.items()
            if any(step.name in names for first, overtakers in moves for step in (first, *overtakers)):
                yield Harm(f"`{old.source[directive.span]}` keeps these imports in order")
    for directive in old.displaced_in(new):
        # Ruff removes those of its own comments that silence nothing, and leaves their code alone.
        code = (old.code_in(span).strip() for span in old.code_under(directive))
        if directive.tool != "ruff" or _count(new) >= _count(old) or not all(each in new.source.code for each in code):
            yield Harm(f"`{old.source[directive.span]}` would no longer apply as it does")


def _count(file: Protection) -> int:
    return sum(each.tool == "ruff" for each in file.directives)


def _names_under(file: Protection, directive: Directive) -> set[str]:
    under, words = file.code_under(directive), file.words_under(directive)
    statements = (each for each in file.statements if file.is_import(each) and any(map(each.touches, under)))
    trees = filter(None, (syntax_tree(file.source.code[slice(*each)]) for each in statements))
    steps = (step for tree in trees for step in imports_among(tree.body) if step.module != ("__future__",))
    return {step.name for step in steps if step.name.lower() in words}
