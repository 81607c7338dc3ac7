"""An import goes or moves only if all that it runs, directly or in turn, is harmless or still runs as it did."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.effects import Effect, ImportRun, Load, is_for_its_effect
from lintfront.fixing.structure.meanings import Meanings, Name
from lintfront.fixing.structure.nodes import Dotted, ImportStep, spelled
from lintfront.fixing.structure.one_file import Structure
from lintfront.fixing.structure.replay import ImportReplay
from lintfront.fixing.structure.standard import is_standard
from lintfront.fixing.structure.surroundings import Surroundings, module_of

_Event = Effect | Path | ImportStep
"""A path is a module that has finished. An import is the edited file's own, or the first of a module from outside."""


def import_effects(proposal: Proposal) -> Iterator[Harm]:
    path = proposal.path
    if path.suffix == ".pyi" or proposal.has_same_imports:
        return
    for body in proposal.old.import_outline.bodies:
        old, new = _imports(proposal.old, body), _imports(proposal.new, body)
        gone = [step for step in old if step not in new]
        yield from _probes(proposal, body, gone)
        orders = [[step for step in one if step in other] for one, other in ((old, new), (new, old))]
        if _differ([step for step in order if step.is_tried] for order in orders):
            yield Harm("inside `try` or `with`, the order of imports decides which are done when one fails")
        if _differ(orders) or not all(is_standard(step.module) for step in {*old} ^ {*new}):
            before, after = _Timeline(proposal.before, path, body), _Timeline(proposal.after, path, body)
            yield from _lost(before, after, gone)
            yield from _reordered(before, after)


def _imports(file: Structure, body: Dotted) -> list[ImportStep]:
    return [each for each in file.import_outline.bodies.get(body, ()) if isinstance(each, ImportStep)]


def _differ(orders: Iterable[list[ImportStep]]) -> bool:
    """The order among the names of one standard module never matters."""
    keys = ((step.module if is_standard(step.module) else step for step in order) for order in orders)
    return len({tuple(dict.fromkeys(each)) for each in keys}) > 1


def _probes(proposal: Proposal, body: Dotted, gone: Sequence[ImportStep]) -> Iterator[Harm]:
    """Imports whose point may be to fail, or to act outside the project."""
    staying = [*_imports(proposal.new, body), *_imports(proposal.new, ())] if gone else []
    for step in gone:
        module, is_in_function = spelled(step.module), bool(body) and not is_standard(step.module)
        namesakes = [other.dotted for other in staying if other.name == step.name]
        if step.dotted in namesakes or (namesakes and is_standard(step.module)):
            continue
        if step.is_tried:
            yield Harm(f"`{module}` is imported inside `try` or `with`, which may expect it to fail", step.name)
        elif any(other.module == step.module for other in staying):
            continue
        elif is_for_its_effect(proposal.before, proposal.path, step):
            yield Harm(f"`{module}` may be imported for its effect", step.name)
        elif is_in_function and not _is_plain_use(proposal, body, step):
            yield Harm(f"`{body[-1]}` may be there to find out whether `{module}` can be imported", step.name)


def _is_plain_use(proposal: Proposal, body: Dotted, step: ImportStep) -> bool:
    """The project has what is imported, and the function does something besides importing."""
    ends = Meanings(proposal.before).imported(step.dotted, proposal.path)
    exists = ends and all(isinstance(end, Path) or (step.member and isinstance(end, Name)) for end in ends)
    return bool(exists) and proposal.old.import_outline.bodies[body] != _imports(proposal.old, body)


