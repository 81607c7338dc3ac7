"""Finding the calls that may log. Searching the text spares most calls the cost of resolving their callee.

The patterns only pick. Whether a call logs is for the tree and for inference to say.
"""

import builtins
import re
from collections.abc import Iterator
from functools import lru_cache
from keyword import iskeyword

from lintfront.logcalls import setup_calls
from lintfront.logcalls.dialects import LEVEL_NAMES
from lintfront.logcalls.loggers.names import mentions_logging
from lintfront.semantics.source import search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Call
from lintfront.text import Span

_METHOD_NAMES = LEVEL_NAMES | {"err", "failure", "emit", "ainfo", "aerror"}
_BUILTIN_METHODS = frozenset(name for type_ in (str, list, dict, set) for name in dir(type_))
_SETUP_NAMES = setup_calls.NAMES - _BUILTIN_METHODS
# One pattern for each stem, since a pattern that starts with plain letters is found many times faster.
_STEMS = "log debug info warn err exception critical fa trace success verbose notice emit".split()
_NAMED = [re.compile(rf"{stem}\w*+(?:(?:\(\))?\s*+\.\w++)?\s*+\(") for stem in _STEMS]
_ALWAYS = [
    *(re.compile(rf"{name}\(") for name in sorted(_SETUP_NAMES) if not mentions_logging(name)),
    # `getattr(logger, level)("...")`
    re.compile(r"""\)\((?=\s*+[rf]?["'])"""),
]
# A wrapper can have any name, but its message comes early: a literal or a translation, with placeholders, or else
# with more after it that a label or a sentence leads up to. A constant may hold any of these. An f-string that
# ends the call has nothing left to fill.
_WITH_MESSAGE = re.compile(
    r"""\((?=\s*+(?:\#[^\n]*+\s*+)?(?:
        (?:[\w.]++\s*+,\s*+){0,2} (?:_?\()?\s*+ (?!f"[^"\n]*+"\s*+,?\s*+\)) [rRbBfFuU]{0,2}(?P<quote>["'])
            (?: [^"'\n%{]*+(?:(?!(?P=quote))["'][^"'\n%{]*+)*+[%{]
              | (?:[^"'\n ]*+[ ]|[^"'\n:=]*+[:=](?P=quote)|(?P=quote){2}) (?![^"'\n]*+(?P=quote)\s*+,?\s*+\)) )
        | (?P<constant>(?:\w++\.)*+[A-Z_][A-Z_0-9]{2,}+\s*+,(?!\s*+["'])) ))""",
    re.VERBOSE,
)
_CALLEE_TAIL = 80
# Backwards from a bracket: the callee's last name, its owner's, and a `raise`, a `def` or a `class` before them.
_CALLEE_REVERSED = re.compile(r"\s*+(\w++|(?=[)\]]))(?:\.\s*+(?:\)\()?(\w*+))?([\w.]*+ (?:esiar|fed|ssalc)\b)?")
# Their `log` is a logarithm, and their `warn` no logger's. Numerical code would be parsed for these alone.
_OTHER_MODULES = frozenset({"cmath", "jnp", "math", "np", "numpy", "tl", "torch", "warnings"})

# `logger as trail`, `say = log.info`, `def say(text, *values)` and `from app.logs import trail`.
_ALIASES = (re.compile(r"og(?:ger|ging)? as (\w+)"), re.compile(r"def (?!__)(\w+)\([^)*]*+\*\w"))
_IMPORTED = re.compile(r"og(?:s|ger|ging)? import (?:\(([^)]*)|([\w, ]*))")
_ASSIGNED_VALUES = (
    re.compile(r"ogger(?:Adapter)?(?:\(|\.(?:bind|opt|patch|getChild)\(|\r?\n)"),
    re.compile(rf"\.(?:{'|'.join(sorted(LEVEL_NAMES))}|log)[,\r\n]"),
)
_ASSIGNED = re.compile(r"[ \t]*(?:\w+\.)?(\w+) *(?::[^=]*)?= *(?:[\w.]*partial\()?[\w.]*$")
_USE_OF_ALIAS = re.compile(r"(?:\.\w+)?\(")


