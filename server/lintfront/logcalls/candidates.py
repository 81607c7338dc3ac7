"""A quick look at the text of a call, to spare most calls the cost of resolving their callee."""

import re
from functools import lru_cache

from lintfront.logcalls.dialects import LEVEL_NAMES

_LOGGING_WORDS = LEVEL_NAMES | {"log", "logger", "logging", "logs", "err", "failure", "emit", "ainfo", "aerror"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CALLEE_TAIL = 80

# An alias or a wrapper can have any name, but its message comes early: a literal, a constant or a translation.
_MESSAGE = re.compile(
    r"""\(\s*(?:\#[^\n]*\s*)?(?:[\w.]+\s*,\s*){0,2}(?:(?:_?\()?\s*[rRbBfFuU]{0,2}(?P<quote>["'])|[\w.]*\b[A-Z][A-Z_0-9]{2,}\s*,)"""
)
_PLACEHOLDER_OR_MORE = re.compile(r"""[%{]|["']\)?\s*,\s*[^\s)]""")
# These take a string and more all the time, and never log.
_NEVER_LOGS = re.compile(
    r"(?:[gs]etattr|hasattr|isinstance|print|open|\w+(?:Error|Exception))|"
    r".*\.(?:get|pop|setdefault|replace|join|split|rsplit|getenv|add_argument|startswith|endswith|parametrize|append)",
    re.DOTALL,
)


def may_log(callee: str, arguments: str) -> bool:
    is_evident = _judge_by_name(callee[-_CALLEE_TAIL:])
    if is_evident is not None:
        return is_evident
    message = _MESSAGE.match(arguments)
    return bool(message and (not message["quote"] or _PLACEHOLDER_OR_MORE.search(arguments, message.end())))


@lru_cache(maxsize=4096)
def _judge_by_name(callee: str) -> bool | None:
    if _NEVER_LOGS.fullmatch(callee):
        return False
    *owners, name = callee.split(".")
    words = {word.lower() for word in _WORD.findall(name)}
    is_on_logger = any(
        word.lower().startswith("log") and word.lower() in _LOGGING_WORDS
        for word in _WORD.findall("".join(owners[-1:]))
    )
    is_level = name.strip("_").lower() in _LOGGING_WORDS or not words.isdisjoint(("log", "logger"))
    return is_on_logger or is_level or None
