"""The failure that users are told about, as opposed to a bug."""

from collections.abc import Iterator
from contextlib import contextmanager


class LintfrontError(Exception):
    """A job that could not be done. The message names the cause, and the cure where there is one."""


@contextmanager
def failing_as(message: str, *kinds: type[Exception]) -> Iterator[None]:
    """Such an exception in the block is no bug. Its own words follow the message."""
    try:
        yield
    except kinds as error:
        raise LintfrontError(f"{message}: {getattr(error, 'strerror', None) or error}") from error