def possible_log_calls(module: Module, within: Span, aliases: frozenset[str] | None = None) -> list[Call]:
    """Those that open inside the span, in order. The calls that set logging up are among them."""
    offsets = picks(module.code, within, logger_aliases(module.code) if aliases is None else aliases)
    return list(filter(None, (search.call_opened_at(module, offset) for offset in offsets)))


def picks(code: str, within: Span, aliases: frozenset[str]) -> list[int]:
    """Where the opening brackets of those calls may be."""
    always = (match.end() - 1 for pattern in _ALWAYS for match in pattern.finditer(code, *within))
    return sorted({*_named(code, within), *_with_message(code, within), *_on_aliases(code, within, aliases), *always})


def logger_aliases(code: str) -> frozenset[str]:
    """The names that may be loggers, their methods or wrappers, without saying so."""
    values = (match.start() for pattern in _ASSIGNED_VALUES for match in pattern.finditer(code))
    assignments = (_ASSIGNED.match(code, code.rfind("\n", 0, value) + 1, value) for value in values)
    names = {
        *(name for pattern in _ALIASES for name in pattern.findall(code)),
        *(name for listed in _IMPORTED.findall(code) for name in "".join(listed).replace(",", " ").split()),
        *(assignment[1] for assignment in assignments if assignment),
    }
    return frozenset(name for name in names - {"as"} if name.isidentifier() and not mentions_logging(name))


def _named(code: str, within: Span) -> Iterator[int]:
    lowered = code[within.start : within.end].lower()
    for pattern in _NAMED:
        for match in pattern.finditer(lowered):
            # In `logger().info(`, the first bracket opens a call too.
            for offset in {within.start + match.end() - 1, within.start + lowered.index("(", match.start())}:
                if (callee := _callee(code, offset)) and _is_named_for_logging(*callee):
                    yield offset


def _with_message(code: str, within: Span) -> Iterator[int]:
    for match in _WITH_MESSAGE.finditer(code, *within):
        if (callee := _callee(code, match.start())) is None:
            continue
        name, owner = callee
        is_common = hasattr(builtins, name) if owner is None else name in _BUILTIN_METHODS or match["constant"]
        if not (is_common or name == "_" or name.startswith("assert")):
            yield match.start()


def _on_aliases(code: str, within: Span, aliases: frozenset[str]) -> Iterator[int]:
    for alias in aliases:
        offset = within.start
        while (offset := code.find(alias, offset, within.end)) >= 0:
            is_whole = not code[offset - 1 : offset].isalnum() and code[offset - 1 : offset] != "_"
            offset += len(alias)
            if is_whole and (use := _USE_OF_ALIAS.match(code, offset, within.end)):
                yield use.end() - 1


def _callee(code: str, bracket: int) -> tuple[str, str | None] | None:
    """Its last name, and the one before the dot. None if the bracket opens no call, or one that can't log."""
    match = _CALLEE_REVERSED.match(code[max(bracket - _CALLEE_TAIL, 0) : bracket][::-1])
    if match is None or match[3]:
        return None
    name, owner = match[1][::-1], match[2] and match[2][::-1]
    return None if iskeyword(name) or owner in _OTHER_MODULES else (name, owner)


@lru_cache(maxsize=4096)
def _is_named_for_logging(name: str, owner: str | None) -> bool:
    if owner is None and hasattr(builtins, name):
        return False
    if name.strip("_").lower() in _METHOD_NAMES or mentions_logging(name):
        return True
    # An empty owner is the result of a call with arguments, such as `get_logger(name)`.
    return (owner == "" or mentions_logging(owner or "")) and (
        name not in _BUILTIN_METHODS or name in setup_calls.NAMES
    )
