"""Finding the calls that may log. Searching the text spares most calls the cost of resolving their callee."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lintfront.logcalls.dialects import LEVEL_NAMES
from lintfront.semantics import search
from lintfront.semantics.parsing import Module
from lintfront.semantics.syntax import Call
from lintfront.text import Span

_LOGGER_WORDS = frozenset({"log", "logs", "logger", "logging"})
_METHOD_WORDS = LEVEL_NAMES | _LOGGER_WORDS | {"err", "failure", "emit", "ainfo", "aerror"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CALLEE_TAIL = 80
# One pattern for each stem, since a pattern that starts with plain letters is found many times faster.
_NAMED = [
    re.compile(rf"{stem}\w*+(?:(?:\(\))?\s*+\.\w++)?\s*+\(")
    for stem in "log debug info warn err exception critical fa trace success verbose notice emit".split()
]
# An alias or a wrapper can have any name, but its message comes early: a literal, a translation or a constant.
_WITH_MESSAGE = re.compile(
    r"""\((?=\s*+(?:\#[^\n]*+\s*+)?(?:[\w.]++\s*+,\s*+){0,2}"""
    r"""(?:(?:_?\()?\s*+[rRbBfFuU]{0,2}["']|(?:\w++\.)*+[A-Z_][A-Z_0-9]{2,}+\s*+,))"""
)
_PLACEHOLDER_OR_MORE = re.compile(r"""[%{]|(?:["']\)?|[A-Z_0-9]{3})\s*,\s*[^\s)]""")
# These take a string and more all the time, and never log.
_NEVER_LOGS = re.compile(
    r"(?:[gs]etattr|hasattr|isinstance|print|open|\w+(?:Error|Exception))|"
    r".*\.(?:get|pop|setdefault|replace|join|split|rsplit|getenv|add_argument|startswith|endswith|parametrize|append)",
    re.DOTALL,
)


def possible_log_calls(module: Module, within: Span) -> list[Call]:
    """Those that open inside the span, in order."""
    calls = (search.call_opened_at(module, offset) for offset in sorted(set(_brackets(module, within))))
    return [call for call in calls if call and _may_log(call)]


def _brackets(module: Module, within: Span) -> Iterator[int]:
    lowered = module.code[within.start : within.end].lower()
    for pattern in _NAMED:
        for match in pattern.finditer(lowered):
            yield within.start + match.end() - 1
            # In `logger().info(`, the first bracket opens a call too.
            yield within.start + lowered.index("(", match.start())
    yield from (match.start() for match in _WITH_MESSAGE.finditer(module.code, *within))


def _may_log(call: Call) -> bool:
    text, (start, end) = call.module.text, call.brackets
    is_evident = _judge_by_name(text[max(call.span.start, start - _CALLEE_TAIL) : start])
    if is_evident is not None:
        return is_evident
    return bool(_WITH_MESSAGE.match(call.module.code, start) and _PLACEHOLDER_OR_MORE.search(text, start, end))


@lru_cache(maxsize=4096)
def _judge_by_name(callee: str) -> bool | None:
    if _NEVER_LOGS.fullmatch(callee):
        return False
    *owners, name = callee.split(".")
    words = {word.lower() for word in _WORD.findall(" ".join([*owners[-1:], name]))}
    return name.strip().strip("_").lower() in _METHOD_WORDS or not words.isdisjoint(_LOGGER_WORDS) or None
