"""Every name that another file takes from the module is still there."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Meanings, Name
from lintfront.fixing.structure.modules import module_of
from lintfront.fixing.structure.nodes import IMPORTED, Dotted
from lintfront.fixing.structure.surroundings import Surroundings
from lintfront.fixing.structure.usage import OWN_MODULE, Usage
from lintfront.fixing.structure.words import STAR_IMPORT, mentions, other_text
from lintfront.semantics.project.import_graph import closure


def harms(proposal: Proposal) -> Iterator[Harm]:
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
    targets: dict[str, list[Dotted]] = {}
    for step in usage.imports:
        targets.setdefault(step.name, []).append(step.target)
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
