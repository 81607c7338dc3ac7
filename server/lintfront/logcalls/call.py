"""One reading of a logging call: its method, its message, and the arguments sorted by the part that each plays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls.dialects import LEVEL_NAMES, Dialect, Signature
from lintfront.logcalls.formats import Format, Placeholder, Style, parse
from lintfront.logcalls.loggers.values import Method
from lintfront.logcalls.template import HOLE, Template
from lintfront.logcalls.value_types import is_certainly
from lintfront.semantics.dataflow import dicts
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source.strings import constant_text, literals
from lintfront.semantics.source.syntax import Argument, Call, DictDisplay, Display, Name, Node, String
from lintfront.text import Edit, Source, Span, apply_edits

_QUOTED_PLACEHOLDER = 32


@dataclass(frozen=True)
class LogCall:
    node: Call
    method: Method
    arguments: tuple[Argument, ...]
    template: Template
    inference: Inference
    is_one_branch: bool = False
    """Whether the same arguments also serve another message."""
    is_eager: bool = False
    """Whether this stands for a `%` or a `.format` inside the message of `node`."""
    oldest_python: tuple[int, int] | None = None

    @property
    def can_change_arguments(self) -> bool:
        return not (self.is_one_branch or self.is_eager)

    @property
    def has_plain_values(self) -> bool:
        """Whether a fix can move or wrap each of them: they are this message's alone, and none is unpacked."""
        return self.can_change_arguments and not any(argument.stars for argument in self.after_message)

    @property
    def signature(self) -> Signature:
        return self.method.signature

    @property
    def source(self) -> Source:
        return self.node.module.source

    @property
    def dialect(self) -> Dialect:
        return self.method.dialect

    @property
    def style(self) -> Style:
        return self.dialect.style

    @property
    def text(self) -> str:
        return self.template.text

    @cached_property
    def positional(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.is_positional]

    @cached_property
    def is_readable(self) -> bool:
        """False if the message, or something before it, is unpacked."""
        return not any(argument.stars for argument in self.positional[: len(self.signature.leading) + 1])

    @cached_property
    def message(self) -> Argument | None:
        positional, index = self.positional, len(self.signature.leading)
        if index < len(positional):
            return positional[index] if self.is_readable else None
        return next((a for a in self.arguments if a.keyword and a.keyword == self.signature.message), None)

    @cached_property
    def after_message(self) -> list[Argument]:
        return self.positional[len(self.signature.leading) + 1 :]

    @cached_property
    def _unpacked(self) -> list[Argument | None]:
        """With None for any number of values."""
        unpacked: list[Argument | None] = []
        for argument in self.after_message:
            items = tuple_items(argument.value, self.inference) if argument.stars else [argument.value]
            unpacked += [None] if items is None else [_part_of(argument, item) for item in items]
        return unpacked[len(self.signature.trailing) :]

    @cached_property
    def values(self) -> list[Argument]:
        """Those that are certainly passed. Each item of an unpacked tuple is one, with that argument's span."""
        return [given for given in self._unpacked if given]

    @cached_property
    def placed_values(self) -> list[Argument]:
        """Those whose position is certain too."""
        return self.values[: self._unpacked.index(None)] if self.has_more_values else self.values

    @cached_property
    def has_more_values(self) -> bool:
        return None in self._unpacked

    @cached_property
    def keywords(self) -> dict[str, Argument]:
        return {a.keyword: a for a in self.arguments if a.keyword and a != self.message}

    @cached_property
    def refused_keywords(self) -> list[Argument]:
        signature = self.signature
        known = (*(signature.keywords or ()), *signature.leading, signature.message, *signature.trailing)
        return [] if signature.keywords is None else [a for name, a in self.keywords.items() if name not in known]

    @cached_property
    def has_more_keywords(self) -> bool:
        return any(argument.stars == 2 for argument in self.arguments)

    @cached_property
    def field_names(self) -> frozenset[str]:
        """The names that `{name}` can take its value from."""
        return frozenset({*self.keywords, *self.dialect.supplied_fields, *self.signature.supplied_fields})

    @cached_property
    def is_formatted(self) -> bool:
        """Whether the logger certainly treats the message as a format string."""
        own = self.signature.keywords or frozenset()
        has_fields = self.dialect.keywords_are_fields and not self.keywords.keys() <= own
        return self.style is not Style.PLAIN and (bool(self.values) or has_fields or self.dialect.always_formats)

    @cached_property
    def is_logged_as_written(self) -> bool:
        may_have_fields = self.dialect.keywords_are_fields and self.has_more_keywords
        return not (self.is_formatted or self.after_message or may_have_fields)

    @cached_property
    def format(self) -> Format | None:
        """The placeholders that the logger will fill; None if it fills none, or they can't be told."""
        if not self.template or not self.is_formatted:
            return None
        parsed = parse(self.text, self.style)
        spans = [part.span for part in (*parsed.placeholders, parsed.error) if part]
        return None if any(HOLE in self.text[start:end] for start, end in spans) else parsed

    @cached_property
    def mapping(self) -> dict[str, Node] | None:
        """The items of a dict that is the only value, if they are all known."""
        is_alone = len(self.values) == 1 and not self.has_more_values
        return dict_items(self.values[0].value, self.inference) if is_alone else None

    def filled(self) -> Iterator[tuple[Placeholder, Node, Span]]:
        """Each placeholder that has a known value, with that value and where the call passes it."""
        placed = self.placed_values
        for placeholder in self.format.placeholders if self.format else ():
            key = placeholder.key
            if isinstance(key, int):
                if key < len(placed):
                    yield placeholder, placed[key].value, placed[key].value_span
            elif self.dialect.keywords_are_fields:
                if argument := self.keywords.get(key):
                    yield placeholder, argument.value, argument.value.span
            elif self.mapping and key in self.mapping:
                yield placeholder, self.mapping[key], _part_of(self.values[0], self.mapping[key]).value_span

    @property
    def quote_mark(self) -> str:
        """The one that the call's author prefers."""
        return "'" if self.message and self.message.value.text.endswith("'") else '"'

    def masked_text(self, mask: str) -> str:
        """The text, with the mask for each character of a placeholder."""
        spans = (p.span for p in self.format.placeholders if not p.is_nested) if self.format else ()
        return apply_edits(self.text, (Edit(span, mask * (span.end - span.start)) for span in spans))

    def is_a(self, value: Node, *types: type) -> bool:
        return is_certainly(self.inference.evaluate(value), *types)

    def finding(self, rule: Rule, part: Span, fault: str, fixes: Sequence[Fix], outcome: str = "") -> Finding:
        """About a part of the message's text. Unless it has some milder outcome, formatting fails."""
        message = f"{self.quote(part)} {fault}, so {outcome or self.dialect.on_failure}"
        return rule.finding(message, self.template.source_span(part), fixes, is_error=not outcome)

    def quote(self, part: Span) -> str:
        return quoted(self.text[part.start : part.end].replace(HOLE, "…"), _QUOTED_PLACEHOLDER)


