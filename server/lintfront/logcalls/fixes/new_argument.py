"""An argument that a fix adds to a call, and the column that it lines up with."""

import re
from dataclasses import dataclass

from lintfront.text import Source, Span


@dataclass(frozen=True)
class NewArgument:
    text: str
    comments: tuple[str, ...] = ()
    starts_line: bool = False


def margin(source: Source, offset: int) -> str:
    """The blanks that bring another line to the column of this offset. Tabs stay tabs."""
    return re.sub(r"[^\t]", " ", source[Span(offset - source.position(offset).column, offset)])
