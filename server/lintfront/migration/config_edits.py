"""The edits to configs that one command plans."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.text import Source


@dataclass
class ConfigEdits:
    decider: Decider
    """Under the edited configs."""
    configs: dict[Path, Source] = field(default_factory=dict)
    headers: dict[Path, Source] = field(default_factory=dict)
    """The Python files whose header was edited."""
    manual: list[str] = field(default_factory=list)
    """The edits that are left to a person."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    changes_rules: bool = False
    """Would ruff judge a file differently under the configs on disk?"""

    def current(self, config: Source) -> Source:
        return self.configs.get(config.path, config)

    def trying(self, config: Source) -> Decider:
        return self.decider.under(self.decider.files.replacing({config.path: config}))

    def record(self, config: Source, tried: Decider | None = None) -> None:
        """An empty text deletes the file."""
        self.configs[config.path], self.decider = config, tried or self.trying(config)
