"""No import is moved ahead of a name that it needs, whichever module of a cycle a program imports first."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.replay import Event, ImportReplay, Need
from lintfront.semantics.project.import_graph import closure


def harms(proposal: Proposal) -> Iterator[Harm]:
    if proposal.old.outline.steps == proposal.new.outline.steps:
        return
    module, modules = proposal.module, proposal.others.modules
    before, after = ImportReplay(proposal.before), ImportReplay(proposal.after)
    if modules.file_of(module) != proposal.path or not _changes_the_order(before.events(module), after.events(module)):
        return
    reached = before.reach([module]) | after.reach([module])
    cycle = _leading_to(module, reached, (before, after))
    covered: set[Path] = set()
    for entry in [module, *sorted(cycle - {module})]:
        # Where a package imports its own modules, it makes no difference which of them is asked for.
        if entry not in covered:
            within = reached if entry == module else cycle
            (old, _), (new, imported) = before.unmet_needs(entry, within), after.unmet_needs(entry, within)
            for need in sorted(new - old):
                user, owner = (proposal.after.name(modules.file_of(each) or each) for each in (need.user, need.owner))
                yield Harm(
                    f"{user} needs `{need.name}` from {owner} while it is imported, and it would not be there yet"
                )
            covered |= {each for each in imported if each.is_relative_to(entry)}


def _changes_the_order(old: Sequence[Event], new: Sequence[Event]) -> bool:
    """Most fixes don't, which spares parsing all that the module imports."""
    if any(isinstance(event, Need) for event in set(new) - set(old)):
        return True
    kept = set(old) & set(new)

    def stages(events: Sequence[Event]) -> list[object]:
        relevant = (event for event in events if isinstance(event, Path) or event in kept)
        groups = groupby(relevant, lambda event: isinstance(event, Path))
        return [list(group) if is_import else set(group) for is_import, group in groups]

    return stages(old) != stages(new)


def _leading_to(module: Path, among: Collection[Path], graphs: Sequence[ImportReplay]) -> set[Path]:
    imports = {each: {imported for graph in graphs for imported in graph.imports(each)} for each in among}
    return closure([module], lambda imported: (each for each in among if imported in imports[each]))