def _part_of(argument: Argument, value: Node) -> Argument:
    span = value.span if argument.span.contains(value.span) else argument.span
    return argument if value == argument.value else replace(argument, value=value, value_span=span)


def quoted(code: str, limit: int = 40) -> str:
    """A piece of the user's code, short enough for one line."""
    line = " ".join(code.split())
    return f"`{line if len(line) <= limit else line[: limit - 1] + '…'}`"


def tuple_items(node: Node, inference: Inference) -> list[Node] | None:
    """The items of a sequence that is written in place, or of a tuple, which can't have changed since."""
    if isinstance(node, Display):
        return node.fixed_items if node.type is not set else None
    match inference.evaluate(node):
        case [Builtin(literal=Display() as display)] if display.type is tuple and isinstance(node, Name):
            return display.fixed_items
    return None


def dict_contents(node: Node, inference: Inference) -> dicts.Contents:
    return dicts.contents(node, inference, readers=LEVEL_NAMES)


def dict_items(node: Node, inference: Inference) -> dict[str, Node] | None:
    """None unless they are all known."""
    found = dict_contents(node, inference)
    return found.items if found.is_complete else None


def dict_key(node: Node, name: str) -> String | None:
    """Where a dict display writes this key, in one pair of quotes."""
    keys = (key for key, _ in node.pairs or ()) if isinstance(node, DictDisplay) else ()
    return next((k for k in keys if isinstance(k, String) and constant_text(k) == name and len(literals(k)) == 1), None)


def span_in(call: Call, value: Node) -> Span:
    """Where the call gives the value, which may be written somewhere else."""
    return value.span if value.module is call.module and call.span.contains(value.span) else call.brackets
