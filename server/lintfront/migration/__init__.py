"""Which files are under ruff, why the others are not, and moving them."""
