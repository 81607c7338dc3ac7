"""How each logging library takes a message and its values. This is data: the rules never ask which library it is."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from lintfront.logcalls.formats import Style


@dataclass(frozen=True)
class Signature:
    """The parameters of one logging method."""

    leading: tuple[str, ...] = ()
    """Those before the message, such as the level."""
    message: str | None = None
    """The keyword that the message can be passed by."""
    needs_message: bool = True
    trailing: tuple[str, ...] = ()
    """Named positional parameters after the message. They are not values for it."""
    required: tuple[str, ...] = ()
    takes_values: bool = True
    keywords: frozenset[str] | None = None
    """None if any is accepted."""
    reserved_keywords: frozenset[str] = frozenset()
    """Those that the method passes on by itself, so that a caller's would be a second one."""
    supplied_fields: frozenset[str] = frozenset()
    """Named placeholders that are filled without an argument."""
    has_integer_level: bool = False
    is_cached: bool = False
    """Every argument is hashed."""
    reads_message: bool = False
    """The message is used for more than logging, so a template can't stand in for the finished text."""

    def accepting(self, *keywords: str) -> Signature:
        return replace(self, keywords=None if self.keywords is None else self.keywords | set(keywords))


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    style: Style
    methods: Mapping[str, Signature]
    on_failure: str
    """What happens when formatting fails."""
    family: str = ""
    """Dialects whose loggers share a class, and so share what is patched into it."""
    ignores_surplus: bool = False
    keywords_are_fields: bool = False
    always_formats: bool = False
    """Even when there is no argument."""
    formats_at_once: bool = False
    """Rather than when a handler gets to the record."""
    is_configurable: bool = False
    """Whether arguments are filled in at all depends on how the library is set up."""
    fills_own_fields: bool = False
    """It may fill `{name}` from a context of its own."""
    unpacks_mapping: bool = False
    """A lone dict fills `{name}`, as keywords do."""
    calls_values: bool = False
    reads_markup: bool = False
    derivers: frozenset[str] = frozenset()
    """Methods that return another logger."""
    option_method: str | None = None
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The keywords of that method, with the fields of the dialect that each changes."""
    pipeline: tuple[str, ...] = ()
    """The methods that every call goes through, in order. A subclass may override them."""
    other_forms: Mapping[str, Dialect] = field(default_factory=dict)
    """How a method takes a call that doesn't start with text."""
    joins_values: bool = False
    """It logs the values after the message, as `print` does."""
    supplied_fields: frozenset[str] = frozenset()
    attributes: frozenset[str] | None = None
    """All the other attributes; None if a logger may have any."""
    reserved_extras: frozenset[str] = frozenset()
    drops_extra: bool = False
    """It replaces a call's `extra` with its own."""
    keywords_are_extra: bool = False
    """A call's keywords become the `extra` of a record of the standard library."""
    is_adapter: bool = False
    traceback_option: tuple[str, str] | None = None
    """The method and keyword that ask for a traceback, where `exc_info=` is accepted and ignored."""
    message_replacing_keyword: str | None = None
    record_fields: tuple[str, ...] = ()
    """What a sink's format can show, where the library doesn't lay records out with a `Formatter`."""

    @property
    def only_records_keywords(self) -> bool:
        """Whether it takes any keyword for the record, and certainly fills no placeholder with it."""
        return self.keywords_are_extra and not self.is_configurable


@cache
def varied(dialect: Dialect, **changes: Any) -> Dialect:
    """Dialects are compared by identity, so the same changes must give the same one."""
    return replace(dialect, **changes) if any(getattr(dialect, k) != v for k, v in changes.items()) else dialect


def _each(names: str, signature: Signature) -> dict[str, Signature]:
    return dict.fromkeys(names.split(), signature)


