"""What each guard is asked about."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

from lintfront.fixing.structure.nodes import ImportStep
from lintfront.fixing.structure.one_file import Structure
from lintfront.fixing.structure.surroundings import Surroundings, module_of
from lintfront.tools.declared_python import DeclaredPython


@dataclass(frozen=True)
class Proposal:
    """To replace one text of a file with another."""

    others: Surroundings
    old: Structure
    new: Structure
    python: DeclaredPython | None
    """The oldest that the project supports."""

    @property
    def path(self) -> Path:
        return self.old.path

    @property
    def module(self) -> Path:
        return module_of(self.path)

    @cached_property
    def before(self) -> Surroundings:
        return self.others.trying(self.old)

    @cached_property
    def after(self) -> Surroundings:
        return self.others.trying(self.new)

    @property
    def has_same_imports(self) -> bool:
        return self.old.usage.imports == self.new.usage.imports and self.old.outline.imports == self.new.outline.imports

    @cached_property
    def lost_names(self) -> list[str]:
        """Those that are gone at run time or for a type checker, or that one import fewer provides."""
        old, new = self.old.outline, self.new.outline
        lost = {name for name in old.typing_names if name not in new.typing_names and name not in new.bindings}
        lost |= old.bindings.keys() - new.bindings.keys()
        providers = [Counter(step.name for step in set(each.imports) if not step.is_local) for each in (old, new)]
        lost |= (providers[0] - providers[1]).keys()
        return sorted(lost - {"*"})

    @cached_property
    def lost_imports(self) -> set[str]:
        """The names that no scope of the file imports any more."""
        return {step.name for step in self.old.usage.imports} - {step.name for step in self.new.usage.imports}

    @cached_property
    def overtaken_imports(self) -> list[tuple[ImportStep, ImportStep]]:
        """Each import, with one that came after it and would come before it."""
        places = {step: place for place, step in enumerate(dict.fromkeys(self.new.outline.imports))}
        kept = [(places[step], step) for step in dict.fromkeys(self.old.outline.imports) if step in places]
        swapped = ((first, second) for (place, first), (other, second) in combinations(kept, 2) if other < place)
        return [(first, second) for first, second in swapped if first.is_local == second.is_local]
