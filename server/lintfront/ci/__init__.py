"""What CI runs, and so which files are migrated."""