_STDLIB_CALL = Signature(message="msg", keywords=frozenset({"exc_info", "stack_info", "stacklevel", "extra"}))
_STDLIB_METHODS = {
    **_each("debug info warning warn error exception critical fatal", _STDLIB_CALL),
    "log": replace(_STDLIB_CALL, leading=("level",), has_integer_level=True),
}
STDLIB = Dialect(
    "stdlib",
    Style.PERCENT,
    _STDLIB_METHODS,
    on_failure="logging prints a traceback and loses the record",
    family="stdlib",
    derivers=frozenset({"getChild"}),
    pipeline=("_log", "makeRecord", "handle"),
    attributes=frozenset({*dir(logging.Logger("")), "getChildren"}),
    reserved_extras=frozenset({*vars(logging.makeLogRecord({})), "message", "asctime"}) - {"taskName"},
)
# What becomes of a call's `extra` depends on the adapter's class, and on how it was made.
ADAPTER = replace(
    STDLIB,
    methods={name: call for name, call in _STDLIB_METHODS.items() if name != "fatal"},
    is_adapter=True,
    pipeline=("log", "process"),
    attributes=frozenset({*dir(logging.LoggerAdapter), "logger", "extra", "merge_extra"}),
    derivers=frozenset(),
    reserved_extras=frozenset(),
)
# Most subclasses are written to take keywords of their own.
ANY_ADAPTER = replace(ADAPTER, methods={name: replace(call, keywords=None) for name, call in ADAPTER.methods.items()})
DROPPING_ADAPTER = replace(ADAPTER, drops_extra=True)
MERGING_ADAPTER = replace(ADAPTER, reserved_extras=STDLIB.reserved_extras)
# For a logger that takes `%` placeholders, and may have methods or keywords of its own.
STDLIB_LIKE = replace(
    STDLIB,
    methods={name: replace(call, keywords=None) for name, call in _STDLIB_METHODS.items()},
    attributes=None,
    reserved_extras=frozenset(),
)
STR_FORMAT = Dialect(
    "str-format",
    Style.BRACE,
    STDLIB_LIKE.methods,
    on_failure="formatting fails",
    family="str-format",
    ignores_surplus=True,
    keywords_are_fields=True,
    derivers=STDLIB.derivers,
)
FILLED = {
    Style.BRACE: STR_FORMAT,
    Style.PERCENT: Dialect("%-style", Style.PERCENT, STDLIB_LIKE.methods, STR_FORMAT.on_failure),
}
"""For the project's own code that fills a message in."""

LOGURU = Dialect(
    "loguru",
    Style.BRACE,
    {
        **_each("trace debug info success warning error critical exception", Signature()),
        "log": Signature(leading=("level",)),
    },
    on_failure="loguru raises into the caller",
    family="loguru",
    ignores_surplus=True,
    keywords_are_fields=True,
    formats_at_once=True,
    derivers=frozenset({"bind", "opt", "patch"}),
    pipeline=("_log",),
    option_method="opt",
    options={
        **{name: {} for name in ("exception", "raw", "capture", "depth")},
        "lazy": {"calls_values": True},
        "record": {"always_formats": True, "supplied_fields": frozenset({"record"})},
        "colors": {"reads_markup": True},
        "ansi": {"reads_markup": True},
    },
    attributes=frozenset(
        "add catch complete configure contextualize disable enable level parse reinstall remove start stop".split()
    ),
    traceback_option=("opt", "exception"),
    record_fields=tuple(
        "elapsed exception extra file function level line message module name process thread time".split()
    ),
)

_STRUCTLOG_CALL = Signature(message="event", needs_message=False, reserved_keywords=frozenset({"self", "method_name"}))
_STRUCTLOG_METHODS = {
    **_each("debug info msg warning warn error exception critical fatal", _STRUCTLOG_CALL),
    "log": replace(_STRUCTLOG_CALL, leading=("level",)),
}
STRUCTLOG = Dialect(
    "structlog",
    Style.PERCENT,
    {**_STRUCTLOG_METHODS, **{f"a{name}": call for name, call in _STRUCTLOG_METHODS.items()}},
    on_failure="structlog raises into the caller",
    family="structlog",
    is_configurable=True,
    derivers=frozenset({"bind", "new", "unbind", "try_unbind"}),
    pipeline=("_proxy_to_logger",),
    # Only where the project sets it up so. That takes a survey, so it is assumed until a finding rests on it.
    keywords_are_extra=True,
    reserved_extras=STDLIB.reserved_extras - {"exc_info", "stack_info"},
)

