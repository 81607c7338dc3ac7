"""A repair to one call, described by the rule and turned into edits only when it is asked for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from lintfront.findings import Applicability, Fix
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.new_argument import NewArgument
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Argument, Call, Display, Node
from lintfront.text import Edit, Span, apply_edits, minimal_edits


def repair(
    call: Call,
    title: str,
    edits: Iterable[Edit | None] = (),
    *,
    add_after: Mapping[Argument, Sequence[NewArgument]] | None = None,
    remove: Sequence[Argument] = (),
    is_safe: bool = False,
) -> list[Fix]:
    """The fix, or none if an edit is None because it can't be made, or an argument isn't the call's own."""
    wanted = list(edits)
    made = [edit for edit in wanted if edit]
    if len(made) < len(wanted) or not all(argument in call.arguments for argument in (*(add_after or ()), *remove)):
        return []
    applicability = Applicability.SAFE if is_safe else Applicability.UNSAFE
    if not add_after and not remove:
        return [Fix.of(title, applicability, sorted(made))]
    return [Fix(title, applicability, lambda: _with_arguments_changed(call, made, add_after or {}, remove))]


def as_argument(node: Node) -> str:
    return f"({node.text})" if node.needs_parentheses_as_argument else node.text


def by_position(call: LogCall, message: Argument) -> list[Edit | None]:
    """Values can only follow a message that is passed by position, and so must what comes before it."""
    arguments = call.arguments.listed[: call.arguments.listed.index(message) + 1]
    names = (*call.method.signature.leading, call.method.signature.message)
    if len(arguments) != len(names) or any(
        a.keyword not in (None, name) for a, name in zip(arguments, names, strict=True)
    ):
        return [None]
    return [Edit(Span(a.span.start, a.value_span.start), "") for a in arguments if a.keyword]


def rename_keyword(argument: Argument, name: str) -> Edit:
    return Edit(Span(argument.span.start, argument.span.start + len(argument.keyword or "")), name)


def _with_arguments_changed(
    call: Call, edits: Sequence[Edit], add_after: Mapping[Argument, Sequence[NewArgument]], remove: Sequence[Argument]
) -> list[Edit]:
    # libcst takes 0.2 s to import, which only a fix should pay.
    from lintfront.logcalls.fixes.argument_list import rearrange

    def edited(span: Span) -> str:
        inside = (edit.shifted(-span.start) for edit in edits if span.contains(edit.span))
        return apply_edits(call.module.source[span], inside)

    brackets = rearrange(call, {argument: edited(argument.span) for argument in call.arguments}, add_after, remove)
    if brackets is None:
        return []
    rewritten = edited(Span(call.span.start, call.brackets.start)) + brackets
    return [edit.shifted(call.span.start) for edit in minimal_edits(call.text, rewritten)]


def dict_source(call: LogCall, items: Iterable[tuple[str, str]]) -> str:
    """A dict display, in the call's own quotes, from each key and the source of its value."""
    return "{" + ", ".join(f"{call.quote_mark}{key}{call.quote_mark}: {value}" for key, value in items) + "}"


def comma_for(call: LogCall, between: Span) -> Edit:
    """For the operator that stands alone between two operands. The line may break on either side of it."""
    written = call.node.module.source[between]
    operator = written.strip()
    return Edit(between, "," + (written.replace(f"{operator} ", "").replace(operator, "").lstrip(" ") or " "))


def colons_for_commas(call: LogCall, value: Node) -> list[Fix]:
    """`{"id", x}` is a set, where a dict was meant."""
    items = value.fixed_items if isinstance(value, Display) and value.type is set else None
    if not items or len(items) % 2 or any(constant_text(key) is None for key in items[::2]):
        return []
    commas = [Span(key.span.end, key.span.end + 1) for key in items[::2]]
    edits = [Edit(comma, ":") if call.node.module.source[comma] == "," else None for comma in commas]
    return repair(call.node, "Write a dict instead of a set", edits)
