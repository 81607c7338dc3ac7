"""The judge of every edit: given two texts of a file, it says what the second would break."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards import old_pythons
from lintfront.fixing.guards.import_effects import import_effects
from lintfront.fixing.guards.imports import import_cycles, shadowing, submodules
from lintfront.fixing.guards.names import computed_names, loaded_settings, runners, taken_names
from lintfront.fixing.guards.old_pythons import OlderPython
from lintfront.fixing.guards.own_file import comments, own_names, own_reflection
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.guards.unions import unions
from lintfront.fixing.structure.one_file import Structure
from lintfront.fixing.structure.surroundings import Surroundings
from lintfront.text import Source
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.declared_python import DeclaredPython, oldest_python
from lintfront.tools.ruff import RuffCommand

Check = Callable[[Proposal], Iterator[Harm]]

IMPORT_GUARDS = (import_cycles, import_effects, submodules)
"""What these find can come from a change to another file, made since the edit was judged."""
_OF_NAMES = (runners, taken_names, loaded_settings, computed_names)
# The cheapest first, since the first harm is usually all that is asked for.
GUARDS = (own_names, comments, own_reflection, unions, *_OF_NAMES, shadowing, *IMPORT_GUARDS)
_LAZY_ANNOTATIONS = (3, 14)

# One text is compared with many, and then the one that was chosen is.
_recent_structure = lru_cache(maxsize=16)(Structure)


@dataclass(frozen=True)
class Guard:
    surroundings: Surroundings
    configs: ConfigFiles
    keeping: Collection[str] = ()
    """Names that have to stay for a reason that the files don't show."""

    def having(self, sources: Iterable[Source]) -> Guard:
        """With these files as they are about to be."""
        return replace(self, surroundings=self.surroundings.having(sources))

    def structure(self, source: Source) -> Structure:
        declared = self._python(source.path)
        return _recent_structure(source, has_lazy_annotations=bool(declared and declared.version >= _LAZY_ANNOTATIONS))

    def harms(self, old: Source, new: Source, guards: Iterable[Check] = GUARDS) -> Iterator[Harm]:
        """Only what the edit brings. Code that can't be parsed has nothing to lose."""
        proposal = Proposal(self.surroundings, self.structure(old), self.structure(new), self._python(old.path))
        if old.text == new.text or not proposal.old.is_readable:
            return
        yield from old_pythons.harms(proposal)  # It can hold hundreds of fixes, and needs no parsing.
        if not proposal.new.is_readable:
            yield Harm("the code would no longer parse")
            return
        yield from (Harm(f"`{name}` is still needed", name) for name in proposal.lost_names if name in self.keeping)
        try:
            for guard in guards:
                yield from guard(proposal)
        except RecursionError:
            yield Harm("its imports lead too far to be followed")

    def older_python(self, command: RuffCommand, path: Path) -> OlderPython | None:
        declared = self._python(path)
        return OlderPython.of(command, path, self.configs, declared) if declared else None

    def _python(self, path: Path) -> DeclaredPython | None:
        return oldest_python(self.configs, path.parent, self.surroundings.files.layout.root)
