"""Rules that are turned off for whole files: where, what that hides, and turning them on again."""
