"""Guards of the names that look unused, but that other files, computed look-ups or test runners need."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Defined, Foreign, Kind, Meanings, Name
from lintfront.fixing.structure.nodes import BASE, DECORATED, IMPORTED, UNKNOWN, Dotted, ImportStep
from lintfront.fixing.structure.surroundings import Surroundings, aliases_of, module_of
from lintfront.fixing.structure.usage import OWN_MODULE, Usage
from lintfront.fixing.structure.words import STAR_IMPORT, mentions, other_text
from lintfront.grouping import grouped
from lintfront.semantics.project.import_graph import closure

_SEARCHING = ("getattr", "getmembers", "vars", "dir", "__dict__")
_MODULE_HOOKS = {
    "setup_module", "teardown_module", "setup_function", "teardown_function", "setUpModule", "tearDownModule",
    "load_tests", "pytestmark", "collect_ignore", "collect_ignore_glob",
}  # fmt: skip


def taken_names(proposal: Proposal) -> Iterator[Harm]:
    """Every name that another file takes from the module is still there."""
    # A file's own use of the name counts only if the edit leaves that use.
    surroundings, module = proposal.after, proposal.module
    for name in proposal.lost_names:
        if taker := next(_takers(surroundings, module, name), None) or _mentioner(surroundings, module, name):
            steps = surroundings.structure(taker).usage.imports if taker.suffix.startswith(".py") else ()
            verb = "imports" if any(step.member == name for step in steps) else "takes"
            yield Harm(f"{surroundings.name(taker)} {verb} `{name}` from this module", name)


def _takers(surroundings: Surroundings, module: Path, name: str) -> Iterator[Path]:
    """The files that may take the name from the module, in any way."""
    holders = surroundings.holding(name)
    near = {path for each in _with_star_importers(surroundings, module) for path in surroundings.naming(each)}
    for path in sorted(near & holders, key=str):
        if not surroundings.structure(path).is_readable or _takes(surroundings, path, module, name):
            yield path


def _with_star_importers(surroundings: Surroundings, module: Path) -> set[Path]:
    def importers(exposed: Path) -> Iterator[Path]:
        for path in surroundings.naming(exposed) & starring:
            if any(exposed in meanings.imported(star, path) for star in surroundings.structure(path).outline.stars):
                yield module_of(path)

    starring, meanings = surroundings.holding(STAR_IMPORT), Meanings(surroundings)
    return closure([module], importers)


def _takes(surroundings: Surroundings, path: Path, module: Path, name: str) -> bool:
    usage, meanings = surroundings.structure(path).usage, Meanings(surroundings)
    values = list(_routes(usage, path))
    for route in [*values, *(step.target for step in usage.imports)]:
        if name in route:
            meanings.of(Name(path, (IMPORTED, *route)))
    if (module, name) in meanings.passed:
        return True
    # Once the module itself is handed on, as to `getattr` or `patch.object`, anything of that name may be its member.
    imported = {step.name for step in usage.imports}
    is_named = name in usage.words or any(name in each[1:] for each in usage.chains if each[0] not in imported)
    return is_named and any(meanings.leads_to(module, route, path) for route in values if route[-1] == module.name)


def _routes(usage: Usage, path: Path) -> Iterator[Dotted]:
    """The values that the file reads from modules, each by the import that would give it."""
    targets = grouped((step.name, step.target) for step in usage.imports)
    own = (".",) if path.stem == "__init__" else (".", path.stem)
    listed = [dotted for dotted in usage.strings if len(dotted) == 1] if "__all__" in usage.globals_bound else []
    typed = {dotted[0] for dotted in (*usage.type_arguments, *listed)}
    unbound = (usage.globals_read | typed) - usage.globals_bound - targets.keys()
    for first, *rest in [*usage.chains, *listed]:
        if rest[-1:] in (["__name__"], ["__dict__"]):  # As in `patch(f"{module.__name__}.name")`.
            rest.pop()
        yield from ((*target, *rest) for target in targets.get(first, ()))
        if first in unbound:
            yield from ((*star[:-1], first, *rest) for star in targets.get("*", ()))
    yield from ((*own, *each[1:]) if each[:1] == OWN_MODULE else each for each in usage.strings)


def _mentioner(surroundings: Surroundings, module: Path, name: str) -> Path | None:
    """A file whose text refers to the name with its module, as a Procfile or a command line does."""
    texts = sorted(surroundings.other_files_holding(name) & surroundings.other_files_holding(module.name))
    code = sorted(surroundings.holding(name) & surroundings.holding(module.name))
    for path in (*texts, *code):
        found = surroundings.structure(path).usage.mentions if path in code else mentions(other_text(path))
        packages = {package for package, *rest in found if rest == [module.name, name]}
        if packages & {"", module.parent.name} if surroundings.modules.is_package(module.parent) else packages:
            return path
    own = surroundings.modules.file_of(module)
    return own if own and ("", "__main__", name) in surroundings.structure(own).usage.mentions else None


def loaded_settings(proposal: Proposal) -> Iterator[Harm]:
    """A module of plain values that is loaded by name, as Django's settings are, may be asked for any constant."""
    others, module, outline = proposal.after, proposal.module, proposal.old.outline
    constants = [name for name in proposal.lost_names if name.isupper()]
    if constants and len(outline.bodies) == 1 and not any(BASE in name for name in outline.values):
        spellings = {(module.name,), (module.name, "py"), (module.parent.name, module.name)}
        holders = sorted(others.holding(module.name))
        loaders = (path for path in holders if spellings & {each[-2:] for each in others.structure(path).usage.strings})
        if loader := next(loaders, None) or _mentioner(others, module.parent, module.name):
            for name in constants:
                yield Harm(f"{others.name(loader)} names this module, whose loader may read `{name}`", name)


