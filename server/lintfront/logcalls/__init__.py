"""Logging calls: who the logger is, what the message asks for, and whether the arguments supply it."""
