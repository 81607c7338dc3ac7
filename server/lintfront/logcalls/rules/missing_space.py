from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

from lintfront.findings import Finding, Rule
from lintfront.logcalls import messages, prose
from lintfront.logcalls.call import LogCall, quoted
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.template import HOLE, Piece
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source.syntax import BinaryOperation, String, last_name
from lintfront.text import LINE_END, Span

RULE = Rule(
    "LF401",
    "missing-space",
    """\
Two lines of a message are joined without a space.

Python joins adjacent strings as they are, so the words run together. The rule looks only at strings on different
lines, and leaves a URL, a path, a dotted name or a word alone that goes on in the next one. Text reads well without
a space before a bracket, and after a comma too, unless that joins two long clauses of plain words.

```python
logger.error(
    "could not"  # before
    "connect to the pier"
)
logger.error(
    "could not "  # after
    "connect to the pier"
)
```

| Fix | Safe |
|---|---|
| Add the space | no |
""",
)

_WORD_END = re.compile(rf"(?:[^\W_]|{HOLE})(?P<closing>[)\]'\"`]*)(?P<mark>[.,;:!?]?)\Z")
_WORD_START = re.compile(rf"['\"`]?(?:[^\W_]|{HOLE})")
_COMPOUND = re.compile(r"[/\\]|\w\.\w")
_SENTENCE = re.compile(rf"['\"`]?(?:{HOLE}|[^\W\d_]+)(?:[:,]? |[:.]?\Z|')")
# No word, so it finishes the one on the line before.
_SUFFIX = re.compile(r"ings?|ed|e?s|ly|[st]ions?|ments?|ness|ity")
_DIGEST = re.compile(r"(?=[a-zA-Z]*[0-9])[a-zA-Z0-9]{16,}")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_WIDTH = re.compile(r"-[1-9]|.?[<>^][1-9]|[1-9][0-9]*s?\Z")
# A list reads well without a space after its commas, and only running prose doesn't.
_CLAUSES = re.compile(r"(?:\b[a-z]+ ){3}[a-z]+,\0[a-z]+ [a-z]+ ")
_FILE_THEN_WORDS = re.compile(r"\.[a-z]{2,4}\0[A-Za-z][a-z]* ")


def check(call: LogCall) -> Iterator[Finding]:
    if not (joints := list(_line_joints(call))):
        return
    text = call.masked_text(HOLE)
    placeholders = [placeholder.span for placeholder in call.format.placeholders] if call.format else []
    joints = [joint for joint in joints if not any(start < joint < end for start, end in placeholders)]
    for start, joint, end in zip([0, *joints], joints, [*joints[1:], len(text)], strict=False):
        left, right = (_COLOUR.sub("", re.sub(f"{HOLE}+", HOLE, side)) for side in (text[start:joint], text[joint:end]))
        if not _runs_together(left, right, text) or _splits_word(call, left, right):
            continue
        if not _may_bring_space(call, joint):
            words = Span(joint - len(call.text[start:joint].split()[-1]), joint + len(call.text[joint:].split()[0]))
            message = f"The lines are joined without a space, as {quoted(call.text[slice(*words)].replace(HOLE, '…'))}"
            fixes = repair(call.node, "Add the space", [call.template.replacing(Span(joint, joint), " ")])
            yield RULE.finding(message, call.template.source_span(words), fixes)


def _line_joints(call: LogCall) -> Iterator[int]:
    """The offsets in the text at which one pair of quotes ends, and the next stands on another line."""
    ends = accumulate(len(piece.text) for piece in call.template.pieces)
    for end, (left, right) in zip(ends, pairwise(call.template.pieces), strict=False):
        first, second = left.literal, right.literal
        if first and second and LINE_END.search(call.source[Span(first.span.end, second.span.start)]):
            yield end


def _runs_together(left: str, right: str, whole: str) -> bool:
    ending = _WORD_END.search(left[-20:])
    if ending is None or not (beginning := _WORD_START.match(right)):
        return False
    # Chinese and Japanese are written without spaces.
    if any(east_asian_width(character) in "WF" for character in (ending[0][0], beginning[0][-1])):
        return False
    word, mark = left.split()[-1], ending["mark"]
    if "/" in word and _FILE_THEN_WORDS.search(f"{word}\0{right}"):
        return True
    if " " not in left or (mark == "," and not _CLAUSES.search(f"{left}\0{right}")):
        return False
    if mark == ".":
        # A dotted name may go on, but not with a word of a sentence, nor with a value if it has only begun.
        is_name = bool(_COMPOUND.search(word))
        return bool(_SENTENCE.match(right)) and (right[0].isupper() or not is_name)
    if _COMPOUND.search(word):
        return False
    if mark in (";", ":"):
        # `a=%s;b=%s` is a style of its own.
        return len(re.findall(rf"{mark}\s", whole)) >= len(re.findall(rf"{mark}\S", whole)) - (mark != ":")
    # `[section]option` is how some projects name a setting.
    if left.endswith("]") and right[0].islower():
        return False
    # The quote may be the one that opens or closes the word.
    if ending["closing"][-1:] in ("'", '"', "`") and left.count(left[-1]) % 2:
        return False
    return not (left[-1] == HOLE and prose.UNIT.match(right)) and not (right[0] in "'\"`" and left.count(right[0]) % 2)


def _splits_word(call: LogCall, left: str, right: str) -> bool:
    """Whether the break is inside a word: the file has the whole of it elsewhere, and one of its parts nowhere."""
    head, tail = re.split(r"\W", left)[-1], re.split(r"\W", right)[0]
    if not (head and tail):
        return False
    if _SUFFIX.fullmatch(tail) or (_DIGEST.fullmatch(head) and _DIGEST.fullmatch(tail)):
        return True
    whole, *parts = (len(list(call.node.module.word_offsets(word))) for word in (head + tail, head, tail))
    return whole > 0 and min(parts) <= 1


def _may_bring_space(call: LogCall, joint: int) -> bool:
    """Whether a value beside the joint may be empty or have a space of its own, as an optional clause does."""
    before, after = (call.template.cut(Span(offset, offset + 1))[0] for offset in (joint - 1, joint))
    ends_in_space = any(not text[-1:].strip() for text in _texts(call, before, joint - 1))
    return ends_in_space or not all(map(_WORD_START.match, _texts(call, after, joint)))


def _texts(call: LogCall, piece: Piece, offset: int) -> Iterator[str]:
    filling = ((each, value) for each, value, _ in call.filled() if each.span.start <= offset < each.span.end)
    field, value = (piece.hole.field, piece.hole.value) if piece.hole else next(filling, (None, None))
    # Padding, a line break or a rule parts the words as well as a space does.
    is_repeated = isinstance(value, BinaryOperation) and value.operator == "*" and isinstance(value.left, String)
    if (field and _WIDTH.match(field.spec)) or is_repeated or (value and last_name(value) == "linesep"):
        yield " "
    for possible in possible_values(value, call.inference) if value else ():
        if isinstance(possible, Builtin) and possible.type is str and possible.literal:
            yield from (_COLOUR.sub("", each.text) for each in messages.templates(possible.literal, call.inference))
