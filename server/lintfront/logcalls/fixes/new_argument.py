"""An argument that a fix adds to a call."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NewArgument:
    text: str
    comments: tuple[str, ...] = ()
