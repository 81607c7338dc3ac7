"""The linters and formatters that ruff replaces: where they run, how they are set, and handing files over."""
