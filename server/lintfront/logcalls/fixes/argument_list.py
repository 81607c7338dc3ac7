"""Adding and removing arguments with libcst, keeping the call's layout, commas and comments.

libcst sees only the skeleton of the argument list, with a name in place of each argument. So it never meets syntax
that is newer than it, nor the deep nesting that crashes it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import libcst as cst

from lintfront.logcalls.fixes.new_argument import NewArgument, margin
from lintfront.semantics.source.syntax import Argument, Call
from lintfront.text import LINE_END, Edit, apply_edits

_DUMMY = "lintfront_argument_"
_DUMMY_NAME = re.compile(rf"{_DUMMY}(\d+)")
_SPACE = cst.SimpleWhitespace(" ")
Gap = cst.BaseParenthesizableWhitespace


@dataclass
class _PlacedArgument:
    text: str
    gap: Gap
    """What follows the argument and its comma."""


def rearrange(
    call: Call,
    texts: Mapping[Argument, str],
    add_after: Mapping[Argument, Sequence[NewArgument]],
    remove: Sequence[Argument],
) -> str | None:
    """The new argument list with its brackets, or None if the old one is laid out in a way that can't be kept."""
    source, brackets = call.module.source, call.brackets
    dummies = (Edit(a.span.shifted(-brackets.start), f"{_DUMMY}{index}") for index, a in enumerate(call.arguments))
    skeleton = apply_edits(source[brackets], dummies)
    line_ends = set(LINE_END.findall(skeleton)) or {source.newline}
    if len(line_ends) > 1 or _DUMMY_NAME.search(call.text) or not skeleton.startswith("("):
        return None
    parsed = cst.ensure_type(cst.parse_expression("call" + LINE_END.sub("\n", skeleton)), cst.Call)

    before = [parsed.whitespace_before_args, *map(_gap_after, parsed.args[:-1])]
    has_trailing_comma = isinstance(parsed.args[-1].comma, cst.Comma)
    # A new line starts in the column where the call's arguments start theirs.
    margins = (gap.last_line.value for gap in before if isinstance(gap, cst.ParenthesizedWhitespace))
    indentation = next(margins, margin(source, call.arguments[0].span.start))
    line_break = cst.ParenthesizedWhitespace(last_line=cst.SimpleWhitespace(indentation))
    items: list[_PlacedArgument] = []
    for index, (argument, arg) in enumerate(zip(call.arguments, parsed.args, strict=True)):
        item = _PlacedArgument(texts[argument], _gap_after(arg))
        if argument in remove and items:
            items[-1].gap = _merged(items[-1].gap, item.gap, is_last=argument == call.arguments[-1])
        elif argument not in remove:
            items.append(item)
        if added := add_after.get(argument):
            is_broken = isinstance(before[min(index + 1, len(before) - 1)], cst.ParenthesizedWhitespace)
            is_one_per_line = is_broken and (len(before) > 1 or has_trailing_comma)
            _append(items, added, line_break if is_one_per_line else _SPACE, line_break)

    if not items:
        return None if "#" in skeleton else "()"
    # A bracket on a line of its own doesn't go with arguments that are lined up under the first.
    is_lined_up = parsed.whitespace_before_args.empty and any(new.starts_line for new in chain(*add_after.values()))
    is_bare = isinstance(closing := items[-1].gap, cst.ParenthesizedWhitespace) and not _comments(closing)
    if is_lined_up and is_bare and not has_trailing_comma:
        items[-1].gap = cst.SimpleWhitespace("")
    args = [_arg(index, item, has_trailing_comma or item is not items[-1]) for index, item in enumerate(items)]
    code = cst.Module([]).code_for_node(parsed.with_changes(args=args)).removeprefix("call")
    if any(comment not in code for comment in re.findall(r"#[^\r\n]*", skeleton)):
        return None
    return _DUMMY_NAME.sub(lambda name: items[int(name[1])].text, code.replace("\n", line_ends.pop()))


def _arg(index: int, item: _PlacedArgument, has_comma: bool) -> cst.Arg:
    name = cst.Name(f"{_DUMMY}{index}")
    if has_comma:
        return cst.Arg(name, comma=cst.Comma(whitespace_after=item.gap))
    return cst.Arg(name, whitespace_after_arg=item.gap)


def _gap_after(arg: cst.Arg) -> Gap:
    if isinstance(arg.comma, cst.Comma) and not arg.comma.whitespace_after.empty:
        return arg.comma.whitespace_after
    return arg.whitespace_after_arg


def _append(
    items: list[_PlacedArgument], added: Sequence[NewArgument], separator: Gap, line_break: cst.ParenthesizedWhitespace
) -> None:
    anchor, separators = items[-1], [line_break if new.starts_line else separator for new in added]
    closing, anchor.gap = anchor.gap, separators[0]
    if isinstance(closing, cst.ParenthesizedWhitespace) and isinstance(anchor.gap, cst.ParenthesizedWhitespace):
        # A comment at the end of the line stays with the argument that it is about.
        anchor.gap = anchor.gap.with_changes(first_line=closing.first_line)
        closing = closing.with_changes(first_line=cst.TrailingWhitespace())
    for new, gap in zip(added, [*separators[1:], closing], strict=True):
        if new.comments:
            gap = _with_comments(gap if isinstance(gap, cst.ParenthesizedWhitespace) else line_break, new.comments)
        items.append(_PlacedArgument(new.text, gap))


def _merged(kept: Gap, dropped: Gap, *, is_last: bool) -> Gap:
    """The one gap that is left between two when the argument in between is removed."""
    if not isinstance(kept, cst.ParenthesizedWhitespace):
        return dropped
    if not isinstance(dropped, cst.ParenthesizedWhitespace):
        return dropped if is_last and not _comments(kept) else kept
    merged = kept.with_changes(last_line=dropped.last_line)
    lines = [cst.EmptyLine(whitespace=kept.last_line, comment=cst.Comment(text)) for text in _comments(dropped)]
    return merged.with_changes(empty_lines=[*kept.empty_lines, *lines])


def _comments(gap: cst.ParenthesizedWhitespace) -> list[str]:
    lines: list[cst.TrailingWhitespace | cst.EmptyLine] = [gap.first_line, *gap.empty_lines]
    return [line.comment.value for line in lines if line.comment]


def _with_comments(gap: cst.ParenthesizedWhitespace, comments: Sequence[str]) -> cst.ParenthesizedWhitespace:
    first, *rest = [*comments, *_comments(gap)]
    return gap.with_changes(
        first_line=cst.TrailingWhitespace(cst.SimpleWhitespace("  "), cst.Comment(first)),
        empty_lines=[cst.EmptyLine(whitespace=gap.last_line, comment=cst.Comment(text)) for text in rest],
    )
