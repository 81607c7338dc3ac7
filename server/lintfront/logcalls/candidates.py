"""A quick look at the text of a call, to spare most calls the cost of resolving their callee."""

import re

_LOGGING_WORD = re.compile(r"(?i)log|debug|info|warn|err|exception|critical|fatal|trace|success|verbose|notice|fail")
_PLACEHOLDER_IN_TEXT = re.compile(r"""["'].*(?:%|\{)""", re.DOTALL)
_TEXT_THEN_MORE = re.compile(r"""(?:["']\)?|\b[A-Z][A-Z_0-9]{2,})\s*,\s*[^\s)]""")
# Functions and methods that take a string and more, all the time, and are never loggers.
_NEVER_LOGS = re.compile(
    r"(?:[gs]etattr|hasattr|isinstance|print|open|dict|[A-Z]\w+(?:Error|Exception))|.*\.(?:get|pop|setdefault|replace|"
    r"join|split|rsplit|getenv|add_argument|startswith|endswith|parametrize|format)",
    re.DOTALL,
)
_CALLEE_TAIL = 60


def may_log(callee: str, arguments: str) -> bool:
    if _LOGGING_WORD.search(callee, max(len(callee) - _CALLEE_TAIL, 0)):
        return True
    has_message = _TEXT_THEN_MORE.search(arguments) or _PLACEHOLDER_IN_TEXT.search(arguments)
    return bool(has_message) and not _NEVER_LOGS.fullmatch(callee)
