"""Guards of what the edited file itself relies on: its names, its directives and its reflection."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Defined, Meanings, Name
from lintfront.fixing.structure.nodes import imports_among, spelled
from lintfront.fixing.structure.one_file import Structure
from lintfront.fixing.structure.outline import Action, bound_by
from lintfront.fixing.structure.protection import Protection
from lintfront.semantics.source.directives import Directive
from lintfront.semantics.source.python_parser import syntax_tree

_ALWAYS_THERE = {*dir(builtins), "__file__", "__path__", "__class__"}
_UNUSED_IMPORT = ("F401", "unused-import", "W0611", "reportUnusedImport", "all")
_IMPORT_ORDER = ("wrong-import-order", "C0411", "ungrouped-imports", "C0412")
# Without a list of rules, these tools' directives may mean that an import is there on purpose.
_LINTERS = ("ruff", "pylint", "noinspection", "lgtm", "codeql", "skipcq", "nosonar")


def own_names(proposal: Proposal) -> Iterator[Harm]:
    """A file still has each name that it reads, by the time that it reads it."""
    old, new = proposal.old, proposal.new
    for name in sorted(_undefined_names(new) - _undefined_names(old)):
        # A name that is new to the file may well come from a star import.
        if name in old.usage.globals_bound or not new.outline.stars:
            yield Harm(f"`{name}` would be undefined where this file's code, annotations or doctests use it", name)
    for name in sorted(_read_too_early(new) - _read_too_early(old)):
        yield Harm(f"`{name}` would be evaluated before it is defined", name)


def _undefined_names(file: Structure) -> set[str]:
    return file.usage.globals_read - file.usage.globals_bound - _ALWAYS_THERE


def _read_too_early(file: Structure) -> set[str]:
    if file.path.suffix == ".pyi":
        return set()
    unbound, early = file.outline.bindings.keys() - _ALWAYS_THERE, set()
    for step in file.outline.steps:
        if name := bound_by(step):
            unbound.discard(name)
        elif isinstance(step, Action) and step.target[0] in unbound:
            early.add(step.target[0])
    return early


def comments(proposal: Proposal) -> Iterator[Harm]:
    """What a directive protected before a fix, it protects after it."""
    old, new = proposal.old.protection, proposal.new.protection
    gone = proposal.lost_imports
    for directive in old.directives:
        keeps = gone and directive.covers(*_UNUSED_IMPORT) and (directive.names or directive.tool in _LINTERS)
        for name in sorted(gone & _names_under(old, directive)) if keeps else ():
            yield Harm(f"`{old.source[directive.span]}` keeps `{name}`", name)
        if directive.tool == "type" and directive.verb != "ignore":
            comment = old.source.line(old.source.row(directive.span.start)).partition("type:")[2]
            for name in sorted(gone.intersection(re.findall(r"\w+", comment))):
                yield Harm(f"a type comment uses `{name}`", name)
        if directive.names and directive.covers(*_IMPORT_ORDER):
            names = _names_under(old, directive)
            if any(step.name in names for pair in proposal.overtaken_imports for step in pair):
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


def own_reflection(proposal: Proposal) -> Iterator[Harm]:
    """What a file's code learns about itself at run time stays: its docstrings' words, and its classes' identity."""
    old, new = proposal.old.usage, proposal.new.usage
    if old.docstrings - new.docstrings:
        if any("__doc__" in chain for chain in (*new.chains, new.words)):
            yield Harm("this file reads `__doc__`, and a docstring's words would change")
        elif any("ply" in step.module for step in new.imports):
            yield Harm("ply reads its grammar from docstrings, and one's words would change")
    # A bare `super()` means the class as it was written. Whatever copies a class has to read its `__bases__`.
    for decorator in sorted(new.bare_supers - old.bare_supers):
        ends = Meanings(proposal.after).of(Name(proposal.path, decorator))
        texts = (proposal.after.structure(end.path).source.text for end in ends if isinstance(end, Defined))
        if decorator[-1] == "add_metaclass" or any("__bases__" in text for text in texts):
            yield Harm(f"`@{spelled(decorator)}` may replace the class with a copy, in which `super()` needs arguments")