_TWISTED_CALL = Signature(
    message="format", needs_message=False, takes_values=False, reserved_keywords=frozenset({"self", "level"})
)
_TWISTED_METHODS = {
    **_each("debug info warn error critical", _TWISTED_CALL),
    "emit": replace(_TWISTED_CALL, leading=("level",), reserved_keywords=frozenset({"self"})),
    "failure": replace(
        _TWISTED_CALL,
        trailing=("failure", "level"),
        supplied_fields=frozenset({"log_failure"}),
        reserved_keywords=frozenset({"self", "log_failure"}),
    ),
}
TWISTED = Dialect(
    "Twisted",
    Style.BRACE,
    _TWISTED_METHODS,
    on_failure='the line is logged as "Unable to format event"',
    family="twisted",
    pipeline=("emit",),
    keywords_are_fields=True,
    always_formats=True,
    supplied_fields=frozenset(f"log_{name}" for name in "format level logger namespace source system time".split()),
    attributes=frozenset({"failureHandler", "failuresHandled", "namespace", "observer", "source"}),
)
TXAIO = replace(
    TWISTED,
    name="txaio",
    family="txaio",
    methods={**_TWISTED_METHODS, "trace": _TWISTED_CALL},
    on_failure="the message can't be formatted and is lost",
    attributes=frozenset({"set_log_level"}),
    message_replacing_keyword="log_category",
)

_JOINS = Dialect(
    "twisted.python.log",
    Style.PLAIN,
    {
        "msg": Signature(needs_message=False),
        "err": Signature(message="_stuff", needs_message=False, trailing=("_why",), takes_values=False),
    },
    on_failure='the line is logged as "Invalid format string"',
    family="twisted.python.log",
    joins_values=True,
)
_FORMAT_KEYWORD = Signature(message="format", supplied_fields=frozenset({"isError", "message", "system", "time"}))
_REASON = Signature(leading=("_stuff",), message="_why", needs_message=False, takes_values=False)
TWISTED_LEGACY = replace(
    _JOINS,
    other_forms={
        "msg": replace(
            _JOINS, style=Style.PERCENT, methods={"msg": _FORMAT_KEYWORD}, keywords_are_fields=True, always_formats=True
        ),
        "err": replace(_JOINS, methods={"err": _REASON}),
    },
)

PLAIN = Dialect(
    "plain-text",
    Style.PLAIN,
    _each("trace debug info success warning warn error exception critical fatal", Signature(needs_message=False)),
    on_failure="",
)

JOINING = replace(PLAIN, name="print-style", joins_values=True)
UNRESOLVED = replace(PLAIN, name="unresolved")
"""Of a logger whose code can't be found."""
HOMEMADE = replace(PLAIN, name="project's own")
UNFOLLOWED = replace(HOMEMADE, fills_own_fields=True)
"""Of code that may do anything to a message."""

DIALECTS = {
    "stdlib": STDLIB,
    "str-format": STR_FORMAT,
    "loguru": LOGURU,
    "structlog": STRUCTLOG,
    "twisted": TWISTED,
    "txaio": TXAIO,
    "print": JOINING,
}
DIALECT_NAMES = (*DIALECTS, "none")
LEVEL_NAMES = frozenset({*PLAIN.methods, "notice", "verbose"})
METHOD_NAMES = LEVEL_NAMES | {"log"}
SEVERITIES = {
    name: severity
    for severity, names in {
        5: "trace",
        10: "debug",
        14: "verbose",
        20: "info msg",
        24: "notice success",
        30: "warning warn",
        40: "error err",
        50: "critical fatal",
    }.items()
    for name in names.split()
}
"""Of the methods that name a level in some library."""
