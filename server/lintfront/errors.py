"""The failure that users are told about, as opposed to a bug."""


class LintfrontError(Exception):
    """A job that could not be done. The message names the cause, and the cure where there is one."""