class _Timeline:
    """What happens when a program imports the file first, and then runs one of its functions."""

    def __init__(self, surroundings: Surroundings, path: Path, body: Dotted) -> None:
        self.surroundings, self.path, self.replay = surroundings, path, ImportReplay(surroundings)
        self.events: dict[_Event, int] = {}
        self._started: set[Path] = set()
        for package in surroundings.modules.with_packages(module_of(path))[:-1]:
            self._import(surroundings.modules.file_of(package))
        self._import(path)
        self._play([Load(path, each) for each in _imports(surroundings.structure(path), body) if body])

    def run_of(self, path: Path) -> ImportRun:
        key = (ImportRun, self.surroundings.structure(path))
        return self.surroundings.remembered(key, lambda: ImportRun(self.surroundings, path))

    def _import(self, path: Path | None) -> None:
        if path and path not in self._started:
            self._started.add(path)
            self._play(self.run_of(path).events)
            self.events[path] = len(self.events)

    def _play(self, events: Sequence[Load | Effect]) -> None:
        for event in events:
            if isinstance(event, Effect):
                self.events.setdefault(event, len(self.events))
                continue
            step, modules = event.step, self.surroundings.modules.along(event.step.dotted, event.path)
            for module in modules:
                self._import(self.surroundings.modules.file_of(module))
            if not modules:
                self.events.setdefault(ImportStep(step.module, None, None), len(self.events))
            if event.path == self.path and step.member:
                self.events.setdefault(step, len(self.events))


def _lost(before: _Timeline, after: _Timeline, gone: Sequence[ImportStep]) -> Iterator[Harm]:
    replay, modules = after.replay, after.surroundings.modules
    for effect in (each for each in before.events if isinstance(each, Effect) and each.path not in after.events):
        module, subject = module_of(effect.path), effect.subject
        # Nobody can miss a change to a module that imports the changer itself.
        if not isinstance(subject, Name) or module not in replay.reach(modules.with_packages(module_of(subject.path))):
            causes = [step for step in gone if module in before.replay.reach(modules.along(step.dotted, before.path))]
            for step in causes or gone:
                yield Harm(f"importing `{step.name}` runs {_place(before, effect)}", step.name)


def _reordered(before: _Timeline, after: _Timeline) -> Iterator[Harm]:
    shared = [event for event in before.events if event in after.events]
    new_order = sorted(shared, key=after.events.__getitem__)
    moved = [place for place, event in enumerate(shared) if event != new_order[place]]
    stretch = shared[moved[0] : moved[-1] + 1] if moved else []
    for effect in stretch:
        if isinstance(effect, Effect) and (effect.prepares or isinstance(effect.subject, Name)):
            for other in stretch:
                was_first, is_first = (each.events[effect] < each.events[other] for each in (before, after))
                if was_first != is_first and _concerns(before, effect, other):
                    when = "after" if was_first else "before"
                    yield Harm(f"{_name(before, other)} has to be imported {when} {_place(before, effect)}")


def _name(timeline: _Timeline, event: _Event) -> str:
    if isinstance(event, ImportStep):
        return f"`{spelled(event.module)}`"
    return timeline.surroundings.name(event if isinstance(event, Path) else event.path)


def _concerns(timeline: _Timeline, effect: Effect, other: _Event) -> bool:
    """Could it matter which of the two comes first?"""
    subject = effect.subject
    if isinstance(other, Effect):
        return other.subject == subject
    if isinstance(subject, Name):
        if isinstance(other, ImportStep):
            return other.is_star or (other.member,) == subject.dotted or bool(other.member and not subject.dotted)
        is_named = other in timeline.surroundings.holding((*subject.dotted, module_of(subject.path).name)[0])
        return other != subject.path and (is_named or subject.path in timeline.run_of(other).entered)
    if isinstance(other, ImportStep) and is_standard(other.module):
        # A standard module is found wherever it is imported, but a name that is taken from it misses a later patch.
        return bool(other.member) and (subject.dotted[0] == other.module[0] or not is_standard(subject.dotted))
    return True


def _place(timeline: _Timeline, effect: Effect) -> str:
    subject = effect.subject
    if isinstance(subject, Name):
        what = "changes " + "".join(f"`{each}` in " for each in subject.dotted[:1])
        what += timeline.surroundings.name(subject.path)
    elif subject.dotted[0].isidentifier():
        words = (each for each in subject.dotted if each.isidentifier() and each != "builtins" and each[0] != "_")
        what = f"may have an effect through `{'.'.join(words) or subject.dotted[-1]}`"
    else:
        what = "can't be shown to be harmless"
    return f"{_name(timeline, effect)}{f':{effect.line}' * bool(effect.line)}, which {what}"
