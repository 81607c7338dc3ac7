"""A repair to one call, described by the rule and turned into edits only when it is asked for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from lintfront.findings import Applicability, Fix
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.new_argument import NewArgument
from lintfront.semantics.source import search
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Argument, BinaryOperation, Call, Display, Node
from lintfront.text import LINE_END, Edit, Span, apply_edits, minimal_edits


def repair(
    call: Call,
    title: str,
    edits: Iterable[Edit | None] = (),
    *,
    add_after: Mapping[Argument, Sequence[NewArgument | str]] | None = None,
    remove: Sequence[Argument] = (),
    is_safe: bool = False,
) -> list[Fix]:
    """The fix, or none if an edit is None because it can't be made, or an argument isn't the call's own."""
    wanted = list(edits)
    made = [edit for edit in wanted if edit]
    added = {at: [NewArgument(a) if isinstance(a, str) else a for a in new] for at, new in (add_after or {}).items()}
    if len(made) < len(wanted) or not all(argument in call.arguments for argument in (*added, *remove)):
        return []
    applicability = Applicability.SAFE if is_safe else Applicability.UNSAFE
    if not added and not remove:
        return [Fix.of(title, applicability, sorted(made))]
    return [Fix(title, applicability, lambda: _with_arguments_changed(call, made, added, remove))]


def pass_values(
    call: LogCall, title: str, values: Iterable[str], edits: Iterable[Edit | None] = (), remove: Sequence[Argument] = ()
) -> list[Fix]:
    """Give the message these values, after those that it has."""
    if not (call.message and call.can_change_arguments and call.signature.takes_values):
        return []
    added = {[call.message, *call.after_message][-1]: list(values)}
    return repair(call.node, title, [*edits, *by_position(call, call.message)], add_after=added, remove=remove)


def spread(call: LogCall, argument: Argument, items: Sequence[Node] | None, *, is_safe: bool = False) -> list[Fix]:
    """Make each item of a sequence an argument."""
    if not (items and isinstance(argument.value, Display)) or search.comments(call.node.module, argument.span):
        return repair(call.node, "Unpack it with `*`", [Edit.insert(argument.span.start, "*")], is_safe=is_safe)
    texts = [item.as_argument for item in items]
    # On several lines, each item takes its place in the call's own layout.
    later = {argument: texts[1:]} if LINE_END.search(call.source[argument.span]) else {}
    edit = Edit(argument.span, texts[0] if later else ", ".join(texts))
    return repair(call.node, "Remove the brackets", [edit], add_after=later, is_safe=is_safe)


def by_position(call: LogCall, message: Argument) -> list[Edit | None]:
    """Values can only follow a message that is passed by position, and so must what comes before it."""
    given = call.arguments[: call.arguments.index(message) + 1]
    names = (*call.signature.leading, call.signature.message)
    if len(given) != len(names) or any(a.keyword not in (None, name) for a, name in zip(given, names, strict=True)):
        return [None]
    return [without_keyword(argument) for argument in given if argument.keyword]


def without_keyword(argument: Argument) -> Edit:
    return Edit(Span(argument.span.start, argument.value_span.start), "")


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


def comma_for_operator(call: LogCall, operator: str) -> list[Fix]:
    """Make the right operand of the message its first value. The line may break on either side of the operator."""
    message = call.message
    if not (message and isinstance(operation := message.value, BinaryOperation) and message.span == operation.span):
        return []
    written = call.source[between := Span(operation.left.span.end, operation.right.span.start)]
    edit = Edit(between, "," + (written.replace(f"{operator} ", "").replace(operator, "").lstrip(" ") or " "))
    return repair(call.node, f"Write a comma for the `{operator}`", [edit]) if written.strip() == operator else []


def colons_for_commas(call: LogCall, value: Node) -> list[Fix]:
    """`{"id", x}` is a set, where a dict was meant."""
    items = value.fixed_items if isinstance(value, Display) and value.type is set else None
    if not items or len(items) % 2 or any(constant_text(key) is None for key in items[::2]):
        return []
    commas = [Span(key.span.end, key.span.end + 1) for key in items[::2]]
    edits = [Edit(comma, ":") if call.source[comma] == "," else None for comma in commas]
    return repair(call.node, "Write a dict instead of a set", edits)
