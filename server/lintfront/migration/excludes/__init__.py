"""Exclude entries: which are there for good, and taking files out of the others."""
