"""Rules that are turned off for whole files: where, and what that hides."""
