"""`init`: a project's first ruff config."""
