"""What a logging call will print, and which argument goes where."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from lintfront.logcalls.call import LogCall
from lintfront.logcalls.checker import CallChecker
from lintfront.logcalls.dialects import varied
from lintfront.logcalls.formats import Placeholder, Style, brace_for, brace_options
from lintfront.logcalls.loggers.values import Method
from lintfront.logcalls.template import HOLE, Hole
from lintfront.semantics.source.strings import Field
from lintfront.semantics.source.syntax import Call
from lintfront.text import Edit, Span, apply_edits


@dataclass(frozen=True)
class Link:
    placeholder: Span
    argument: Span
    label: str


@dataclass(frozen=True)
class ExplainedCall:
    """All of it is plain text."""

    span: Span
    preview: str | None
    """The line that it logs, with `{expression}` for each value."""
    logger: str
    """Which kind it is, or that the call isn't checked."""
    evidence: str
    links: tuple[Link, ...]


def explain(call: Call, checker: CallChecker) -> ExplainedCall | None:
    callee = checker.identifier.confirm(checker.identifier.identify(call), call)
    methods = [reading for reading in checker.identifier.readings(callee, call) if isinstance(reading, Method)]
    cause = checker.cause(call)
    if not methods:
        return ExplainedCall(call.span, None, "Not checked", str(cause), ()) if cause else None
    readings = [_as_formatted(reading) for branch in checker.readings(call, methods[0]) for reading in branch]
    is_clear = len({method.dialect.style for method in methods}) == 1
    previews = [_preview(reading) for reading in readings]
    return ExplainedCall(
        call.span,
        "\n".join(filter(None, previews)) if is_clear and all(previews) else None,
        " or ".join(dict.fromkeys(method.dialect.name for method in methods)) + " logger",
        f"{methods[0].evidence}. Checked only in part: {cause}" if cause else str(methods[0].evidence),
        tuple(link for reading in readings if is_clear for link in _links(reading)),
    )


def _as_formatted(call: LogCall) -> LogCall:
    """`*args` may be empty, so no rule counts on it, but it is there to fill the placeholders."""
    if call.is_formatted or call.is_logged_as_written or call.style is Style.PLAIN:
        return call
    return replace(call, method=replace(call.method, dialect=varied(call.dialect, always_formats=True)))


def _links(call: LogCall) -> Iterator[Link]:
    for placeholder, value, span in call.filled():
        if call.template.cut(placeholder.span)[0].literal:
            yield Link(call.template.source_span(placeholder.span), span, _one_line(value.text))


def _preview(call: LogCall) -> str | None:
    """None if the text isn't known, or formatting it fails."""
    template, parsed = call.template, call.format
    if not template or (call.is_formatted and (parsed is None or parsed.error)):
        return None
    if parsed and not call.has_more_values:
        is_keyed = parsed.named and not call.dialect.keywords_are_fields
        is_surplus = parsed.value_count < len(call.values) and not (call.dialect.ignores_surplus or is_keyed)
        if parsed.value_count > len(call.values) or (is_surplus and not template.may_hide_placeholders):
            return None
    edits = [Edit(escape, call.text[escape.start]) for escape in (parsed.escapes if parsed else ())]
    filled = {placeholder: _one_line(value.text) for placeholder, value, _ in call.filled()}
    for placeholder in parsed.placeholders if parsed else ():
        if not placeholder.is_nested and (value := filled.get(placeholder) or _unpacked(call, placeholder.key)):
            edits.append(Edit(placeholder.span, f"{{{value}{placeholder.lookup}{_options(placeholder, call.style)}}}"))
    holes = [offset for offset, character in enumerate(call.text) if character == HOLE]
    edits += [Edit(Span(offset, offset + 1), _shown(hole)) for offset, hole in zip(holes, template.holes, strict=False)]
    return apply_edits(call.text, edits)


def _unpacked(call: LogCall, key: int | str) -> str | None:
    """For a value that comes from `*args`, `**fields` or a mapping that isn't written out."""
    if isinstance(key, int):
        sources, index = [a for a in call.after_message if a.stars], str(key - len(call.placed_values))
        is_placed = len(call.values) == len(call.placed_values)
    elif call.dialect.keywords_are_fields:
        sources, index, is_placed = [a for a in call.arguments if a.stars == 2], repr(key), True
    else:
        sources, index = call.after_message if call.mapping is None else [], repr(key)
        is_placed = not call.has_more_values
    if not sources:
        return None
    return f"{_one_line(sources[0].value.text)}[{index}]" if len(sources) == 1 and is_placed else "…"


def _shown(hole: Hole) -> str:
    value, field = _one_line(hole.value.text) if hole.value else "…", hole.field
    if isinstance(field, Field):
        return f"{field.echo}{{{value}{brace_options(field.conversion, field.spec)}}}"
    return f"{{{value}{field.lookup}{_options(field, hole.style)}}}" if field else f"{{{value}}}"


def _options(placeholder: Placeholder, style: Style) -> str:
    """As an f-string would write them."""
    if style is Style.PERCENT:
        return (brace_for(placeholder) or "{}")[1:-1]
    return brace_options(placeholder.conversion, placeholder.spec)


def _one_line(code: str) -> str:
    return " ".join(code.split())
