"""The findings and the fixes of one file: ours and ruff's together."""
