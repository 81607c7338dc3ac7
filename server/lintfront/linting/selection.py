"""Which rules are on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan
from lintfront.tools import globs
from lintfront.tools.ruff_config import is_prefix


@dataclass(frozen=True)
class Selection:
    codes: frozenset[str]
    """Ours."""
    follows_ruff: bool = True
    """Does LF101 come on where ruff's config enables the matching G rule?"""
    ruff_select: tuple[str, ...] | None = None
    """From the command line, in place of the config's."""
    ruff_extend_select: tuple[str, ...] = ()
    ruff_ignore: tuple[str, ...] = ()
    asked_for: frozenset[str] = frozenset()
    """Those of the codes that were selected, rather than just left on."""
    hints: frozenset[str] = frozenset()
    """Those whose findings fail nothing."""
    per_file_ignores: Mapping[str, frozenset[str]] = field(default_factory=dict)
    root: Path = Path()
    """The folder that their patterns are relative to."""

    @property
    def runs_ruff(self) -> bool:
        return self.ruff_select != ()

    def ignored_in(self, path: Path) -> frozenset[str]:
        ignores = self.per_file_ignores.items()
        return frozenset().union(*(codes for key, codes in ignores if globs.matches_key(key, self.root, path)))

    def codes_for(self, path: Path) -> frozenset[str]:
        return self.codes - self.ignored_in(path)

    def narrow(self, plan: RuffPlan) -> RuffPlan:
        """The plan with the command line's choices applied."""
        commands = plan.lint if self.runs_ruff else ()
        if self.ruff_select:
            commands = tuple(command.selecting(self.ruff_select) for command in commands)
        if self.ruff_extend_select:
            commands = tuple(each.adding("--extend-select", ",".join(self.ruff_extend_select)) for each in commands)
        if self.ruff_ignore:
            commands = tuple(command.adding("--ignore", ",".join(self.ruff_ignore)) for command in commands)
        eager_codes = frozenset(
            code
            for code in plan.eager_codes
            if self.follows_ruff
            and EAGER_MESSAGE not in self.codes
            and not any(is_prefix(prefix, code) for prefix in self.ruff_ignore)
        )
        return replace(plan, lint=tuple(dict.fromkeys(commands)), eager_codes=eager_codes)
