"""Which files exist, what each declares, and what depends on it."""
