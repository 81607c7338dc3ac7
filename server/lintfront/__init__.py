"""Lintfront. These modules are internal: the README lists what is public."""
