"""Calls that set logging up, and the formats, levels and `extra` that they are given."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lintfront.logcalls import levels
from lintfront.logcalls.call import dict_contents
from lintfront.logcalls.dialects import LOGURU, STDLIB, Dialect
from lintfront.logcalls.loggers.values import Logger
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
_DESTINATIONS = frozenset({"filename", "handlers", "stream"})
_METHODS = {"setLevel": STDLIB, "isEnabledFor": STDLIB, "add": LOGURU}
NAMES = frozenset({*(path.rpartition(".")[2] for path in _FUNCTIONS), *_METHODS, "LoggerAdapter"})


@dataclass(frozen=True)
class RecordFormat:
    text: Node
    options: Mapping[str, Node]
    """What is given beside it, such as `style`."""
    dialect: Dialect = STDLIB


@dataclass(frozen=True)
class Level:
    value: Node
    dialect: Dialect
    takes_names: bool = True


@dataclass(frozen=True)
class AdapterExtra:
    value: Node


@dataclass(frozen=True)
class Keywords:
    accepted: frozenset[str]
    exclusive: frozenset[str]
    """At most one of these may be given."""


Setting = RecordFormat | Level | AdapterExtra | Keywords


def is_candidate(call: Call) -> bool:
    name = last_name(call.callee)
    return name in NAMES and bool(
        (call.keyword("level") or call.keyword("format")) if name == "add" else call.arguments
    )


def settings(call: Call, inference: Inference) -> Iterator[Setting]:
    callee, name = call.callee, last_name(call.callee)
    if any(argument.stars for argument in call.arguments):
        return
    if isinstance(callee, Attribute) and (dialect := _METHODS.get(name)):
        given = _given(call, ("sink",) if name == "add" else ("level",))
        owners = list(filter(inference.is_something, inference.evaluate(callee.owner)))
        is_known = bool(owners) and all(_is_of(dialect, owner) for owner in owners)
        # Whatever the owner is, a logging function is no level.
        if "level" in given and (is_known or (name != "add" and levels.is_method(given["level"], inference))):
            yield Level(given["level"], dialect, takes_names=name != "isEnabledFor")
        if "format" in given and is_known:
            yield RecordFormat(given["format"], {}, dialect)
        return
    match inference.evaluate(callee):
        case [External(path=path)] if path in _FUNCTIONS:
            given = _given(call, _FUNCTIONS[path])
            if path in _KEYWORDS:
                yield Keywords(_KEYWORDS[path], _DESTINATIONS)
            yield from _in_config(given["config"], inference) if "config" in given else _in_options(given)
        case [made] if made == inference.libraries.value_of("logging.LoggerAdapter"):
            if extra := _given(call, ("logger", "extra")).get("extra"):
                yield AdapterExtra(extra)


def _given(call: Call, parameters: tuple[str, ...]) -> dict[str, Node]:
    by_position = zip(parameters, (argument.value for argument in call.positional), strict=False)
    return dict(by_position) | {argument.keyword: argument.value for argument in call.arguments if argument.keyword}


def _is_of(dialect: Dialect, owner: Value) -> bool:
    """Whether it is one of the library's loggers or handlers."""
    if isinstance(owner, External):
        return dialect is STDLIB and owner.path.startswith("logging.") and owner.path.endswith("Handler()")
    return isinstance(owner, Logger) and owner.dialect.family == dialect.family


def _in_options(options: Mapping[str, Node]) -> Iterator[Setting]:
    if text := options.get("fmt") or options.get("format"):
        yield RecordFormat(text, options)
    if level := options.get("level"):
        yield Level(level, STDLIB)


def _in_config(config: Node, inference: Inference) -> Iterator[Setting]:
    sections = dict_contents(config, inference).items
    listed = (sections[name] for name in ("formatters", "handlers", "loggers") if name in sections)
    entries = [entry for section in listed for entry in dict_contents(section, inference).items.values()]
    for entry in [*entries, *filter(None, [sections.get("root")])]:
        options = dict_contents(entry, inference)
        # A factory or a formatter class of the project's own reads its options as it likes.
        is_custom = "()" in options.items or ("class" in options.items and "format" in options.items)
        if options.is_complete and not is_custom:
            yield from _in_options(options.items)
