"""A file's findings: ours and ruff's, selected, silenced and merged."""
