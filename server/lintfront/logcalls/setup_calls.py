"""Calls that set logging up, and the formats, levels and `extra` that they are given."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from lintfront.findings import Finding
from lintfront.logcalls.call import dict_contents
from lintfront.logcalls.dialects import LOGURU, STDLIB, Dialect
from lintfront.logcalls.loggers.values import Logger
from lintfront.logcalls.rules import bad_keyword, bad_level, bad_record_format
from lintfront.semantics.inferring.inference import Inference, Value
from lintfront.semantics.inferring.values import External
from lintfront.semantics.source.syntax import Attribute, Call, Node, last_name

# The parameters of each, as far as they can be given by position.
_FUNCTIONS = {
    "logging.Formatter": ("fmt", "datefmt", "style", "validate"),
    "logging.basicConfig": (),
    "logging.disable": ("level",),
    "logging.config.dictConfig": ("config",),
}
_KEYWORDS = {
    "logging.Formatter": frozenset({*_FUNCTIONS["logging.Formatter"], "defaults"}),
    "logging.basicConfig": frozenset(
        "datefmt encoding errors filemode filename force format formatter handlers level stream style".split()
    ),
}
_METHODS = {"setLevel": STDLIB, "isEnabledFor": STDLIB, "add": LOGURU}
NAMES = frozenset({*(path.rpartition(".")[2] for path in _FUNCTIONS), *_METHODS, "LoggerAdapter"})


def check(call: Call, inference: Inference, oldest_python: tuple[int, int] | None) -> list[Finding]:
    name = last_name(call.callee)
    is_setup = name in NAMES and (call.keyword("level") or call.keyword("format") if name == "add" else call.arguments)
    if not is_setup or any(argument.stars for argument in call.arguments):
        return []
    return list(filter(None, _findings(call, inference, oldest_python)))


def _findings(call: Call, inference: Inference, oldest_python: tuple[int, int] | None) -> Iterator[Finding | None]:
    callee, name = call.callee, last_name(call.callee)
    if isinstance(callee, Attribute) and (dialect := _METHODS.get(name)):
        given = _given(call, ("sink",) if name == "add" else ("level",))
        owners = list(filter(inference.is_something, inference.evaluate(callee.owner)))
        is_known = bool(owners) and all(_is_of(dialect, owner) for owner in owners)
        # Whatever the owner is, a logging function is no level.
        if "level" in given and (is_known or (name != "add" and bad_level.is_method(given["level"], inference))):
            yield bad_level.check_setting(call, given["level"], dialect, inference)
        if "format" in given and is_known:
            yield bad_record_format.check_setting(call, {"format": given["format"]}, dialect, inference)
        return
    match inference.evaluate(callee):
        case [External(path=path)] if path in _FUNCTIONS:
            given = _given(call, _FUNCTIONS[path])
            yield bad_keyword.check_setting(call, _KEYWORDS[path]) if path in _KEYWORDS else None
            for options in _entries(given["config"], inference) if "config" in given else [given]:
                yield bad_record_format.check_setting(call, options, STDLIB, inference)
                yield bad_level.check_setting(call, options["level"], STDLIB, inference) if "level" in options else None
        case [made] if made == inference.libraries.value_of("logging.LoggerAdapter"):
            if extra := _given(call, ("logger", "extra")).get("extra"):
                yield bad_keyword.check_keys(call, extra, bad_keyword.reserved_keys(STDLIB, oldest_python), inference)


def _given(call: Call, parameters: tuple[str, ...]) -> dict[str, Node]:
    by_position = zip(parameters, (argument.value for argument in call.positional), strict=False)
    return dict(by_position) | {argument.keyword: argument.value for argument in call.arguments if argument.keyword}


def _is_of(dialect: Dialect, owner: Value) -> bool:
    """Whether it is one of the library's loggers or handlers."""
    if isinstance(owner, External):
        return dialect is STDLIB and owner.path.startswith("logging.") and owner.path.endswith("Handler()")
    return isinstance(owner, Logger) and owner.dialect.family == dialect.family


def _entries(config: Node, inference: Inference) -> Iterator[Mapping[str, Node]]:
    """The options of each formatter, handler and logger in a `dictConfig`."""
    sections = dict_contents(config, inference).items
    listed = (sections[name] for name in ("formatters", "handlers", "loggers") if name in sections)
    entries = [entry for section in listed for entry in dict_contents(section, inference).items.values()]
    for entry in [*entries, *filter(None, [sections.get("root")])]:
        options = dict_contents(entry, inference)
        # A factory or a formatter class of the project's own reads its options as it likes.
        is_custom = "()" in options.items or ("class" in options.items and "format" in options.items)
        if options.is_complete and not is_custom:
            yield options.items
