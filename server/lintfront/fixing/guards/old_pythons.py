"""Ruff writes for Python 3.7 at the oldest. For a project that supports an older one, a fix's own text is judged."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.text import single_edit

_CONTEXT = 500
# Of all that ruff's fixes write or remove: the first Python that can do with it, what it is, and how it is spelled.
_WRITTEN = (
    ((3, 7), "`from __future__ import annotations`", r"__future__\s+import\b[\s\w,(]*?\bannotations\b"),
    ((3, 7), "this keyword of `subprocess`", r"\b(?:capture_output|text)\s*="),
    ((3, 7), "this name", r"\b(?:fromisoformat|isascii|nullcontext|dataclass)\b|\bre\.(?:Pattern|Match)\b"),
    ((3, 7), "this import from `typing`", r"from typing import\b[\s\w,(]*?\b(?:OrderedDict|ForwardRef)\b"),
    ((3, 6), "f-strings", r"(?i)\b(?:f|rf|fr)['\"]"),
    ((3, 6), "a comma after `*args` or `**kwargs`", r"[(,]\s*\*\*?\w+\s*,\s*\)"),
    ((3, 6), "annotated variables", r"(?m)^\s*\w+: \w.* = "),
    ((3, 5), "unpacking inside brackets", r"[\[{]\s*\*|\*\w+\s*[\]}]"),
    ((3, 3), "`yield from`", r"\byield from\b"),
    ((3, 0), "annotations", r"\) ->"),
)
_REMOVED = (
    ((3, 7), "`generator_stop` unasked", r"\bgenerator_stop\b"),
    ((3, 7), "what this test of its version asks for", r"\bversion_info\b"),
    ((3, 3), "`OSError` in place of its old names", r"\b(?:IO|Environment|Windows)Error\b|\w\.error\b"),
)


def harms(proposal: Proposal) -> Iterator[Harm]:
    python, source = proposal.python, proposal.old.source
    if not python or python.version >= (3, 7) or source.path.suffix == ".pyi":
        return
    span, text = single_edit(source.text, proposal.new.source.text)
    before, after = source.text[max(0, span.start - _CONTEXT) : span.start], source.text[span.end : span.end + _CONTEXT]
    old, new = before + source[span] + after, before + text + after
    for features, fewer, more in ((_WRITTEN, old, new), (_REMOVED, new, old)):
        for version, feature, spelling in features:
            if python.version < version and len(re.findall(spelling, more)) > len(re.findall(spelling, fewer)):
                yield Harm(f"{python.path.name} declares Python {python}, which lacks {feature}")