def computed_names(proposal: Proposal) -> Iterator[Harm]:
    """A scope that is read as a whole or by computed names, as through `locals()`, keeps all of its names."""
    old, new = proposal.old.usage.exposed, proposal.new.usage.exposed
    for scope in sorted(old.keys() & new.keys()):
        for name in sorted(old[scope] ^ new[scope]):
            yield Harm(f"`{scope}` reads its own names at run time, and `{name}` would come or go", name)
    for name in sorted(proposal.lost_imports):
        if in_text := re.search(rf"(?<![\w.])(@?){re.escape(name)}\b", proposal.new.source.text):
            # A helper can fill in a string from its caller's frame, as pandas does with `@name`.
            is_queried = in_text[1] and {"query", "eval"} & {each[-1] for each in proposal.new.usage.chains}
            if is_queried or proposal.path in proposal.after.definitions_using("f_locals", "f_globals"):
                yield Harm(f"a function that reads its caller's scope may look `{name}` up", name)
    gone = [name for name in proposal.lost_names if name not in proposal.new.outline.bindings]
    if gone and (searcher := _searcher(proposal)):
        for name in gone:
            yield Harm(f"{proposal.after.name(searcher)} looks up this module's names, and may need `{name}`", name)


def _searcher(proposal: Proposal) -> Path | None:
    if OWN_MODULE in proposal.new.usage.searched:
        return proposal.path
    surroundings, meanings = proposal.after, Meanings(proposal.after)
    searching = frozenset[Path]().union(*map(surroundings.holding, _SEARCHING))
    for path in sorted(surroundings.naming(proposal.module) & searching):
        text = surroundings.structure(path).source.text
        names = "|".join(map(re.escape, [proposal.module.name, *aliases_of(text, proposal.module.name)]))
        if not re.search(rf"\([\s\w.]*\b(?:{names})\s*[,)]|\b(?:{names})\.__dict__", text):
            continue  # Few are worth parsing.
        usage = surroundings.structure(path).usage
        routes = (
            (*step.target, *rest) for first, *rest in usage.searched for step in usage.imports if step.name == first
        )
        if any(meanings.leads_to(proposal.module, route, path) for route in routes):
            return path
    return None


def runners(proposal: Proposal) -> Iterator[Harm]:
    """Pytest and unittest find fixtures, hooks and tests among a module's names, so those are used though unread."""
    usage = proposal.new.usage
    is_conftest, is_test = proposal.path.stem == "conftest", "test" in proposal.others.name(proposal.path).lower()
    for name in proposal.lost_names:
        steps = [step for step in proposal.old.outline.bindings.get(name, ()) if isinstance(step, ImportStep)]
        if not any(step.member and step.module[0] not in sys.stdlib_module_names for step in steps):
            continue
        meanings = Meanings(proposal.before, into_installed=True)
        ends = list(meanings.along(Name(proposal.path, (name,))))
        is_requested = is_conftest or name in usage.words or (name,) in usage.strings
        if any(_is_fixture(proposal, end) for end in ends):
            yield Harm(f"pytest finds the fixture `{name}` by its name", name)
        elif name.startswith("pytest_") or (is_test and name in _MODULE_HOOKS):
            yield Harm(f"the test runner finds `{name}` by its name", name)
        elif is_test and not is_conftest and _is_collected(proposal, meanings, name):
            yield Harm(f"the test runner collects `{name}` from this module", name)
        elif is_test and is_requested and name.islower() and all(isinstance(end, Foreign) for end in ends):
            yield Harm(f"`{name}` may be a pytest fixture, and the module that it comes from can't be read", name)


def _is_fixture(proposal: Proposal, end: Defined | Foreign) -> bool:
    """By the name of what decorates or makes it, as that is written and behind any aliases."""
    if isinstance(end, Foreign):
        return False
    values, meanings = proposal.before.structure(end.path).outline.values, Meanings(proposal.before)
    makers = [*values.get((*end.dotted, DECORATED), ()), *values.get(end.dotted, ())]
    names = [*makers, *(each.dotted for maker in makers for each in meanings.along(Name(end.path, maker)))]
    return any("fixture" in word for name in names for word in name)


def _is_collected(proposal: Proposal, meanings: Meanings, name: str) -> bool:
    """A test function, or a class with test methods of its own or of a base."""
    for end in meanings.of(Name(proposal.path, (name,))):
        if isinstance(end, Defined) and end.kind is Kind.FUNCTION and name.startswith("test"):
            return True
    # Looking for a member that no class has passes through the class and all of its bases.
    for each in meanings.along(Name(proposal.path, (name, UNKNOWN))):
        if isinstance(each, Defined):
            outline = proposal.before.structure(each.path).outline
            members = (key[-1] for key in (*outline.bodies, *outline.values) if key and key[:-1] == each.dotted)
            if any(member.startswith("test") for member in members):
                return True
    return False
