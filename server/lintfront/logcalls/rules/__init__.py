"""The logging rules. Each module has a `RULE` and a `check`."""
