"""A fix brings no import of a package that may not be installed, as ruff does with `typing_extensions`."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.replay import ImportReplay


def harms(proposal: Proposal) -> Iterator[Harm]:
    old, new, others = proposal.old.outline, proposal.new.outline, proposal.before
    tried_before = {step.module[0] for step in old.imports}
    added = ({step.module[0] for step in new.imports} - tried_before) | (new.required - old.required)
    for package in sorted(added - sys.stdlib_module_names) if proposal.path.suffix != ".pyi" else ():
        if others.modules.find(package, proposal.path):
            continue
        # What only the tests or the scripts import, a user of the package may not have.
        top = ImportReplay(others).with_packages(proposal.module)[0]
        neighbours = (path for path in others.holding(package) if path.suffix == ".py")
        within = (path for path in neighbours if path.is_relative_to(top if top.is_dir() else top.parent))
        if not any(package in others.structure(path).outline.required for path in within):
            yield Harm(f"it would import `{package}`, which the code around it doesn't depend on")
